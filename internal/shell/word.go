package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word removes quotes and escapes, and leaves expansions as they were written.
func (w *walker) word(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	var text strings.Builder
	w.parts(&text, word.Parts, false)
	return text.String()
}

func (w *walker) parts(text *strings.Builder, parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			unescape(text, part.Value, quoted)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			w.parts(text, part.Parts, true)
		default:
			text.WriteString(w.written(part))
		}
	}
}

func (w *walker) document(body *syntax.Word) string {
	if body == nil {
		return ""
	}
	var text strings.Builder
	for _, part := range body.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			text.WriteString(literal.Value)
		} else {
			text.WriteString(w.written(part))
		}
	}
	return text.String()
}

func (w *walker) written(node syntax.Node) string {
	end := min(node.End().Offset(), uint(len(w.source)))
	return w.source[min(node.Pos().Offset(), end):end]
}

func unescape(text *strings.Builder, literal string, quoted bool) {
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("$`\"\\", literal[i+1]) >= 0) {
			i++
		}
		text.WriteByte(literal[i])
	}
}
