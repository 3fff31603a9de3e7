package check

import (
	"path"
	"slices"
	"strings"

	"minectl/internal/shell"
)

// editsOf returns the files that a command plainly changes. What a script or a generator writes cannot be seen.
func editsOf(c shell.Command) []Edit {
	operands := c.Operands()
	files, added := slices.Clip(c.Writes), c.Input
	switch c.Program() {
	case "apply_patch":
		return PatchEdits(c.Input + strings.Join(operands, "\n"))
	case "cat":
	case "echo", "printf":
		added = strings.Join(operands, " ")
	case "tee", "rm", "mv", "truncate":
		files = append(files, operands...)
	case "cp":
		if len(operands) > 1 {
			target := operands[len(operands)-1]
			if strings.HasSuffix(target, "/") {
				target += path.Base(operands[0])
			}
			files = append(files, target)
		}
	case "sed", "gsed", "perl":
		added = ""
		files = append(files, editedInPlace(c)...)
	case "git":
		added = ""
		if len(operands) > 1 && (operands[0] == "rm" || operands[0] == "mv") && !slices.Contains(c.Args, "--cached") {
			files = append(files, operands[1:]...)
		}
	default:
		added = ""
	}
	var edits []Edit
	for _, file := range files {
		edits = append(edits, Edit{Path: file, Added: added})
	}
	return edits
}

func editedInPlace(c shell.Command) (files []string) {
	inPlace, script := false, false
	for i := 1; i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case arg == "": // the backup suffix that BSD sed demands
		case arg[0] != '-':
			if script {
				files = append(files, arg)
			}
			script = true
		default:
			inPlace = inPlace || strings.HasPrefix(arg, "--in-place") || strings.HasPrefix(arg, "-i") ||
				(isCluster(arg) && strings.Contains(arg, "i"))
			if isCluster(arg) && strings.HasSuffix(arg, "e") {
				script = true
				i++
			}
		}
	}
	if !inPlace {
		return nil
	}
	return files
}

// PatchEdits reads a patch in the format of the apply_patch tool.
func PatchEdits(patch string) []Edit {
	var edits []Edit
	var added, removed strings.Builder
	finish := func() {
		if len(edits) > 0 {
			edits[len(edits)-1].Added = NewLines(removed.String(), added.String())
		}
		added.Reset()
		removed.Reset()
	}
	for line := range strings.Lines(patch) {
		header, file, _ := strings.Cut(line, ": ")
		switch {
		case slices.Contains([]string{"*** Add File", "*** Update File", "*** Delete File", "*** Move to"}, header):
			finish()
			edits = append(edits, Edit{Path: strings.TrimSpace(file)})
		case line[0] == '+':
			added.WriteString(line[1:])
		case line[0] == '-':
			removed.WriteString(line[1:])
		}
	}
	finish()
	return edits
}

// NewLines returns the lines of after that before lacks, so that text which an edit only keeps or moves is no hit.
func NewLines(before, after string) string {
	kept := map[string]int{}
	for line := range strings.Lines(before) {
		kept[strings.TrimSpace(line)]++
	}
	var added strings.Builder
	for line := range strings.Lines(after) {
		if key := strings.TrimSpace(line); kept[key] > 0 {
			kept[key]--
		} else {
			added.WriteString(line)
		}
	}
	return added.String()
}
