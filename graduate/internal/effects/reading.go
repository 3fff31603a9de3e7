package effects

import (
	"slices"
	"strings"
	"unicode"

	"minectl/graduate/internal/markdown"
	"minectl/internal/check"
	"minectl/internal/record"
)

// isRule tells an entry that directs the agent from one that describes the project.
func isRule(text string) bool {
	const (
		minWords, maxLength = 3, 500
		ruleWords           = " never always must don't dont avoid prefer instead should shouldn't "
		imperatives         = " use run do keep write add make put create update check follow ask commit push open read test call name " +
			"include ensure remove delete place import format document verify start stop no only "
	)
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' })
	if len(words) < minWords || len(text) > maxLength || strings.HasPrefix(text, "|") || strings.HasPrefix(text, "@") {
		return false
	}
	if words[0] == "important" {
		return true
	}
	return strings.Contains(imperatives, " "+words[0]+" ") && !strings.HasPrefix(text, "`") || strings.Contains(strings.ToLower(text), "do not") ||
		slices.ContainsFunc(words, func(word string) bool { return strings.Contains(ruleWords, " "+word+" ") })
}

// pitfallCheck catches a command that walks into an accepted pitfall. There is
// none when it would catch the fix too, as "python" does ".venv/bin/python".
func pitfallCheck(p record.Proposal) *record.Check {
	pitfall := p.Pattern.Pitfall
	if pitfall == nil || pitfall.Trigger == "" || p.Pattern.Form != "" {
		return nil
	}
	c := record.Check{Version: check.Version, Name: check.Name(p.Title), Action: record.CheckAsk, Reason: p.Title, Commands: []string{pitfall.Trigger}}
	if check.Validate(c) != nil {
		return nil
	}
	for i, code := range strings.Split(pitfall.Fix, "`") {
		verdicts, _ := check.NewMatcher([]record.Check{c}).Match(check.Call{Command: code}, check.Progress{})
		if i%2 == 1 && code != pitfall.Trigger && len(verdicts) > 0 && verdicts[0].Hit {
			return nil
		}
	}
	return &c
}

func commandsOf(steps []record.Step) []string {
	var commands []string
	for _, s := range steps {
		if s.Command != "" {
			commands = append(commands, s.Command)
		}
	}
	return commands
}

// commandsIn returns the commands of a skill's procedure: the code in numbered items, and the shell
// blocks below a numbered item or heading. Commands elsewhere are examples, which nobody skips.
func commandsIn(doc *markdown.Doc) []string {
	const maxSteps = 20
	var commands []string
	inStep, fenced, shell := false, false, false
	for _, raw := range doc.Lines[doc.Body:] {
		line := strings.TrimSpace(raw)
		var code []string
		switch language, fence := strings.CutPrefix(line, "```"); {
		case fence:
			fenced, shell = !fenced, slices.Contains([]string{"sh", "bash", "shell", "zsh", "console"}, language)
		case fenced && shell && inStep:
			code = []string{strings.TrimSuffix(strings.TrimPrefix(line, "$ "), " \\")}
		case fenced:
		case isNumbered(line):
			inStep, code = true, inlineCode(line)
		case strings.HasPrefix(line, "#"):
			inStep = false
		}
		for _, command := range code {
			if isCommand(command) && !slices.Contains(commands, command) && len(commands) < maxSteps {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

func isNumbered(line string) bool {
	line = strings.TrimPrefix(strings.TrimLeft(line, "#* "), "Step ")
	rest := strings.TrimLeft(line, "0123456789")
	return rest != line && rest != "" && strings.ContainsRune(".):", rune(rest[0]))
}

// inlineCode returns a step's first piece of code that is a command. Later ones explain it, or warn of something.
func inlineCode(line string) []string {
	for i, piece := range strings.Split(line, "`") {
		if i%2 == 1 && isCommand(piece) {
			return []string{piece}
		}
		if lower := strings.ToLower(piece); strings.Contains(lower, "never") || strings.Contains(lower, "not ") {
			break
		}
	}
	return nil
}

func isCommand(code string) bool {
	program, args, _ := strings.Cut(code, " ")
	return args != "" && strings.Trim(program, "abcdefghijklmnopqrstuvwxyz0123456789./_-") == "" && !strings.HasPrefix(program, "-") &&
		!strings.Contains(" cd echo export if then else for while cat ls ", " "+program+" ") && !strings.HasPrefix(args, "= ")
}
