package main

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"minectl/internal/text/words"
	"minectl/patterns/internal/model"
	"minectl/patterns/internal/speech"
)

// tone is one of the models of package words. It learns to tell some lists of invented sentences from others.
type tone struct {
	lists, others string // the first list names it
	// weight is that of a sentence that has it. Far more do not.
	weight float64
	// lacks picks the real sentences that surely lack it. They teach it how people really write.
	lacks func(label *labelledTurn, carriesPattern bool) bool
	// broad is true when it spans many kinds of talk, so that it needs more words and leans on each less.
	broad bool
}

func noSentence(*labelledTurn, bool) bool           { return false }
func anySentence(*labelledTurn, bool) bool          { return true }
func carriers(_ *labelledTurn, carries bool) bool   { return carries }
func uncorrecting(label *labelledTurn, _ bool) bool { return !label.Correction }
func oneOff(label *labelledTurn, carries bool) bool { return !carries && !label.Standing }

const (
	orders = "lasting rule limit permission request errand "
	talk   = "musing report sarcasm pleasantry symptom chatter passing idle-foreign "
)

var tones = []tone{
	{"permission", "lasting rule limit", 1.2, noSentence, false},
	{"idle " + talk + "requirement momentary", "standing plain lasting rule reminder convention habit limit", 1, carriers, true},
	{"entry rule convention plain", talk + "unfit errand request routine complaint warning", 1, oneOff, true},
	{"requirement", "lasting rule limit reminder convention habit errand", 1.5, carriers, false},
	{"errand request", "rule reminder convention", 1, noSentence, false},
	{"sarcasm", orders + "pleasantry report musing momentary complaint reminder requirement", 1.8, anySentence, false},
	{"warning", orders + "pleasantry report musing momentary complaint", 5, anySentence, false},
	{"pleasantry", orders + "report musing momentary complaint warning", 3, carriers, false},
	{"report", orders + "pleasantry musing momentary warning", 5, carriers, false},
	{"complaint", orders + "pleasantry musing momentary", 5, uncorrecting, false},
	{"musing", orders + "pleasantry report momentary complaint warning", 5, carriers, false},
	{"change", orders + "addition reminder convention report musing momentary", 3, anySentence, false},
	{"momentary", orders + "pleasantry report musing complaint warning", 5, carriers, false},
}

// writeTones fits each tone, and writes its weights into the folder.
func writeTones(projects []*project, dir string) error {
	for _, t := range tones {
		var text strings.Builder
		weights := t.fit(projects)
		for _, name := range slices.Sorted(maps.Keys(weights)) {
			fmt.Fprintf(&text, "%.2f %s\n", weights[name], strings.TrimPrefix(name, model.WordPrefix))
		}
		if err := os.WriteFile(filepath.Join(dir, strings.Fields(t.lists)[0]+".txt"), []byte(text.String()), 0o600); err != nil {
			return fmt.Errorf("write the weights: %w", err)
		}
	}
	return nil
}

// fit fits twice: the second time with only the features that mattered, so that the model is quick to load.
func (t tone) fit(projects []*project) model.Linear {
	kept, belief := 3000, prior{firmness: 0.1, wordsFirm: 0.15, steps: 1500}
	if t.broad {
		kept, belief.wordsFirm = 8000, 1.5
	}
	examples := slices.Concat(toneExamples(t.lists, 1, t.weight), toneExamples(t.others, 0, 1), t.lacking(projects))
	first := fit(examples, belief)
	sizes := slices.Collect(maps.Values(first))
	for i := range sizes {
		sizes[i] = math.Abs(sizes[i])
	}
	slices.Sort(sizes)
	least := sizes[max(0, len(sizes)-kept)]
	for i := range examples {
		examples[i].features = slices.DeleteFunc(examples[i].features, func(f model.Feature) bool {
			return math.Abs(first[f.Name]) < least && strings.HasPrefix(f.Name, model.WordPrefix)
		})
	}
	return fit(examples, belief)
}

func toneExamples(names string, target, weight float64) (examples []example) {
	for name := range strings.FieldsSeq(names) {
		for _, text := range inventedSentences(name) {
			examples = append(examples, example{invented, toneFeatures(words.Read(text)), target, weight})
		}
	}
	return examples
}

func (t tone) lacking(projects []*project) (examples []example) {
	seen := map[string]bool{}
	for _, p := range projects {
		p.eachTurn(func(turn *speech.Turn, label *labelledTurn) {
			carrying := slices.Collect(maps.Values(p.carriers[turn.Event.Ref]))
			for _, s := range turn.Sentences {
				if !seen[s.Text] && t.lacks(label, slices.Contains(carrying, s.Text)) {
					seen[s.Text], examples = true, append(examples, example{p.name, toneFeatures(s.Sentence), 0, 1})
				}
			}
		})
	}
	return examples
}

func toneFeatures(s words.Sentence) (features model.Features) {
	s.Features(func(f words.Feature, value float64) {
		name := strings.TrimSpace(f[0] + " " + f[1])
		if !strings.HasSuffix(name, ">") {
			name = model.WordPrefix + name
		}
		features.Add(name, value)
	})
	return features
}
