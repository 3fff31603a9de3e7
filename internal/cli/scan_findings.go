package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"minectl/internal/plain"
	"minectl/internal/record"
	"minectl/internal/words"
)

// printFindings shows the best pending proposals of one project, or of all when it is "" or has none.
func (e *env) printFindings(ctx context.Context, projects []record.Project, project string, limit int) error {
	every, err := e.app.Store.Proposals(ctx, "", record.Pending)
	if err != nil {
		return err
	}
	if len(every) == 0 {
		e.printNothingRecurs(projects)
		return nil
	}
	list, review := every, "proposals"
	if project != "" {
		list = slices.DeleteFunc(slices.Clone(every), func(p record.Proposal) bool { return p.Project != project })
	}
	switch {
	case len(list) == 0:
		e.printf("\nNothing recurs in %s yet. %s", projectName(project), e.style.bold("In your other projects:"))
		list, project, review = every, "", "proposals --all"
	case project == "" && len(projects) > 1:
		e.printf("\n%s", e.style.bold("What keeps coming up:"))
	default:
		project = cmp.Or(project, projects[0].Path)
		e.printf("\n%s", e.style.bold("What keeps coming up in "+projectName(project)+":"))
	}
	shown := limited(listFlags{limit: limit}, list)
	for i, proposal := range shown {
		e.printFinding(i+1, proposal, project == "")
	}
	e.printf("\nNo file changes until you accept. Next:")
	steps := [][2]string{
		{"proposals show " + shown[0].ID, "see the diff, and every time it came up"},
		{review, fmt.Sprintf("go through the %s", counted(len(list), "proposal"))},
	}
	if others := len(every) - len(list); others > 0 {
		steps = append(steps, [2]string{"proposals --all", fmt.Sprintf("and the %d in other projects", others)})
	}
	e.printSteps(append(steps, refineStep())...)
	return nil
}

func refineStep() [2]string {
	return [2]string{"refine", "have a language model find more; asks before it sends"}
}

func (e *env) printNothingRecurs(projects []record.Project) {
	sessions, turns := 0, 0
	for _, project := range projects {
		sessions, turns = sessions+project.Sessions, turns+project.Turns
	}
	e.printf("\n%s", e.wrap(fmt.Sprintf("No proposals are waiting after %s in %s. One needs the same thing said in %s of a project.",
		counted(turns, "turn"), counted(sessions, "session"), counted(e.app.Config.Mining.InstructionSessions, "session")), ""))
	e.printSteps(
		refineStep(),
		[2]string{"remember TEXT", "write something down now, in your own words"},
		[2]string{"demo", "see the whole loop on invented transcripts"})
}

func (e *env) printFinding(rank int, p record.Proposal, withProject bool) {
	const indent = "    "
	title := e.wrap(plain.Clip(p.Title, 240), indent)
	e.printf("\n%2d. %s", rank, e.style.bold(strings.TrimPrefix(title, indent)))
	var facts []string
	if withProject && p.Project != "" {
		facts = append(facts, projectName(p.Project))
	}
	if evidence := p.Pattern.Evidence; len(evidence) > 0 {
		sessions := map[string]bool{}
		for _, occurrence := range evidence {
			sessions[occurrence.Session] = true
		}
		facts = append(facts, counted(len(evidence), "time")+" in "+counted(len(sessions), "session"),
			"latest "+e.timeSince(evidence[len(evidence)-1].Time))
	}
	e.printf("%s%s", indent, e.style.dim(strings.Join(append(facts, fmt.Sprintf("%s %s", p.Scope, p.Artifact)), " · ")))
	for _, quote := range tellingQuotes(p, 2) {
		if quote.Role == record.RoleHuman {
			e.printf("%s“%s”", indent, e.fit(quote.Quote, len(indent)+2))
		} else {
			e.printf("%s%s %s", indent, e.style.dim(string(quote.Role)+":"), e.fit(quote.Quote, len(indent)+len(quote.Role)+2))
		}
	}
	verb := "accept"
	if p.Pattern.NeedsWording && !p.Edited {
		verb = "edit"
	}
	e.printf("%s%s", indent, e.nextStep("proposals "+verb+" "+p.ID))
}

// tellingQuotes picks quotes that differ: the person's own before any other, and the closest to the title first.
func tellingQuotes(p record.Proposal, most int) []record.Evidence {
	evidence := p.Pattern.Evidence
	spoken := slices.ContainsFunc(evidence, func(e record.Evidence) bool { return e.Role == record.RoleHuman })
	var quotes []record.Evidence
	closeness, seen := map[string]float64{}, map[string]bool{"": true}
	for _, occurrence := range slices.Backward(evidence) {
		key := strings.ToLower(strings.Trim(plain.Line(occurrence.Quote), ".!?, "))
		if !seen[key] && (occurrence.Role == record.RoleHuman || !spoken) {
			seen[key], closeness[occurrence.Quote] = true, words.Similarity(p.Title, occurrence.Quote)
			quotes = append(quotes, occurrence)
		}
	}
	slices.SortStableFunc(quotes, func(a, b record.Evidence) int { return cmp.Compare(closeness[b.Quote], closeness[a.Quote]) })
	return quotes[:min(len(quotes), most)]
}
