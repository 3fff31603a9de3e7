package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

// DecodeTOML refuses unknown keys. Its errors start with the line number, to follow "file:".
func DecodeTOML(text string, into any) error {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := unknown.Errors[0].Key()
		return fmt.Errorf("%d: unknown key %q%s", line, strings.Join(key, "."), misplaced(key))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := malformed.Position()
		lines := strings.Split(text, "\n")
		source := lines[min(line, len(lines))-1]
		rest := source[min(max(column-1, 0), len(source)):]
		return fmt.Errorf("%d: %.60q: %s", line, strings.TrimSpace(source), cause(malformed.Error(), rest))
	}
	if err != nil {
		return fmt.Errorf(" %w", err)
	}
	return nil
}

// misplaced explains a top-level key that was added at the end of the file, where it joins the last table.
func misplaced(key []string) string {
	if last := key[len(key)-1]; len(key) > 1 && (last == "exclude" || last == "sources") {
		return "; move " + last + " above the first [table]"
	}
	return ""
}

// cause rewords the decoder's message, which names Go's types and reads characters as bytes.
// rest is the line from the fault on.
func cause(message, rest string) string {
	if wanted := regexp.MustCompile(`^toml: cannot (?:decode|store) .* of type (\S+)$`).FindStringSubmatch(message); wanted != nil {
		if words, ok := map[string]string{
			"bool":     "true or false, without quotes",
			"int":      "a whole number, without quotes",
			"string":   "a text in quotes",
			"[]string": `a list, such as ["one", "two"]`,
		}[wanted[1]]; ok {
			return "the value must be " + words
		}
	}
	switch first, _ := utf8.DecodeRuneInString(rest); {
	case first == '\r':
		return "the lines end in CR alone; save the file with LF or CRLF"
	case first > unicode.MaxASCII && first != utf8.RuneError:
		return fmt.Sprintf("unexpected character %#U; TOML takes only plain quotes and spaces", first)
	}
	return strings.TrimPrefix(message, "toml: ")
}
