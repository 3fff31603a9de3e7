package shell

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxScripts = 8    // shells started inside shells
	maxNesting = 500  // open brackets; the parser recurses on each
	maxPath    = 4096 // past it, a real cd fails too
)

type walker struct {
	found   []Command
	source  string
	dir     string
	scripts int
}

// script walks a piece of shell text, whose commands inherit outer's wrappers and variables.
func (w *walker) script(text string, outer Command) {
	if len(text) > MaxLine || w.scripts >= maxScripts || tooDeep(text) {
		return
	}
	source, dir := w.source, w.dir
	w.source = strings.ToValidUTF8(text, "\uFFFD")
	w.scripts++
	for _, stmt := range parse(w.source) {
		w.statement(stmt, Command{Env: outer.Env, Wrappers: outer.Wrappers, Writes: outer.Writes})
	}
	w.scripts--
	w.source, w.dir = source, dir
}

func tooDeep(text string) bool {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{':
			if depth++; depth > maxNesting {
				return true
			}
		case ')', '}':
			depth = max(depth-1, 0)
		}
	}
	return false
}

// parse tries zsh after bash, since agents run the person's own shell, and keeps whichever got further.
func parse(text string) (longest []*syntax.Stmt) {
	for _, language := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		stmts, whole := parseAs(language, text)
		if whole {
			return stmts
		}
		if len(stmts) > len(longest) {
			longest = stmts
		}
	}
	return longest
}

// A parser's buffers are larger than most command lines.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func parseAs(language syntax.LangVariant, text string) (stmts []*syntax.Stmt, whole bool) {
	parser, _ := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	syntax.Variant(language)(parser)
	whole = true
	for stmt, err := range parser.StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			whole = false
		}
		if stmt != nil && (err == nil || isOpenHeredoc(err)) {
			stmts = append(stmts, stmt)
		}
	}
	return stmts, whole
}

// Shells run a command whose here-document the end of the text closes.
func isOpenHeredoc(err error) bool { return strings.Contains(err.Error(), "unclosed here-document") }

func (w *walker) statement(stmt *syntax.Stmt, context Command) {
	for _, redirect := range stmt.Redirs {
		w.redirect(redirect, &context)
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
		if len(context.Writes) > 0 {
			w.run([]string{":"}, context)
		}
	case *syntax.CallExpr:
		w.call(cmd, context)
	case *syntax.BinaryCmd:
		w.statement(cmd.X, context)
		context.Piped = cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
		w.statement(cmd.Y, context)
	case *syntax.Subshell:
		dir := w.dir
		w.within(cmd, context)
		w.dir = dir
	default:
		w.within(cmd, context)
	}
}

// within walks the statements nested in a node: a loop's body, a word's substitutions.
func (w *walker) within(node syntax.Node, context Command) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		stmt, ok := inner.(*syntax.Stmt)
		if ok {
			w.statement(stmt, context)
		}
		return !ok
	})
}

func (w *walker) substitutions(node syntax.Node, context Command) {
	dir := w.dir
	w.within(node, Command{Wrappers: context.Wrappers})
	w.dir = dir
}

func (w *walker) redirect(redirect *syntax.Redirect, context *Command) {
	w.substitutions(redirect, *context)
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		context.Input = w.document(redirect.Hdoc)
	case syntax.WordHdoc:
		context.Input = w.word(redirect.Word)
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
		if target := w.word(redirect.Word); !strings.HasPrefix(target, "/dev/") {
			context.Writes = append(slices.Clip(context.Writes), target)
		}
	default:
	}
}

func (w *walker) call(call *syntax.CallExpr, context Command) {
	w.substitutions(call, context)
	if len(call.Args) == 0 {
		return
	}
	for _, assign := range call.Assigns {
		if assign.Name != nil {
			context.Env = append(slices.Clip(context.Env), assign.Name.Value+"="+w.word(assign.Value))
		}
	}
	args := make([]string, len(call.Args))
	for i, word := range call.Args {
		args[i] = w.word(word)
	}
	w.run(args, context)
}

func (w *walker) run(args []string, c Command) {
	c.Args, c.Dir = args, w.dir
	c = unwrap(c)
	if text, ok := inlineScript(c); ok {
		c.Wrappers = append(slices.Clip(c.Wrappers), c.Program())
		w.script(text, c)
		return
	}
	w.found = append(w.found, c)
	switch c.Program() {
	case "cd", "pushd":
		w.changeDir(c.Operands())
	case "find":
		for _, inner := range findActions(c.Args) {
			if path.Base(inner[0]) != "find" {
				w.run(inner, Command{Wrappers: append(slices.Clip(c.Wrappers), "find")})
			}
		}
	}
}

func (w *walker) changeDir(operands []string) {
	switch {
	case len(operands) == 0:
		w.dir = "~"
	case operands[0] == "-":
		w.dir = ""
	case strings.IndexAny(operands[0], "/~$") == 0:
		w.dir = path.Clean(operands[0])
	case len(w.dir) < maxPath:
		w.dir = path.Join(w.dir, operands[0])
	}
}
