package replay

import (
	"slices"
	"strings"

	"minectl/internal/check"
	"minectl/internal/record"
	"minectl/internal/text/words"
)

// commonplace is something that many people object to, and name by what it is, not by how it is spelled.
type commonplace struct {
	names string // pieces of text, with "|" between them
	record.Check
	certain bool // the name can mean nothing else, so the calls need not show the thing
}

func commonplaces() []commonplace {
	text := func(expression string) record.Check { return record.Check{AddedText: expression} }
	run := func(commands string, args ...string) record.Check {
		return record.Check{Commands: strings.Split(commands, ", "), ForbidArgs: args}
	}
	return []commonplace{
		{"em dash|em-dash|emdash|travessão|gedankenstrich|破折号", text("—"), true},
		{"trailing whitespace|trailing white space|trailing space", text(check.TrailingSpace), true},
		{"emoji|表情符号|絵文字", text(`[\x{1F300}-\x{1FAFF}✅❌✨⚠]`), false},
		{"precise type|any type|type any|as any|`any`", text(`(\bas|:)\s+any\b`), false},
		{"suppress|silenc|nolint|noqa|ts-ignore|eslint-disable", text(`#!?\[allow\(|//\s*nolint|# noqa|# type: ignore|` +
			`@ts-ignore|(eslint|rubocop|swiftlint)[-:]disable|#pragma warning disable|@Suppress`), false},
		{"unwrap", text(`\.unwrap\(\)`), false},
		{"unsafe", text(`\bunsafe\s*(\{|fn\b)`), false},
		{"print statement|prints|println|debug output", text(`\b(print|println!?|dbg!|console\.log|fmt\.Print\w*|` +
			`Console\.WriteLine)\(`), false},
		{"sleep|fixed time", text(`\b([sS]leep|waitForTimeout)\(`), false},
		{"skip a test|skip test|skip the test|delete a test", text(`\b(it|test|describe|mark)\.skip\b|\bt\.Skip|` +
			`#\[ignore|@Disabled`), false},
		{"placeholder|todo", text(`\b(TODO|FIXME)\b|\b(todo|unimplemented)!`), false},
		{"co-author|coauthor|attribution", run("git commit, gh pr create",
			"*Co-[Aa]uthored-[Bb]y*", "*Generated with*"), false},
		{"hooks", run("git commit, git push", "--no-verify"), false},
		{"history", run("git push", "--force"), false},
		{"globally", run("npm install", "--global"), false},
		{"add dependenc|new dependenc|new package", run("cargo add, pnpm add, yarn add, bun add, uv add, poetry add, " +
			"go get, dotnet add, npm install *"), false},
		{"dev server", run("npm run dev, pnpm dev, pnpm run dev, yarn dev, bun dev, bun run dev"), false},
		{"not merge until|never merge until|not merge unless", run("gh pr merge, glab mr merge"), false},
		{"apply infrastructure", run("terraform apply, tofu apply, pulumi up, kubectl apply, cdk deploy"), false},
		{"ide's|project file|pbxproj", record.Check{Paths: []string{"*.pbxproj", "*.unity", "*.prefab", "*.tscn"},
			AgentOnly: true}, false},
		// A check cannot tell an old migration from a new one, so it only reminds.
		{"new migration|existing migration|old migration", record.Check{Action: record.CheckRemind,
			Paths: []string{"migrations/", "migrate/"}}, false},
	}
}

// commonFaults finds the commonplaces that a rule names, and that the agent had done when it was said.
func (r repeated) commonFaults() (found []record.Check) {
	if says(latinWords(r.title), "outside except against inside during") {
		return nil
	}
	for _, common := range commonplaces() {
		c := common.Check
		names := func(text string) bool { return containsAny(strings.ToLower(text), strings.Split(common.names, "|")...) }
		wanted := func(p words.Phrase) bool {
			return p.Mood == words.Asks && words.Among(p.Words[0], "use keep prefer preserve add") &&
				names(strings.Join(p.Words, " ")) && !says(p.Words, "precise new")
		}
		if !names(r.title) || slices.ContainsFunc(words.Phrases(r.title), wanted) {
			continue
		}
		matcher := check.NewMatcher([]record.Check{check.WithSpellings(c)})
		var faulty suspects
		for _, s := range r.statements {
			faulty.add(s.before.hitBy(matcher))
		}
		// A command is also named by those who want it run, and a text by those who want more of it.
		against := words.Negated(r.title) || strings.Contains(r.title, " out of ") ||
			r.worded && check.IsMoment(c) || c.AddedText != "" &&
			r.mostly(func(s statement) bool {
				return len(s.before.hitBy(matcher).calls) > 0 && len(s.after.hitBy(matcher).calls) == 0
			})
		if !common.certain && (!against || len(faulty.calls) == 0) {
			continue
		}
		switch {
		case c.AddedText == check.TrailingSpace:
			c.Paths = []string{"*", "!*.md"} // where two spaces break a line
		case c.AddedText != "":
			// A fault may be common outside the kinds of file that the person meant.
			for _, s := range r.statements {
				if common.certain {
					faulty.add(s.after)
				}
			}
			c.Paths = slices.Sorted(slices.Values(kinds(faulty.edits)))
		}
		found = append(found, c)
	}
	return found
}

// hitBy returns the calls that break the matcher's one check.
func (found suspects) hitBy(matcher *check.Matcher) (hit suspects) {
	for _, call := range found.calls {
		if breaks(call, matcher) {
			hit.add(suspects{calls: []check.Call{call}, edits: call.Edits})
		}
	}
	return hit
}

// breaks reports whether a call, as the first of a session, is a hit of the matcher's one check.
func breaks(call check.Call, matcher *check.Matcher) bool {
	verdicts, _ := matcher.Match(call, check.Progress{})
	return len(verdicts) > 0 && verdicts[0].Hit
}
