package draft

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/markdown"
	"minectl/internal/text/words"
)

// topics pairs the words of a heading with words that belong under it whatever else an entry says.
var topics = [][2]string{
	{"testing", "test pytest jest vitest coverage mock e2e tdd"},
	{"git commit pr branch contributing", "git commit push branch rebase pr gh squash worktree changelog"},
	{"style formatting naming linting", "lint formatter naming docstring indent"},
	{"commands tooling tools environment dependencies", "npm pnpm yarn bun pip uv venv cargo docker dependency"},
	{"documentation", "documentation readme"},
	{"database migrations", "database migration sql transaction"},
	{"deployment release", "deploy release"},
	{"security", "secret credential password"},
	{"communication", "answer reply concise"},
}

const (
	// neutralHeadings suit any entry, and headingFillers say nothing of what a heading is about.
	neutralHeadings = "conventions rules guidelines preferences instructions practices principles standards"
	headingFillers  = "code coding general project development workflow important key core best other additional agent"
)

func defaultHeading(p record.Proposal) string {
	switch {
	case p.Pattern.Kind == record.PatternPitfall:
		return "Pitfalls"
	case p.Pattern.Kind == record.PatternFact:
		return "Context"
	case p.Scope == record.ScopeProject:
		return "Conventions"
	default:
		return "Preferences"
	}
}

// place picks the section in which an entry fits. It is false when none does.
func place(doc *markdown.Doc, p record.Proposal) (int, bool) {
	// An entry joins its section's last list, which may stand behind a "Never:".
	listed, banning := map[int]bool{}, map[int]bool{}
	for _, b := range doc.Blocks {
		if b.Item && b.Level == 1 {
			listed[b.Section] = true
			banning[b.Section] = b.Parent != nil && forbids(b.Parent.Text) && isLeadIn(b.Parent.Text)
		}
	}
	fit := fitFor(p)
	best, most := 0, 0
	unfitAbove := 0 // the level of the heading that the sections since lie under, if it is about something else
	for i, s := range doc.Sections {
		if s.Level == 0 || s.Level == 1 && i == 1 && len(doc.Sections) > 2 || unfitAbove > 0 && s.Level > unfitAbove {
			continue
		}
		score := fit(s.Title)
		if unfitAbove = 0; score < 0 {
			unfitAbove = s.Level
		}
		if score *= 4; score > 0 && listed[i] {
			score += 2
		}
		if score > 0 && !strings.Contains(s.Title, ",") {
			score++ // "Testing" before "Build, test and run"
		}
		if score > most && !s.Generated && !banning[i] {
			best, most = i, score
		}
	}
	// A file that is one plain list goes on as one, unless its title is a subject and no project's name.
	i := len(doc.Sections) - 1
	last := doc.Sections[i]
	subject := slices.ContainsFunc(topics, func(topic [2]string) bool {
		return words.Similarity(topic[0], last.Title) > 0
	})
	if most == 0 && i <= 1 && listed[i] && !banning[i] && last.Level <= 1 && !last.Generated && !subject &&
		!forbids(last.Title) {
		return i, true
	}
	return best, most > 0
}

// fitFor scores headings for an entry: 2 for its subject, 1 for a neutral one, 0 for one that says nothing,
// and -1 for one that is about something else. One shared word is not enough: "Release notes" is not about releasing.
func fitFor(p record.Proposal) func(heading string) int {
	var subject []string
	for _, word := range words.ClaimOf(p.Title).Terms() {
		if !word.Light {
			subject = append(subject, word.Stem)
		}
	}
	said := words.Stems(p.Title)
	for _, topic := range topics {
		if slices.ContainsFunc(words.Stems(topic[1]), func(stem string) bool { return slices.Contains(said, stem) }) {
			subject = append(subject, words.Stems(topic[0])...)
		}
	}
	neutral, fillers := words.Stems(defaultHeading(p)+" "+neutralHeadings), words.Stems(headingFillers)
	if p.Pattern.Kind == record.PatternPitfall {
		neutral = append(neutral, words.Stems("gotchas troubleshooting caveats")...)
	}
	return func(heading string) int {
		best := -1
		parts := strings.NewReplacer(" and ", ",", "&", ",", "/", ",").Replace(heading)
		for part := range strings.SplitSeq(parts, ",") {
			score := 0
			for _, stem := range words.Stems(part) {
				switch {
				case score < 0 || slices.Contains(fillers, stem):
				case slices.Contains(neutral, stem):
					score = max(score, 1)
				case slices.Contains(subject, stem):
					score = 2
				default:
					score = -1
				}
			}
			best = max(best, score)
		}
		if forbids(heading) {
			return -1
		}
		return best
	}
}

func isLeadIn(text string) bool { return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "**") }

// forbids reports whether a heading turns the entries under it into their opposites.
func forbids(heading string) bool {
	said := words.Read(heading)
	return said.Says("never|dont|donts|not|no|avoid|forbidden|banned|deprecated|anti|mistakes")
}
