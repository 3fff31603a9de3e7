package refine

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"minectl/internal/record"
	"minectl/internal/redact"
	"minectl/internal/repo"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

//go:embed prompt.md
var instructions string

// What is shown of each text, in characters.
const (
	turnHead     = 700
	turnTail     = 300 // riders come last
	contextShown = 120
	ranHead      = 110
	ranTail      = 80 // so does the step that ships the work
	passageShown = 300
)

const (
	idDigits = 5
	gap      = "[…]"
	// fewFiles is the most edited files that still say something about a routine.
	fewFiles = 3
)

var (
	// homeFolder finds those of the person's other machines too.
	homeFolder = pattern(`(^|[^\w./-]|file://)/(?:Users|home)/[^/\s]+/`)
	ourTag     = pattern(`<(/?)(history|written|commands|files|known-patterns)>`)
)

// shortIDs names refs by the start of their hash. Unlike with running numbers,
// an id that a model makes up or miscopies almost never names another turn.
func shortIDs(refs []record.Ref) map[record.Ref]string {
	ids, taken := map[record.Ref]string{}, map[string]bool{}
	for _, ref := range refs {
		hash, _ := ref.Hash()
		id := fmt.Sprintf("%016x", hash)
		if short := id[:idDigits]; !taken[short] {
			id = short
		}
		ids[ref], taken[id] = id, true
	}
	return ids
}

// passageID follows the text, so that an answer never speaks of a passage that has changed since.
func passageID(p record.Passage) string {
	return fmt.Sprintf("w%x", sha256.Sum256([]byte(p.Text)))[:1+idDigits]
}

func refsOf(entries []entry) []record.Ref {
	refs := make([]record.Ref, len(entries))
	for i, e := range entries {
		refs[i] = e.Ref
	}
	return refs
}

// page words one project's requests.
type page struct {
	project string
	home    string
	// setting is what each request says of the project: its commands, its files and what is written down.
	setting string
}

// prompt is all of a request but the instructions and the schema.
func (p page) prompt(known []record.Pattern, entries []entry) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\nProject: %s\n", marker, plain.Line(filepath.Base(p.project)))
	b.WriteString(p.known(known))
	if len(entries) == 0 {
		b.WriteString("\nThere is no new history. The known patterns were found in separate readings, so some may be " +
			"the same thing, or may overturn one another. Answer only with those that absorb or supersede others.\n")
		return b.String()
	}
	b.WriteString(p.setting + "\n<history>\n")
	ids, sessions := shortIDs(refsOf(entries)), 0
	for i, e := range entries {
		if i == 0 || e.Session != entries[i-1].Session {
			sessions++
			b.WriteString(sessionHeading(sessions, e.Time))
		}
		b.WriteString(p.entry(ids[e.Ref], e))
	}
	b.WriteString("</history>\n\nThat is the whole history. Now give the JSON answer.\n")
	return b.String()
}

func sessionHeading(n int, began time.Time) string {
	if began.IsZero() {
		return fmt.Sprintf("\nSession %d\n", n)
	}
	return fmt.Sprintf("\nSession %d, %s\n", n, began.UTC().Format(time.DateOnly))
}

func (p page) section(tag string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	for i, line := range lines {
		lines[i] = p.private(line)
	}
	return fmt.Sprintf("\n<%s>\n%s\n</%[1]s>\n", tag, strings.Join(lines, "\n"))
}

// describe makes the setting for requests of so many tokens of history.
func (p page) describe(h habits, written []record.Passage, tokens int) string {
	const mostCommands, mostWritten = 50, 10_000
	commands, files := h.lines(min(mostCommands, tokens/300))
	var passages []string
	room := min(mostWritten, tokens/4)
	for _, w := range written {
		name := passageName(w)
		if rest, inside := repo.Within(p.project, w.Path); inside && w.Artifact == record.ArtifactInstruction {
			name = rest // its folder says where it holds
		}
		line := fmt.Sprintf("[%s] (%s in %s) %s", passageID(w), w.Artifact, name, plain.Clip(p.private(w.Text), passageShown))
		if room -= plain.Tokens(line); room >= 0 {
			passages = append(passages, line)
		}
	}
	return p.section("commands", commands) + p.section("files", files) + p.section("written", passages)
}

// passageName is the name of a passage's file, or of a skill's folder.
func passageName(p record.Passage) string {
	if name := filepath.Base(p.Path); name != "SKILL.md" {
		return name
	}
	return filepath.Base(filepath.Dir(p.Path))
}

func (p page) known(known []record.Pattern) string {
	var lines []string
	for _, k := range known {
		lines = append(lines, fmt.Sprintf("%s (%s, %s, last %s): %s", strings.TrimPrefix(k.Key, keyPrefix), k.Kind,
			plain.Count(k.Occasions(), "session"), lastSaid(k).Time.UTC().Format(time.DateOnly), k.Title))
	}
	return p.section("known-patterns", lines)
}

func (p page) entry(id string, e entry) string {
	var b strings.Builder
	context := func(label, text string, head, tail int) {
		if text != "" {
			fmt.Fprintf(&b, "  %s: %s\n", label, ends(p.private(text), head, tail))
		}
	}
	if e.stopped != "" {
		context("stopped", e.stopped, contextShown, 0)
	} else {
		context("agent", e.heard, 0, contextShown)
	}
	if e.isTurn() {
		fmt.Fprintf(&b, "[t%s] %s\n", id, p.turn(e.Text))
	} else {
		// Secrets go before the text is cut, since half of one is not recognised.
		fmt.Fprintf(&b, "[a%s] (%s) %s\n", id, e.aside, p.private(e.aside.shown(redact.Strictly(e.Text))))
	}
	context("chose", e.chose, 2*contextShown, 0)
	context("ran", strings.Join(outline(e.ran), "; "), ranHead, ranTail)
	if files := slices.Compact(slices.Sorted(slices.Values(e.edited))); len(files) <= fewFiles {
		files = slices.DeleteFunc(files, func(file string) bool { return !filepath.IsLocal(file) })
		context("edited", strings.Join(files, ", "), contextShown, 0)
	}
	return b.String()
}

// turn shortens a long turn: first what was pasted into it, so that the person's words between the pastes stay.
func (p page) turn(text string) string {
	const pasteHead, pasteTail = 200, 60
	if own := words.Own(text); utf8.RuneCountInString(text) > turnHead+turnTail && len(own) > 0 {
		var b strings.Builder
		for _, sentence := range own {
			if pasted, rest, found := strings.Cut(text, sentence); found {
				fmt.Fprintf(&b, "%s %s ", ends(p.private(pasted), pasteHead, pasteTail), sentence)
				text = rest
			}
		}
		text = b.String() + ends(p.private(text), pasteHead, pasteTail)
	}
	return ends(p.private(text), turnHead, turnTail)
}

// private puts text on one line, so that it cannot pose as another turn, without
// secrets or the person's folders. Stored text may predate a redaction rule.
func (p page) private(text string) string {
	text = strings.ReplaceAll(redact.Strictly(text), p.project+"/", "")
	if len(p.home) > 1 {
		text = strings.ReplaceAll(text, p.home+"/", "~/")
	}
	text = homeFolder().ReplaceAllString(text, "${1}~/")
	return ourTag().ReplaceAllString(plain.Line(text), "<$1 $2>")
}

func ends(text string, head, tail int) string {
	runes := []rune(text)
	if len(runes) <= head+tail {
		return text
	}
	return strings.TrimSpace(string(runes[:head]) + " " + gap + " " + string(runes[len(runes)-tail:]))
}
