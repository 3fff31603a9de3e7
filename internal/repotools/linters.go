package repotools

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"minectl/internal/record"
	"minectl/internal/text/words"
)

// fault is a piece of code that linters have a rule against.
type fault struct {
	sample                 string
	ruff, eslint, golangci string
}

const trailingSpaceCode, finalNewlineCode = "W291", "W292"

// styleOf knows a rule by its words. Here a fault's sample is an expression for those.
func styleOf(rule string) (fault, bool) {
	if !strings.Contains(rule, "newline") && !strings.Contains(rule, "imports") {
		return fault{}, false // spares compiling, for nearly every proposal
	}
	for _, f := range []fault{
		{sample: `^(always )?(end .*files? with a|add a (final|trailing)) newline`,
			ruff: finalNewlineCode, eslint: "eol-last"},
		{sample: `^(no|never leave|do(n't| not) leave|(always )?remove)( any| the)? unused imports`, ruff: "F401",
			eslint: "no-unused-vars"},
		{sample: `^(always )?(sort (the )?imports|keep (the )?imports sorted)`, ruff: "I001"},
		{sample: `^(always )?(put|keep) (all |the )?imports at the top`, ruff: "PLC0415"},
	} {
		if regexp.MustCompile(f.sample).MatchString(strings.ToLower(rule)) {
			return f, true
		}
	}
	return fault{}, false
}

// faultsOf knows a check by what it catches, however its expression is written.
func faultsOf(c record.Check) []fault {
	faults := []fault{
		{sample: "x = 1  ", ruff: trailingSpaceCode, eslint: "no-trailing-spaces"},
		{sample: "console.log(x)", eslint: "no-console"},
		{sample: "debugger;", eslint: "no-debugger"},
		{sample: "var x = 1", eslint: "no-var"},
		{sample: "eval(x)", ruff: "S307", eslint: "no-eval"},
		{sample: "x as any", eslint: "@typescript-eslint/no-explicit-any"},
		{sample: "let x: any", eslint: "@typescript-eslint/no-explicit-any"},
		{sample: "// @ts-ignore", eslint: "@typescript-eslint/ban-ts-comment"},
		{sample: "print(x)", ruff: "T201"},
		{sample: "breakpoint()", ruff: "T100"},
		{sample: "pdb.set_trace()", ruff: "T100"},
		{sample: "from x import *", ruff: "F403"},
		{sample: "except:", ruff: "E722"},
		{sample: "os.path.join(x)", ruff: "PTH"},
		{sample: "datetime.utcnow()", ruff: "DTZ003"},
		{sample: "fmt.Println(x)", golangci: "forbidigo"},
		{sample: "fmt.Printf(x)", golangci: "forbidigo"},
		{sample: "func init() {", golangci: "gochecknoinits"},
	}
	expression, err := regexp.Compile("(?m)" + c.AddedText)
	if err != nil || expression.MatchString("let x = y.z(1)\nfrom x import y\nfunc main() {") {
		return nil
	}
	return slices.DeleteFunc(faults, func(f fault) bool { return !expression.MatchString(f.sample) })
}

func (t toolbox) linterRule(f fault, globs []string) (Setting, bool) {
	for _, linter := range []struct {
		name, rule, extensions, file string
		add                          func(text, file, rule string) (string, error)
	}{
		{"ruff", f.ruff, "py", firstOf(t.root, ".ruff.toml", "ruff.toml", "pyproject.toml"), t.addToRuff},
		{"ESLint", f.eslint, "js jsx mjs ts tsx", firstOf(t.root, "eslint.config.js", "eslint.config.mjs",
			"eslint.config.cjs", "eslint.config.ts", "eslint.config.mts", ".eslintrc.json"), t.addToESLint},
		{"golangci-lint", f.golangci, "go", firstOf(t.root, ".golangci.yml", ".golangci.yaml"), t.addToGolangci},
	} {
		// A linter sees every file of its language, so it cannot hold a check on some folders only.
		covers := len(globs) == 0 || globs[0] == "*" || slices.ContainsFunc(globs, func(glob string) bool {
			return words.Among(strings.TrimPrefix(strings.TrimPrefix(glob, "**/"), "*."), linter.extensions)
		})
		if linter.rule == "" || !covers {
			continue
		}
		add := func(text string) (string, error) { return linter.add(text, linter.file, linter.rule) }
		if setting, ok := t.change(linter.name, linter.file, linter.rule, add); ok {
			return setting, true
		}
	}
	return Setting{}, false
}

// addToRuff tries each place where the code may go, since other tools in pyproject.toml have keys of the same names.
func (t toolbox) addToRuff(text, file, code string) (string, error) {
	table := "lint"
	if file == "pyproject.toml" {
		if table = "tool.ruff.lint"; !strings.Contains(text, "[tool.ruff") {
			return "", errLayout
		}
	}
	line := t.marks().block(0, "extend-select = ["+strconv.Quote(code)+"]")
	places := func(expression string) [][]int { return regexp.MustCompile(expression).FindAllStringIndex(text, -1) }
	var tries []string
	for _, at := range places(`(?m)^ *(?:lint\.)?extend-select *= *\[`) {
		tries = append(tries, text[:at[0]]+"# "+t.marker+"\n"+text[at[0]:at[1]]+strconv.Quote(code)+", "+text[at[1]:])
	}
	for _, at := range places(`(?m)^\[` + regexp.QuoteMeta(table) + `\].*\n`) {
		tries = append(tries, text[:at[1]]+line+text[at[1]:])
	}
	for _, at := range places(`(?m)^lint\.`) {
		tries = append(tries, text[:at[0]]+strings.Replace(line, "\n", "\nlint.", 1)+text[at[0]:])
	}
	for _, changed := range append(tries, appendLines(text, "\n["+table+"]\n"+line)) {
		var project struct{ Tool struct{ Ruff map[string]any } }
		if toml.Unmarshal([]byte(changed), &project) == nil &&
			(table == "lint" || strings.Contains(fmt.Sprint(project.Tool.Ruff), code)) {
			return changed, nil
		}
	}
	return "", errLayout
}

// addToESLint adds to a flat configuration only where the file plainly ends in its list.
func (t toolbox) addToESLint(text, file, rule string) (string, error) {
	// ESLint stops at a rule whose plugin is not declared for every file that the rule covers.
	plugins, isJSON := "", strings.HasSuffix(file, ".json")
	imported := regexp.MustCompile(`(\w+)(?: from | = require\()["']typescript-eslint["']`).FindStringSubmatch(text)
	switch {
	case !strings.HasPrefix(rule, "@"):
	case imported != nil:
		plugins = `plugins: { "@typescript-eslint": ` + imported[1] + ".plugin }, "
	case !isJSON || !strings.Contains(text, "typescript-eslint") || strings.Contains(text, `"overrides"`):
		return "", errLayout
	}
	if isJSON {
		return setInJSON(text, "error", "rules", rule)
	}
	// The export is the last thing in the file, or names the declaration that is.
	exported := regexp.MustCompile(`(?:export default|module\.exports =) *`)
	if name := regexp.MustCompile(`export default (\w+);?\s*\z`).FindStringSubmatch(text); name != nil {
		exported = regexp.MustCompile(`const ` + name[1] + ` = *`)
	}
	const tail = `;?\s*(?:export default \w+;?\s*)?\z`
	at := regexp.MustCompile(`(?s)` + exported.String() + `(?:\[(.*?)\s*\]|defineConfig\(\[(.*?)\s*\]\)|` +
		`(?:defineConfig|\w+\.config)\((.*?)\s*\))` + tail).FindStringSubmatchIndex(text)
	if at == nil {
		return "", errLayout
	}
	end := max(at[3], at[5], at[7])
	before, after := text[:end], strings.TrimLeft(text[end:], " \t\n")
	if strings.Contains(before[strings.LastIndexByte(before, '\n')+1:], "//") {
		return "", errLayout
	}
	if !strings.ContainsAny(before[len(before)-1:], ",[(") {
		before += ","
	}
	return before + "\n" + marks{begin: "// " + t.marker}.block(2,
		"{ "+plugins+"rules: { "+strconv.Quote(rule)+`: "error" } },`) + after, nil
}

func (t toolbox) addToGolangci(text, _, linter string) (string, error) {
	root, err := parseYAML(text)
	if err != nil {
		return "", err
	}
	lintersKey, linters := member(root, "linters")
	if key, enabled := member(linters, "enable"); key != nil {
		return t.marks().insertUnder(text, key, enabled, "- "+linter)
	}
	if lintersKey != nil {
		return t.marks().insertUnder(text, lintersKey, linters, "enable:", "  - "+linter)
	}
	return stillYAML(appendLines(text, t.marks().block(0, "linters:", "  enable:", "    - "+linter)))
}
