package draft

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"minectl/internal/record"
	"minectl/internal/text/markdown"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

// commentSyntax returns what opens and closes a one-line comment in a file. open is empty when it has none.
func commentSyntax(path string) (open, closing string) {
	kind := strings.ToLower(cmp.Or(strings.TrimPrefix(filepath.Ext(path), "."), filepath.Base(path)))
	for _, syntax := range [][3]string{
		{"//", "", "go c h cc cpp cxx hpp cs java kt kts scala swift rs js jsx mjs cjs ts tsx mts dart php zig proto groovy gradle sol scss jsonc"},
		{"#", "", "py rb sh bash zsh fish pl r ex exs jl nim yml yaml toml tf hcl nix cmake ps1 graphql makefile dockerfile justfile"},
		{"--", "", "sql lua hs elm"},
		{";;", "", "clj cljs el lisp scm"},
		{"%", "", "erl tex"},
		{"/*", " */", "css"},
		{"(*", " *)", "ml mli"},
	} {
		if words.Among(kind, syntax[2]) {
			return syntax[0], syntax[1]
		}
	}
	return "", ""
}

func hasComments(path string) bool {
	open, _ := commentSyntax(path)
	return open != ""
}

// HasCode reports whether the place is still in the checkout.
func (s *Site) HasCode(place record.Place) bool {
	if !filepath.IsLocal(place.Path) {
		return false
	}
	text := s.Tree().Read(s.inRoot(place.Path))
	_, ok := findPlace(markdown.SplitLines(text), place)
	return ok
}

func (j *job) comment() {
	place := cmp.Or(j.p.Pattern.Place, &record.Place{})
	open, closing := commentSyntax(place.Path)
	switch {
	case place.Path == "":
		j.fail("a comment needs a place in the code, and this has none")
	case open == "":
		j.fail("minectl knows no comment syntax for %s", plain.Line(place.Path))
	case !j.HasCode(*place):
		j.fail("%s is gone", plain.Line(strings.TrimSpace(place.Path+" "+place.Symbol)))
	}
	if j.tree.Err() != nil {
		return
	}
	path := j.inRoot(place.Path)
	text := j.tree.Read(path)
	doc := &markdown.Doc{Lines: markdown.SplitLines(text)}
	at, _ := findPlace(doc.Lines, *place)
	indent := indentOf(doc.Lines[at])
	var lines []string
	for _, line := range wrap(j.commentText()+" ("+record.Marker(j.p.ID)+")", 76-len(indent)) {
		lines = append(lines, indent+open+" "+line+closing)
	}
	if place.Symbol == "" && !anyDefinition().MatchString(doc.Lines[at]) {
		lines = append(lines, "") // not the documentation of whatever comes first
	}
	commented := doc.Splice(at, at, lines...)
	if !strings.HasSuffix(text, "\n") {
		commented = strings.TrimSuffix(commented, "\n")
	}
	j.tree.Write(path, commented)
	for _, agent := range j.Agents {
		j.reach(agent)
	}
}

// commentText holds nothing that ends a comment or carries it onto the next line, in any of the languages.
func (j *job) commentText() string {
	const longest = 400
	text := Statement(j.p)
	if j.p.Pattern.Body != "" && !j.p.Edited {
		text = sentence(j.p.Pattern.Body)
	}
	text = markdown.Defuse(plain.Clip(j.scrub(text), longest))
	return strings.NewReplacer("*/", "* /", "*)", "* )", "(*", "( *", "?>", "? >", `\`, "/").Replace(text)
}

func wrap(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= max(width, 40) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

const definingWords = `func|def|defp|class|fn|fun|function|type|struct|interface|enum|trait|module`

var anyDefinition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:\w+ +)*(?:` + definingWords + `)\*? +[\w(]`)
})

// findPlace returns the line above which a comment goes: the symbol's definition, that
// which the code is part of, or else the top of the file. A line further in might be inside a string.
func findPlace(lines []string, place record.Place) (int, bool) {
	symbol := place.Symbol
	if symbol == "" {
		if at := slices.IndexFunc(lines, func(line string) bool {
			return place.Code != "" && strings.TrimSpace(line) == place.Code
		}); at >= 0 {
			for up, depth := at, len(indentOf(lines[at]))+1; up >= 0; up-- {
				if indent := len(indentOf(lines[up])); indent < depth && strings.TrimSpace(lines[up]) != "" {
					if depth = indent; anyDefinition().MatchString(lines[up]) {
						return aboveAttributes(lines, up), true
					}
				}
			}
		}
		at := slices.IndexFunc(lines, func(line string) bool {
			return !strings.HasPrefix(line, "#!") && !strings.HasPrefix(line, "<?") &&
				!strings.HasPrefix(line, "# syntax=") && !strings.Contains(line, "coding:")
		})
		return at, at >= 0
	}
	name := regexp.QuoteMeta(strings.TrimSuffix(symbol[strings.LastIndexAny(symbol, ".:#")+1:], "()"))
	for _, shape := range []string{
		`^\s*(?:[\w()]+ +)*(?:` + definingWords + `|const|let|var|val|static)\*? +(?:\([^)]*\) *)?` + name + `\b`,
		`^\s*(?:[\w<>\[\],*&:]+ +)*[*&]?` + name + `\(.*[{(,]\s*$`,
		`^\s*` + name + `\s*(?::|=[^=])`,
	} {
		definition, err := regexp.Compile(shape)
		if err != nil || name == "" {
			break
		}
		for at, line := range lines {
			if !definition.MatchString(line) || at > 0 && strings.HasSuffix(strings.TrimSpace(lines[at-1]), `\`) {
				continue
			}
			return aboveAttributes(lines, at), true
		}
	}
	return 0, false
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func aboveAttributes(lines []string, at int) int {
	for at > 0 && isAttribute(strings.TrimSpace(lines[at-1])) {
		at--
	}
	return at
}

func isAttribute(line string) bool {
	return strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#[") || strings.HasPrefix(line, "//go:")
}
