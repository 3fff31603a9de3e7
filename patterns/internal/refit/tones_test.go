package main

import (
	"testing"

	"minectl/internal/text/words"
)

func TestAToneIsLearntFromItsInventedSentences(t *testing.T) {
	weights := tone{"momentary", "lasting", 1, noSentence, false}.fit(nil)
	for text, want := range map[string]bool{"skip the parser tests for now": true, "always sort the imports": false} {
		if got := weights.Logit(toneFeatures(words.Read(text))) > 0; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
