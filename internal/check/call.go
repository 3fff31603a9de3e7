package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/shell"
	"minectl/internal/text/words"
)

// Call is a tool call as checks see it, live or from history.
type Call struct {
	Command string // a shell command line
	Edits   []Edit
	Root    string // the checkout; paths in checks are relative to it
	Dir     string // the working directory; empty means Root
	Branch  string
	Home    string // what ~ and $HOME stand for
	// BranchAt names the branch of another folder, and is false when that lies in another repository.
	// Without it, every folder outside Root is taken to.
	BranchAt func(dir string) (string, bool)
}

// Edit is a change to one file.
type Edit struct {
	Path  string // absolute, or relative to the call's Dir
	Added string
}

// CallOf describes a stored event, if it is a call that checks can see.
func CallOf(session record.Session, event record.Event) (Call, bool) {
	if event.Kind != record.KindCall || event.Call == nil {
		return Call{}, false
	}
	call := Call{Root: session.Project, Branch: event.Call.Branch}
	if call.Branch == "" {
		call.Branch = session.Branch
	}
	switch event.Call.Action {
	case record.ActionShell:
		call.Command = event.Text
		if !strings.HasPrefix(session.Dir+"/", session.Project+"/") && session.Dir != "" {
			call.Root = session.Dir // a worktree beside the project
		}
	case record.ActionEdit:
		for _, file := range event.Call.Paths {
			call.Edits = append(call.Edits, Edit{Path: file, Added: event.Call.Added})
		}
	default:
		return Call{}, false
	}
	return call, true
}

// step is one command of a call, or the edits of a call that has no command.
type step struct {
	command *shell.Command
	edits   []Edit // with paths relative to the checkout
	branch  string
}

func (c Call) steps() []step {
	var steps []step
	if len(c.Edits) > 0 {
		steps = append(steps, step{edits: c.locate("", c.Edits), branch: c.Branch})
	}
	switched := map[string]string{} // by folder
	for _, command := range shell.Commands(c.Command) {
		s := step{command: &command, edits: c.locate(command.Dir, editsOf(command))}
		dir := c.folderOf(command)
		if branch, ours := c.branchIn(dir); ours {
			s.branch = pushedBranch(command, cmp.Or(switched[dir], branch))
		}
		if next := switchedBranch(command); next != "" {
			switched[dir] = next
		}
		steps = append(steps, s)
	}
	return steps
}

func (c Call) locate(dir string, edits []Edit) []Edit {
	located := make([]Edit, len(edits))
	for i, edit := range edits {
		located[i] = Edit{Path: c.relative(dir, edit.Path), Added: edit.Added}
	}
	return located
}

// relative spells a path as checks do: from the checkout when it lies inside.
func (c Call) relative(dir, file string) string {
	for _, base := range []string{dir, c.Dir, c.Root} {
		if !outside(file) {
			file = path.Join(base, file)
		}
	}
	file = path.Clean(file)
	if file == c.Root {
		return "."
	}
	if c.Root == "" {
		return file
	}
	return strings.TrimPrefix(file, strings.TrimSuffix(c.Root, "/")+"/")
}

// Folders lists where the call's commands run, as far as that is outside the checkout.
func (c Call) Folders() (dirs []string) {
	if !strings.Contains(c.Command, "cd") && !strings.Contains(c.Command, "pushd") && !strings.Contains(c.Command, "-C") {
		return nil
	}
	for _, command := range shell.Commands(c.Command) {
		if dir := c.folderOf(command); path.IsAbs(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// folderOf is where a command runs, spelled as by relative.
func (c Call) folderOf(command shell.Command) string {
	target := "."
	if i := slices.Index(command.Args, "-C"); command.Program() == "git" && i > 0 && i+1 < len(command.Args) &&
		(i == 1 || i == 3 && command.Args[1] == "-c") {
		target = command.Args[i+1]
	}
	if command.Program() == "git" && len(command.Args) > 2 {
		if dir, ok := strings.CutPrefix(command.Args[1], "--git-dir"); ok {
			target = strings.TrimSuffix(cmp.Or(strings.TrimPrefix(dir, "="), command.Args[2]), ".git")
		}
	}
	return c.relative(c.expand(command.Dir), c.expand(target))
}

func (c Call) expand(dir string) string {
	first, rest, _ := strings.Cut(dir, "/")
	if c.Home != "" && words.Among(first, "~ $HOME ${HOME}") {
		return path.Join(c.Home, rest)
	}
	return dir
}

// branchIn returns the branch of a folder, "" if it is not known, and false for another repository.
func (c Call) branchIn(dir string) (branch string, ours bool) {
	switch {
	case dir == c.relative("", ".") && !outside(dir):
		return c.Branch, true
	case strings.HasPrefix(dir, "$"):
		return "", true
	case c.BranchAt != nil && !outside(dir):
		return c.BranchAt(path.Join(c.Root, dir))
	case c.BranchAt != nil && path.IsAbs(dir):
		return c.BranchAt(dir)
	case dir == ".":
		return c.Branch, true
	default:
		return "", !outside(dir)
	}
}

// switchedBranch is the branch that the command moves to, if it does.
func switchedBranch(command shell.Command) string {
	if command.Program() != "git" || slices.Contains(command.Args, "--") {
		return ""
	}
	operands := command.Operands()
	if len(operands) < 2 || (operands[0] != "checkout" && operands[0] != "switch") || operands[1] == "." {
		return ""
	}
	return operands[1]
}

// pushedBranch is the branch that a push changes, which need not be the current one.
func pushedBranch(command shell.Command, current string) string {
	if command.Program() != "git" {
		return current
	}
	operands := command.Operands()
	if len(operands) < 3 || operands[0] != "push" {
		return current
	}
	refspec := strings.TrimPrefix(operands[2], "+")
	target := strings.TrimPrefix(refspec[strings.LastIndexByte(refspec, ':')+1:], "refs/heads/")
	if target == "HEAD" || strings.HasPrefix(target, "$(git ") {
		return current
	}
	return target
}
