// Package systemd holds the user unit that `minectl service install` fills in on Linux.
package systemd

import _ "embed"

// Unit is minectl.service. It is valid as it stands for a mined in /usr/local/bin.
//
//go:embed minectl.service
var Unit string
