package patterns_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"minectl/internal/record"
	"minectl/patterns"
)

// amid mines a history of a usual length, in which each script is the end of one more session.
func amid(scripts ...[]string) (all []record.Pattern) {
	history := synthetic(200)
	for i, script := range scripts {
		history = append(history, scripted(100+i, script))
	}
	return mine(patterns.Options{}, history).Patterns
}

func about(word string, all []record.Pattern) []record.Pattern {
	return slices.DeleteFunc(all, func(p record.Pattern) bool { return !strings.Contains(p.Title, word) })
}

func TestRequestsThatLeadToTheSameCommandsAreOne(t *testing.T) {
	said := []string{"regenerate the fixtures for me", "the fixtures could do with regenerating", "now regenerate our fixtures"}
	score := func(commands ...string) float64 {
		var scripts [][]string
		for i, command := range commands {
			scripts = append(scripts, []string{said[i], "$ " + command})
		}
		if found := about("fixtures", amid(scripts...)); len(found) > 0 {
			return found[0].Score
		}
		return 0
	}
	alike := score("just seed fixtures", "just seed fixtures", "just seed fixtures")
	if unlike := score("ls data", "python dump.py", "make golden"); alike < unlike+0.2 {
		t.Errorf("%v with the same commands, and %v with different ones", alike, unlike)
	}
}

func TestInALongHistoryAnEntryMustSoundMeantToLast(t *testing.T) {
	for said, needsWording := range map[string]bool{
		"look through the logbook":                      true,
		"use the logbook script":                        true,
		"always read the logbook before you start work": false,
	} {
		script := []string{said, "$ logbook append"}
		if got := only(t, about("logbook", amid(script, script, script))); got.NeedsWording != needsWording {
			t.Errorf("%q gave %q, with NeedsWording %v", said, got.Title, got.NeedsWording)
		}
	}
}

func TestInALongHistoryABanOnAToolCountsForItsRival(t *testing.T) {
	found := about("podman", amid([]string{"use podman"}, []string{"don't use docker"}, []string{"never use docker, use podman"}))
	if len(found) != 1 || len(found[0].Evidence) != 3 {
		t.Errorf("want one proposal with three quotes, got:\n%s", describe(found))
	}
}

func TestACorrectionCitesNoTurnThatOnlySharesAWord(t *testing.T) {
	var turns []string
	for i := range 90 {
		turns = append(turns, fmt.Sprintf("add a widget%d to the panel%d", i, i))
	}
	history := append(daily("don't use sleep in tests", "run the tests", "never use sleep in tests", "no sleep in tests",
		"no, the tests for the basket are elsewhere"), session(500, turns...))
	if got := only(t, about("sleep", mine(patterns.Options{}, history).Patterns)); len(got.Evidence) != 3 {
		t.Errorf("want three quotes, got:\n%s", describe([]record.Pattern{got}))
	}
}

func TestInALongHistoryARuleIsFoundThoughTheAgentOnlyAgrees(t *testing.T) {
	said := func(text string) []string { return []string{text, "< Understood."} }
	found := about("zod", amid(said("every route validates its input with zod"), said("always validate request bodies with zod"),
		said("add the basket route, with zod validation as on every route")))
	if len(found) != 1 {
		t.Errorf("want one proposal, got:\n%s", describe(found))
	}
}

func TestInALongHistoryAFeaturesRequirementIsNoRule(t *testing.T) {
	said := func(text string) []string {
		return []string{text, "< I changed the voucher field and its letter case."}
	}
	if found := about("voucher", amid(said("the voucher field should ignore letter case"),
		said("make sure the voucher field ignores letter case"), said("letter case must not matter in the voucher field"))); len(found) > 0 {
		t.Errorf("got:\n%s", describe(found))
	}
}

func TestInALongHistoryARecurringQuestionIsShownUnlessItMuses(t *testing.T) {
	for said, want := range map[string]int{"is the glossary in sync with the handbook?": 1, "should we maybe drop the glossary?": 0} {
		script := []string{said, "$ glossary check"}
		found := about("glossary", amid(script, script, script))
		if len(found) != want || want > 0 && !found[0].NeedsWording {
			t.Errorf("%q gave:\n%s", said, describe(found))
		}
	}
}

func TestInALongHistoryOneBanAmongRequestsIsNoEntry(t *testing.T) {
	var scripts [][]string
	for _, said := range []string{"don't run the soak tests", "the soak tests are failing again", "you broke the soak tests",
		"the soak tests fail again", "you broke the soak tests again", "you forgot the soak tests", "you skipped the soak tests again"} {
		scripts = append(scripts, []string{said, "$ make soak"})
	}
	if got := only(t, about("soak", amid(scripts...))); !got.NeedsWording {
		t.Errorf("it can be accepted as %q", got.Title)
	}
}
