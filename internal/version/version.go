// Package version names this build, for all three programs.
package version

import "runtime/debug"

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
