package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Paths are the places where minectl keeps its own files.
type Paths struct {
	Home   string // the user's home folder
	Config string // config.toml
	Store  string // the database, the index and the socket
	State  string // small files that minehook reads and writes
	Models string
}

// FindPaths follows XDG, on macOS too, unless MINECTL_HOME or MINECTL_MODELS moves something.
func FindPaths() (Paths, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Paths{}, fmt.Errorf("find the home folder: %w", err)
	}
	xdg := func(variable, fallback string) string {
		if dir := os.Getenv(variable); filepath.IsAbs(dir) {
			return filepath.Join(dir, "minectl")
		}
		return filepath.Join(home, fallback, "minectl")
	}
	paths := Paths{
		Home:   home,
		Config: filepath.Join(xdg("XDG_CONFIG_HOME", ".config"), fileName),
		Store:  xdg("XDG_DATA_HOME", ".local/share"),
		State:  xdg("XDG_STATE_HOME", ".local/state"),
		Models: filepath.Join(xdg("XDG_CACHE_HOME", ".cache"), "models"),
	}
	if dir := os.Getenv("MINECTL_HOME"); dir != "" {
		if dir, err = filepath.Abs(dir); err != nil {
			return Paths{}, fmt.Errorf("resolve MINECTL_HOME: %w", err)
		}
		models := paths.Models
		paths = PathsIn(home, dir)
		paths.Models = models
	}
	paths.Models = cmp.Or(os.Getenv("MINECTL_MODELS"), paths.Models)
	return paths, nil
}

// PathsIn keeps everything in one folder.
func PathsIn(home, dir string) Paths {
	return Paths{
		Home:   home,
		Config: filepath.Join(dir, fileName),
		Store:  dir,
		State:  filepath.Join(dir, "state"),
		Models: filepath.Join(dir, "models"),
	}
}

// Expand turns a leading ~ into the home folder.
func (p Paths) Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(p.Home, path[1:])
	}
	return path
}

// Abbreviate is the reverse of Expand, for display.
func (p Paths) Abbreviate(path string) string {
	if rest, ok := strings.CutPrefix(path, p.Home); ok && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}
