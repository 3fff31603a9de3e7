package app

import "minectl/internal/version"

// Version names this build.
func Version() string { return version.String() }
