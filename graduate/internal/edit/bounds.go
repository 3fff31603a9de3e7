package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"minectl/internal/repo"
)

// Bounds are the only places that a change may touch.
type Bounds struct {
	// Checkouts hold whatever was cloned, so a link that leaves them is refused. They have no links in them.
	Checkouts []string
	// ConfigDirs are the person's own, so the links in them are followed.
	ConfigDirs []string
	// Files are allowed by name. They have no links in them.
	Files []string
}

// Resolve follows the links in path, and refuses a result that is out of bounds.
func (b Bounds) Resolve(path string) (string, error) {
	path = filepath.Clean(path)
	resolved, err := Real(path)
	if err != nil {
		return "", err
	}
	if slices.Contains(b.Files, resolved) {
		return resolved, nil
	}
	if b.InConfig(path) {
		return resolved, nil
	}
	for _, dir := range b.Checkouts {
		rest, ok := repo.Within(dir, resolved)
		// A file in .git can make git run a command.
		if ok && !slices.Contains(strings.Split(strings.ToLower(rest), "/"), ".git") {
			return resolved, nil
		}
	}
	if resolved != path {
		path += " links to " + resolved + ", which"
	}
	return "", fmt.Errorf("%s is outside the repository's files and the agents' folders", path)
}

// InConfig reports whether path is one of the person's own files in an agent's
// folder. Those of a checkout that the agent keeps there are not.
func (b Bounds) InConfig(path string) bool {
	below := func(dir, path string) bool { rest, ok := repo.Within(dir, path); return ok && rest != "." }
	return slices.ContainsFunc(b.ConfigDirs, func(dir string) bool {
		return below(dir, path) && !slices.ContainsFunc(b.Checkouts, func(checkout string) bool {
			return below(dir, checkout) && below(checkout, path)
		})
	})
}

// Real follows every link in an absolute path, whose end need not exist.
func Real(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("%q is not an absolute path", path)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved, nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("resolve %s: %w", path, err)
	}
	dir, err := Real(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, filepath.Base(path))
	target, err := os.Readlink(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	if err != nil {
		return "", err
	}
	// A dangling link is written through. Joining cleans "..", which could hide a loop from EvalSymlinks.
	if filepath.Clean(target) != strings.TrimPrefix(strings.TrimSuffix(target, "/"), "./") {
		return "", fmt.Errorf("%s is a broken link", path)
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return Real(target)
}
