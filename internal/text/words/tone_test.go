package words_test

import (
	"os"
	"strings"
	"testing"

	"minectl/internal/text/words"
)

// TestTonesInUnseenWordings scores each model on invented sentences that it was not fitted on. With -v it prints the counts.
func TestTonesInUnseenWordings(t *testing.T) {
	text, err := os.ReadFile("testdata/unseen.txt")
	if err != nil {
		t.Fatal(err)
	}
	for tone, has := range map[string]func(*words.Sentence) bool{
		"permission":  func(s *words.Sentence) bool { return words.GrantsPermission(s.Text) },
		"requirement": func(s *words.Sentence) bool { return s.RequirementOdds() > 0 },
		"sarcasm":     (*words.Sentence).Sarcastic,
		"warning":     (*words.Sentence).Warns,
		"pleasantry":  (*words.Sentence).Pleasantry,
		"report":      (*words.Sentence).Recounts,
		"complaint":   (*words.Sentence).Complains,
		"musing":      (*words.Sentence).Open,
		"momentary":   (*words.Sentence).Passing,
	} {
		found, all := map[string]int{}, map[string]int{}
		for line := range strings.Lines(string(text)) {
			kind, said, _ := strings.Cut(strings.TrimSpace(line), "|")
			s := words.Read(said)
			if all[kind]++; has(&s) {
				found[kind]++
			}
		}
		t.Logf("%s: %d of %d, and %d of %d rules", tone, found[tone], all[tone], found["rule"], all["rule"])
		const least = 30
		if found[tone] < least || 25*found["rule"] > all["rule"] {
			t.Errorf("%s: want %d of its own sentences, and at most one rule in 25", tone, least)
		}
	}
}

func TestTheBroadModelsTellRulesFromTheRestInUnseenWordings(t *testing.T) {
	text, err := os.ReadFile("testdata/unseen.txt")
	if err != nil {
		t.Fatal(err)
	}
	all, idle, entries := map[bool]int{}, map[bool]int{}, map[bool]int{} // by whether it is a rule
	for line := range strings.Lines(string(text)) {
		kind, said, _ := strings.Cut(strings.TrimSpace(line), "|")
		if kind == "permission" || kind == "complaint" || kind == "warning" {
			continue // these may be meant to last
		}
		s, rule := words.Read(said), kind == "rule"
		if all[rule]++; s.IdleOdds() > 0 {
			idle[rule]++
		}
		if s.EntryOdds() > 0 {
			entries[rule]++
		}
	}
	t.Logf("by whether it is a rule: all %v, idle %v, entries %v", all, idle, entries)
	if 10*idle[true] > all[true] || 10*idle[false] < 8*all[false] ||
		10*entries[true] < 6*all[true] || 5*entries[false] > all[false] {
		t.Error("want idle: under 1 in 10 rules, and 8 in 10 others; entries: 6 in 10 rules, and under 1 in 5 others")
	}
}
