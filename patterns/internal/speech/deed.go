package speech

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/patterns/internal/lexicon"
)

const (
	// recentDeeds is how many of the agent's last commands and edits a turn may be about.
	recentDeeds = 3
	// commandHead is how many bytes of a command are read.
	commandHead = 120
)

// deeds returns the stems in the heads of the agent's last commands, and in the paths of its last edits.
func (r *Reader) deeds(earlier []record.Event) (ran, touched []string) {
	seen := 0
	for _, e := range slices.Backward(earlier) {
		if e.Kind.IsTurn() || seen == recentDeeds {
			break
		}
		switch {
		case e.Call == nil:
		case e.Call.Action == record.ActionShell:
			seen++
			for command := range strings.SplitSeq(e.Text[:min(len(e.Text), commandHead)], "&&") {
				fields := strings.Fields(command)
				ran = r.appendStems(ran, strings.Join(fields[:min(len(fields), 2)], " "))
			}
		case e.Call.Action == record.ActionEdit && len(e.Call.Paths) > 0:
			seen++
			touched = r.appendStems(touched, strings.ReplaceAll(e.Call.Paths[0], "/", " "))
		}
	}
	return ran, touched
}

func (r *Reader) appendStems(stems []string, text string) []string {
	for _, w := range r.parser.Parse(text) {
		if !w.Stop && !w.Light && !slices.Contains(stems, w.Stem) {
			stems = append(stems, w.Stem)
		}
	}
	return stems
}

// Objects reports whether the person speaks against a command that the agent has just run, or asks for its rival.
func (t *Turn) Objects() bool {
	if len(t.Ran) == 0 {
		return false
	}
	ran := func(stem string) bool { return slices.Contains(t.Ran, stem) }
	for _, s := range t.Sentences {
		for i, w := range s.Words {
			if w.Against && ran(w.Stem) && s.Cues&lexicon.Cue("ban", "contrast", "custom") != 0 ||
				!w.Against && !ran(w.Stem) && slices.ContainsFunc(lexicon.Rivals(w.Stem), ran) && (s.IsMeans(i) || len(s.Words) <= 3) {
				return true
			}
		}
	}
	return false
}
