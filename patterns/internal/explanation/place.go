package explanation

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// quotedName finds a plain name that is set off as code, or called.
var quotedName = regexp.MustCompile("`([A-Za-z_]\\w+)(?:\\(\\))?`|\\b([A-Za-z_]\\w+)\\(\\)")

// symbolIn returns the first name from the code in a text, or "".
func symbolIn(text string) string {
	if strings.Contains(text, "`") || strings.Contains(text, "()") {
		if match := quotedName.FindStringSubmatch(text); match != nil {
			return strings.Clone(match[1] + match[2])
		}
	}
	for _, name := range trace.Identifiers(text) {
		if !strings.Contains(name, ".") {
			return name
		}
	}
	return ""
}

// placeOf finds the code that a turn is about, from what the agent did before and after it.
// It is a symbol's file, a file that the turn names, or one that was edited and then edited again.
func placeOf(symbol string, before, after []trace.Move) record.Place {
	place, moves := record.Place{Symbol: symbol}, slices.Concat(before, after)
	if symbol != "" {
		place.Path = definedIn(symbol, moves)
	}
	edited := map[string]bool{}
	for _, move := range moves {
		for _, file := range sources(move) {
			later := move.Line > after[0].Line
			if place.Path == "" && (strings.Contains(after[0].Text, path.Base(file)) ||
				edited[file] && later && move.Does(record.ActionEdit)) {
				place.Path = file
			}
			if later && file == place.Path && move.Call.Added != "" && place.Code == "" {
				line, _, _ := strings.Cut(strings.TrimSpace(move.Call.Added), "\n")
				place.Code = strings.Clone(strings.TrimSpace(line))
			}
			edited[file] = edited[file] || !later && move.Does(record.ActionEdit)
		}
	}
	// A name that was only talked about is in the one file that was open.
	if place.Path == "" && symbol != "" && len(edited) == 1 {
		for file := range edited {
			place.Path = file
		}
	}
	place.Path = strings.Clone(strings.TrimPrefix(place.Path, "./"))
	return place
}

func sources(move trace.Move) []string {
	if move.Call == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(move.Call.Paths), func(file string) bool { return !isSource(file) })
}

// definedIn returns the file in which the agent's tools showed the symbol being defined, or "".
func definedIn(symbol string, moves []trace.Move) string {
	for _, move := range moves {
		if move.Call == nil || !strings.Contains(move.Output(), symbol) && !strings.Contains(move.Call.Added, symbol) {
			continue
		}
		for line := range strings.Lines(move.Output() + "\n" + move.Call.Added) {
			if !defines(line, symbol) {
				continue
			}
			if file, _, _ := strings.Cut(line, ":"); isSource(file) { // as grep prints it
				return file
			}
			if files := sources(move); len(files) == 1 {
				return files[0]
			}
		}
	}
	return ""
}

func defines(line, symbol string) bool {
	before, after, found := strings.Cut(line, " "+symbol)
	if !found || after == "" || !strings.ContainsRune("( :<[={", rune(after[0])) {
		return false
	}
	last := before[strings.LastIndexAny(before, " \t:→")+1:]
	return words.Among(last, "func def fn function class type struct enum interface trait const var let") ||
		strings.HasSuffix(before, ")") && strings.Contains(before, "func (")
}

func isSource(file string) bool {
	return !path.IsAbs(file) && !strings.HasPrefix(file, "..") && !strings.ContainsAny(file, " \t~") &&
		path.Ext(file) != "" && !words.Among(path.Ext(file), ".md .tex .bib .rst .txt .json .lock")
}
