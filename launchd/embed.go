// Package launchd holds the agent that `minectl service install` fills in on macOS.
package launchd

import _ "embed"

// Agent is minectl.mined.plist. It is valid as it stands for a mined in /usr/local/bin.
//
//go:embed minectl.mined.plist
var Agent string
