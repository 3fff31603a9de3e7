package check

import (
	"path"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/shell"
)

// Call is a tool call as checks see it, live or from history.
type Call struct {
	Command string // a shell command line
	Edits   []Edit
	Root    string // the checkout; paths in checks are relative to it
	Dir     string // the working directory; empty means Root
	Branch  string
	// BranchAt names the branch of another folder. Without it, a command that leaves Dir has no branch.
	BranchAt func(dir string) string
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
	switched := ""
	for _, command := range shell.Commands(c.Command) {
		branch := switched
		if branch == "" {
			branch = c.branchIn(command)
		}
		steps = append(steps, step{&command, c.locate(command.Dir, editsOf(command)), pushedBranch(command, branch)})
		if next := switchedBranch(command); next != "" {
			switched = next
		}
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

func (c Call) branchIn(command shell.Command) string {
	target := "."
	if i := slices.Index(command.Args, "-C"); command.Program() == "git" && i == 1 && len(command.Args) > 2 {
		target = command.Args[2]
	}
	switch dir := c.relative(command.Dir, target); {
	case dir == c.relative("", "."):
		return c.Branch
	case c.BranchAt != nil && !outside(dir):
		return c.BranchAt(path.Join(c.Root, dir))
	case c.BranchAt != nil && path.IsAbs(dir):
		return c.BranchAt(dir)
	case dir == ".":
		return c.Branch
	default:
		return ""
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
