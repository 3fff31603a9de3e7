package effects

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"minectl/graduate/internal/replay"
	"minectl/internal/check"
	"minectl/internal/record"
	"minectl/internal/text/markdown"
	"minectl/internal/text/words"
)

// isRule tells an entry that directs the agent from one that describes the project, or leads into a list.
func isRule(text string) bool {
	const (
		minWords, maxLength = 3, 500
		// These make a rule at the start of any clause, and the imperatives at the start of the entry.
		openers     = " never always don't do avoid prefer important "
		imperatives = " use run keep write add make put create update check follow ask commit push open read call " +
			"include ensure remove delete place import format document verify start stop no only "
	)
	plain := strings.ToLower(strings.NewReplacer("*", "", "_", "", "’", "'").Replace(text))
	words := strings.Fields(plain)
	if len(words) < minWords || len(text) > maxLength || strings.ContainsAny(plain[:1], "|@") ||
		strings.HasSuffix(plain, ":") {
		return false
	}
	if slices.Contains(words, "must") || slices.Contains(words, "should") {
		return true
	}
	for _, clause := range strings.FieldsFunc(plain, func(r rune) bool { return strings.ContainsRune(".:;,—", r) }) {
		// "Always added" describes, where "always add" directs.
		if w := strings.Fields(clause); len(w) > 0 && strings.Contains(openers, " "+w[0]+" ") &&
			(len(w) == 1 || !isParticiple(w[1])) {
			return true
		}
	}
	if words[0] == "we" && words[1] == "use" {
		return strings.Contains(plain, " instead of ") || strings.Contains(plain, " not ")
	}
	return strings.Contains(imperatives, " "+words[0]+" ") && !strings.HasSuffix(words[1], ":")
}

func isParticiple(word string) bool {
	return strings.HasSuffix(word, "ed") && !slices.Contains([]string{"embed", "need", "seed", "exceed", "proceed"}, word)
}

// checklist words as rules the commands in a code block under a heading such as "Before every commit".
func checklist(doc *markdown.Doc) []markdown.Entry {
	var rules []markdown.Entry
	for _, block := range doc.Blocks {
		if block.Kind != markdown.CodeBlock || block.Heading == nil {
			continue
		}
		when, _, _ := strings.Cut(strings.ToLower(block.Heading.Text), "(")
		if when = strings.Trim(when, " *:"); !strings.HasPrefix(when, "before ") {
			continue
		}
		for at := block.Start; at < block.End; at++ {
			line, _, _ := strings.Cut(doc.Lines[at], " #")
			if line = strings.TrimSpace(line); isCommand(line) {
				rules = append(rules, markdown.Entry{Text: "Run `" + line + "` " + when + ".", Start: at, End: at + 1})
			}
		}
	}
	return rules
}

// checkOf returns the check by which an accepted proposal is measured, if it has one that passed replay.
func checkOf(p record.Proposal) *record.Check {
	if p.Artifact == record.ArtifactHook {
		if len(p.Changes) > 0 && filepath.Base(filepath.Dir(p.Changes[0].Path)) != filepath.Base(check.Dir("")) {
			return nil // the repository's own tool holds it, out of the transcripts' sight
		}
		return p.Pattern.Check
	}
	return cmp.Or(check.ForMeasuring(p.Pattern.Check, p.Replay), pitfallCheck(p))
}

// pitfallCheck catches a command that walks into an accepted pitfall.
func pitfallCheck(p record.Proposal) *record.Check {
	pitfall := p.Pattern.Pitfall
	if pitfall == nil || pitfall.Trigger == "" || p.Pattern.Form != "" {
		return nil
	}
	c := record.Check{Version: check.Version, Name: check.Name(p.Title), Action: record.CheckAsk, Reason: p.Title,
		Commands: []string{pitfall.Trigger}}
	if check.Validate(c) != nil || replay.CatchesAdvice(p.Title, c) {
		return nil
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
	inStep := false
	for _, block := range doc.Blocks {
		var code []string
		switch {
		case block.Kind == markdown.CodeBlock:
			if inStep && slices.Contains([]string{"sh", "bash", "shell", "zsh", "console"}, block.Language) {
				for line := range strings.Lines(block.Text) {
					code = append(code, strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "$ "), " \\"))
				}
			}
		case isNumbered(strings.TrimSpace(doc.Lines[block.Start])):
			inStep, code = true, inlineCode(block.Text)
		case block.Kind == markdown.Heading:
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
	return args != "" && strings.Trim(program, "abcdefghijklmnopqrstuvwxyz0123456789./_-") == "" &&
		!strings.HasPrefix(program, "-") &&
		!words.Among(program, "cd echo export if then else for while cat ls") &&
		!strings.HasPrefix(args, "= ")
}
