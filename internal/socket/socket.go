// Package socket lets a command ask the process that holds the store's write
// lock, over a unix socket in the store that only its owner can open.
//
// A connection carries one request and then lines of JSON: progress or
// heartbeats while the work goes on, and last the answer. A caller gives up on
// silence, and a server stops working when its caller hangs up.
package socket

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

const (
	fileName = "minectl.sock"
	// protocol changes when an existing operation's request or answer changes its meaning.
	protocol   = 1
	maxRequest = 4 << 20
	heartbeat  = time.Second
	patience   = 10 * time.Second
	// maxAddress is what sun_path holds on macOS, the shortest, without its NUL.
	maxAddress = 103
)

// The ways in which a call goes unanswered.
var (
	// ErrNoServer means that nothing listens, or that the server went away before it answered.
	ErrNoServer = errors.New("nothing answers on the socket")
	// ErrSilent means that a process listens but does not respond, as when it is suspended.
	ErrSilent = errors.New("the process on the socket does not respond")
)

// Op names an operation, and ties it to the types of its request and answer.
type Op[Request, Answer any] string

type request struct {
	Protocol int             `json:"protocol"`
	Version  string          `json:"version,omitempty"`
	Op       string          `json:"op"`
	Body     json.RawMessage `json:"body"`
}

// A reply with no field set is a heartbeat.
type reply struct {
	Progress json.RawMessage `json:"progress,omitempty"`
	Answer   json.RawMessage `json:"answer,omitempty"`
	Error    string          `json:"error,omitempty"`
}

// Path is where a store's socket is.
func Path(store string) string {
	return filepath.Join(store, fileName)
}

// withAddress calls use with a name for the socket that fits a socket address.
// However long the store's path, the socket stays inside it, under its permissions.
func withAddress(store string, use func(address string) error) error {
	if path := Path(store); len(path) <= maxAddress {
		return use(path)
	}
	dir, err := os.Open(store)
	if err != nil {
		return err
	}
	defer dir.Close()
	byDescriptor := "/proc/self/fd/" + strconv.Itoa(int(dir.Fd()))
	if _, err := os.Stat(byDescriptor); err == nil {
		return use(Path(byDescriptor))
	}
	return withLink(store, use)
}

func withLink(store string, use func(address string) error) error {
	// TMPDIR is itself long on macOS.
	dir, err := os.MkdirTemp("/tmp", "minectl")
	if err != nil {
		return fmt.Errorf("shorten the socket's path: %w", err)
	}
	defer os.RemoveAll(dir)
	link := filepath.Join(dir, "store")
	if err := os.Symlink(store, link); err != nil {
		return fmt.Errorf("shorten the socket's path: %w", err)
	}
	return use(Path(link))
}
