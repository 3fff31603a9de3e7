package speech

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
)

// objects reports whether the turn speaks against a command that the agent has just run, or asks for its rival.
func (t *Turn) objects(earlier []record.Event) bool {
	ran := lastRun(earlier)
	wasRun := func(name string) bool { return slices.Contains(ran, name) }
	for _, s := range t.Sentences {
		for i, w := range s.Words {
			banned := w.Against && wasRun(w.Text) && s.Cues.Has("ban", "contrast", "custom")
			replaces := !w.Against && !wasRun(w.Text) && slices.ContainsFunc(words.Rivals(w.Text), wasRun)
			if banned || replaces && (s.IsMeans(i) || len(s.Words) <= 3) {
				return true
			}
		}
	}
	return false
}

// lastRun returns the programs and subcommands of the last few commands since the person spoke.
func lastRun(earlier []record.Event) (names []string) {
	const commands, head = 3, 120 // the head is in bytes
	seen := 0
	for _, e := range slices.Backward(earlier) {
		if e.Kind.IsTurn() || seen == commands {
			break
		}
		if e.Call == nil || e.Call.Action != record.ActionShell {
			continue
		}
		seen++
		for command := range strings.SplitSeq(e.Text[:min(len(e.Text), head)], "&&") {
			fields := strings.Fields(command)
			names = append(names, fields[:min(len(fields), 2)]...)
		}
	}
	return names
}

// response returns the stems of the agent's reply, and the first things that it did.
func response(reply []lexicon.Sentence, later []record.Event) (deeds []string) {
	const maxDeeds, head = 6, 100 // the head is in bytes
	done := 0
	for _, e := range later {
		if e.Kind.IsTurn() || done == maxDeeds {
			break
		}
		switch {
		case e.Call == nil, e.Call.Action == record.ActionRead, e.Call.Action == record.ActionSearch:
			continue
		case e.Call.Action == record.ActionShell, e.Call.Action == record.ActionSkill:
			for command := range strings.SplitSeq(e.Text[:min(len(e.Text), head)], "&&") {
				fields := strings.Fields(command)
				for n := 1; n <= min(len(fields), 3) && fields[0] != "cd"; n++ {
					deeds = append(deeds, "$ "+strings.Join(fields[:n], " "))
				}
			}
		default:
			deeds = append(deeds, "$ "+e.Call.Tool)
		}
		done++
	}
	for _, s := range reply {
		for _, w := range s.Words {
			if !w.Stop && !w.Light {
				deeds = append(deeds, w.Stem)
			}
		}
	}
	slices.Sort(deeds)
	return slices.Compact(deeds)
}
