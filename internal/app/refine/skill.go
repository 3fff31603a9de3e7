package refine

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/shell"
	"minectl/internal/text/plain"
)

func groundSteps(found []foundStep, cited []entry) []record.Step {
	var steps []record.Step
	for _, step := range found[:min(len(found), maxItems)] {
		if s := groundStep(step, cited); s.Text != "" || s.Command != "" {
			steps = append(steps, s)
		}
	}
	return steps
}

// groundStep keeps a command only if it, and each of its options, was typed or run after these turns.
// A fixed step may end up in a script, so it must have run word for word, every time.
func groundStep(found foundStep, cited []entry) record.Step {
	step, command := record.Step{Text: sentence(found.Text)}, sentence(found.Command)
	if command == "" || strings.ContainsAny(command, ";|&`") || strings.Contains(command, "$(") {
		return step
	}
	given := shell.Command{Args: strings.Fields(command)} // a parser would take its slots for redirections
	head, unseen := given.Job(), optionsOf(given)
	seen, exact, typed := 0, 0, false
	for _, e := range cited {
		if strings.Contains(e.Text, head) {
			typed = true
			unseen = slices.DeleteFunc(unseen, func(option string) bool { return strings.Contains(e.Text, option) })
		}
		alike := slices.DeleteFunc(slices.Clone(e.ran), func(ran shell.Command) bool {
			return !strings.HasPrefix(ran.Job()+" ", head+" ")
		})
		for _, ran := range alike {
			unseen = slices.DeleteFunc(unseen, func(option string) bool {
				return slices.Contains(optionsOf(ran), option)
			})
		}
		seen += min(1, len(alike))
		if slices.ContainsFunc(alike, func(ran shell.Command) bool { return ran.String() == command }) {
			exact++
		}
	}
	if seen > 0 {
		step.Seen, step.Of = seen, len(cited)
	}
	if (seen > 0 || typed) && len(unseen) == 0 {
		step.Command, step.Fixed = command, exact == len(cited)
	}
	return step
}

func (s sent) groundSkill(found *foundSkill, steps []record.Step, cited []entry) *record.Skill {
	if found == nil {
		return nil
	}
	skill := &record.Skill{Name: plain.Clip(found.Name, maxKey), Done: sentence(found.Done)}
	if passage, ok := s.passage(found.Amends); ok && passage.Artifact == record.ArtifactSkill {
		skill.Amends = strings.TrimSuffix(passageName(passage), ".md")
	}
	for _, request := range sentences(found.Requests) {
		if asked, ok := point(foundPoint{Said: request}, cited); ok {
			skill.Requests = append(skill.Requests, plain.Line(asked.Quote))
		}
	}
	for _, slot := range found.Slots[:min(len(found.Slots), maxItems)] {
		name := strings.Trim(sentence(slot.Name), "<>")
		if slices.ContainsFunc(steps, func(s record.Step) bool { return strings.Contains(s.Text+s.Command, "<"+name+">") }) {
			skill.Slots = append(skill.Slots, record.Slot{Name: name, Meaning: sentence(slot.Meaning)})
		}
	}
	turns := slices.DeleteFunc(s.around(cited), func(e entry) bool { return !e.isTurn() })
	for _, correction := range found.Corrections[:min(len(found.Corrections), maxItems)] {
		if said, ok := point(correction, turns); ok && said.Text != "" {
			skill.Corrections = append(skill.Corrections, said)
		}
	}
	return skill
}
