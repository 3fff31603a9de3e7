// Package version names this build, for all three programs.
package version

import (
	"path/filepath"
	"runtime/debug"
	"strings"
)

// release is set by the release build.
var release string

// String is the release, or else the commit that the program was built from.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// BuiltByGoRun reports whether a program's path is in the go command's work folder (b001/exe) or its cache (HASH-d).
func BuiltByGoRun(path string) bool {
	dir := filepath.Dir(path)
	const cacheEntry = 64 + len("-d")
	cached := len(filepath.Base(dir)) == cacheEntry && strings.HasSuffix(dir, "-d")
	return cached || strings.Contains(dir, "/go-build") && filepath.Base(dir) == "exe"
}
