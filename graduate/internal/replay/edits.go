package replay

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"minectl/internal/check"
	"minectl/internal/record"
	"minectl/internal/text/words"
)

const (
	editVerbs  = "edit change chang modify modifi touch update updat rewrite hand-edit delete"
	stageVerbs = "commit stage"
)

func (s saying) paths() (found []record.Check) {
	for _, clause := range s.clauses {
		keptOut := clause.Mood == words.Asks && containsAny(strings.Join(clause.Words, " "), "out of commit", "out of git")
		staging := keptOut || says(clause.Words[:1], stageVerbs) ||
			(says(clause.Words, stageVerbs) && says(clause.Words, "be"))
		if (clause.Mood != words.Forbids && !keptOut) ||
			(!staging && (!says(clause.Words, editVerbs) || partial(clause.Words))) {
			continue
		}
		// In "plans stay local, never commit them", the files are named earlier.
		if keptOut || (len(clause.Words) > 1 && words.Among(clause.Words[1], "it them those these")) {
			clause.Words = s.words()
		}
		c := record.Check{AgentOnly: containsAny(strings.ToLower(s.text), "generat", "hand", "manual", "directly", "lock")}
		files := slices.Clone(s.staged)
		if staging {
			c = record.Check{Commands: []string{"git add"}}
		}
		for _, edit := range s.edits {
			files = append(files, edit.Path)
		}
		for _, glob := range s.globsFor(clause.Words, files) {
			c.Paths = []string{glob}
			found = append(found, c)
		}
	}
	return found
}

func containsAny(text string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}

// globsFor returns the path that the words spell out, or else the folders and files among those touched that they name.
func (s saying) globsFor(said, files []string) []string {
	files = slices.DeleteFunc(files, func(file string) bool { return file == "" || strings.ContainsAny(file[:1], "/~$") })
	if i := slices.IndexFunc(said, isPath); i >= 0 {
		return []string{s.spelling(said[i])}
	}
	// In "don't change the tests when you fix a bug", only the verb's object counts.
	if end := slices.IndexFunc(said, func(word string) bool { return words.Among(word, "to for with so as") }); end > 1 {
		said = said[:end]
	}
	folders, named := map[string]int{}, map[string]int{}
	for _, file := range files {
		parts := strings.Split(path.Clean(file), "/")
		for i, part := range parts {
			if !slices.ContainsFunc(said, func(word string) bool { return namesPart(word, part) }) {
				continue
			}
			if named[path.Clean(file)]++; i < len(parts)-1 {
				folders[strings.Join(parts[:i+1], "/")+"/**"]++
			}
		}
	}
	folder, file := commonest(folders), commonest(named)
	return append(folder[:min(len(folder), 1)], file[:min(len(file), 1)]...)
}

func namesPart(word, part string) bool {
	part = strings.ToLower(strings.TrimPrefix(part, "."))
	if word == "lockfile" {
		return strings.Contains(part, "lock")
	}
	name, _, _ := strings.Cut(part, ".")
	return len(word) > 2 && !says([]string{word}, editVerbs+" "+stageVerbs+" file code the") &&
		(root(word) == root(name) || word+"s" == name || (name == "gen" && word == "generated"))
}

func isPath(word string) bool {
	if strings.Contains(word, ":") || word[0] == '-' || words.Among(word, "and/or e.g i.e") {
		return false
	}
	return strings.HasSuffix(word, "/") || strings.Contains(word, "/*") ||
		(len(path.Ext(word)) > 2 && len(path.Ext(word)) < 9) || strings.Count(word, "/") > 0
}

// spelling restores the capitals of a word from the text.
func (s saying) spelling(word string) string {
	if found := regexp.MustCompile("(?i)" + regexp.QuoteMeta(word)).FindString(s.text); found != "" {
		return found
	}
	return word
}

func (s saying) addedText() (found []record.Check) {
	for _, clause := range s.in(words.Forbids) {
		for i := range clause.Words {
			code, length := s.codeAt(clause.Words, i)
			if code == "" || !isObject(clause, i) || s.qualified(clause, i+length) {
				continue
			}
			if c, ok := s.forbidText(code); ok {
				found = append(found, c)
			}
		}
	}
	return found
}

// codeAt returns the code that starts at a word, and how many words it has. What stands in backticks is one piece.
func (s saying) codeAt(said []string, i int) (code string, length int) {
	word := said[i]
	if s.heads[word] > 0 || strings.Contains(word, "/") {
		return "", 0
	}
	for n, span := range strings.Split(s.text, "`") {
		if inner := words.Phrases(span); n%2 == 1 && len(inner) > 0 && inner[0].Words[0] == word && len(span) > 2 {
			return strings.TrimSpace(span), len(inner[0].Words)
		}
	}
	code = s.spelling(word)
	switch {
	case len(word) < 3:
		return "", 0
	case strings.Contains(s.text, code+"("):
		return code + "(", 1
	case strings.ContainsAny(word, "._"):
		return strings.Trim(code, ".-*="), 1
	case code[1:] != strings.ToLower(code[1:]) &&
		i == len(said)-1: // before a noun, as in "TypeScript enums", it is only a name
		return code, 1
	}
	return "", 0
}

// expressionFor matches the code whatever its spacing, and not inside a longer name.
func expressionFor(code string) string {
	if open := strings.Index(code, "("); open > 0 && words.Among(code[open:], "() (...)") {
		code = code[:open+1]
	}
	expression := strings.Join(strings.Fields(regexp.QuoteMeta(code)), `\s+`)
	if isNamePart(code[0]) {
		expression = `\b` + expression
	}
	if isNamePart(code[len(code)-1]) {
		expression += `\b`
	}
	return expression
}

func isNamePart(b byte) bool {
	return b == '_' || (b < utf8.RuneSelf && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))))
}

// forbidText limits the check to the kinds of file in which the agent wrote the code, so that prose may still name it.
func (s saying) forbidText(code string) (record.Check, bool) {
	c := record.Check{AddedText: expressionFor(code)}
	text, err := regexp.Compile(c.AddedText)
	if err != nil {
		return c, false
	}
	for _, edit := range s.edits {
		glob := "*" + path.Ext(edit.Path)
		if glob != "*" && glob != "*.md" && !slices.Contains(c.Paths, glob) && text.MatchString(edit.Added) {
			c.Paths = append(c.Paths, glob)
		}
	}
	slices.Sort(c.Paths)
	return c, len(c.Paths) > 0
}

// kinds returns a glob for each kind of file among the edits.
func kinds(edits []check.Edit) (globs []string) {
	for _, edit := range edits {
		if glob := "*" + path.Ext(edit.Path); glob != "*" && !path.IsAbs(edit.Path) && !slices.Contains(globs, glob) {
			globs = append(globs, glob)
		}
	}
	return globs
}

// codeMoments finds code that the person keeps naming just after the agent wrote it. Whether that is always a fault
// the words do not tell, so it is only the moment for a reminder.
func (r repeated) codeMoments() (found []record.Check) {
	lasting := r.worded && !words.IsErrand(r.title)
	token := regexp.MustCompile(`[A-Za-z_]\w+(?:(?:\.|::)\w+)*`)
	written := func(expression string, s statement) (in []check.Edit) {
		code := regexp.MustCompile(expression)
		return slices.DeleteFunc(slices.Clone(s.before.edits), func(e check.Edit) bool {
			return path.Ext(e.Path) == ".md" || !code.MatchString(e.Added)
		})
	}
	expressions := r.shared(func(s statement) (named []string) {
		opposed := map[int]bool{}
		for _, w := range words.Parse(s.quote) {
			opposed[w.Start] = w.Against && !w.Stop && !w.Light
		}
		for _, at := range token.FindAllStringIndex(s.quote, -1) {
			name := s.quote[at[0]:at[1]]
			isCode := strings.ContainsAny(name, "._:") || name[1:] != strings.ToLower(name[1:]) && name != strings.ToUpper(name)
			switch {
			case isCode && (opposed[at[0]] || lasting && strings.Contains(r.title, name)):
				named = append(named, expressionFor(name))
			case opposed[at[0]]: // a plain word is code only where it is called
				named = append(named, `\b`+name+`!?\(`)
			}
		}
		return named
	})
	for _, expression := range expressions {
		var edits []check.Edit
		if r.mostly(func(s statement) bool {
			in := written(expression, s)
			edits = append(edits, in...)
			return len(in) > 0
		}) {
			found = append(found, record.Check{Action: record.CheckRemind, AddedText: expression, Paths: kinds(edits)})
		}
	}
	return found
}
