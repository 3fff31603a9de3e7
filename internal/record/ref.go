package record

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

// Ref names an event, the same after a rebuild and on every machine.
type Ref string

const (
	refPrefix = "mine:"
	refDigits = 16
)

// NewRef hashes the agent, the record's own id and the block within that
// record. Where a record has no id, pass its time and raw content; never a path.
func NewRef(agent Agent, id string, block int) Ref {
	sum := sha256.Sum256([]byte(string(agent) + "\x00" + id + "\x00" + strconv.Itoa(block)))
	return RefOf(binary.BigEndian.Uint64(sum[:]))
}

// RefOf spells a ref's hash.
func RefOf(hash uint64) Ref {
	return Ref(fmt.Sprintf("%s%0*x", refPrefix, refDigits, hash))
}

// Hash returns the number that the ref spells, and whether the ref is well formed.
func (r Ref) Hash() (uint64, bool) {
	digits, found := strings.CutPrefix(string(r), refPrefix)
	if !found || len(digits) != refDigits {
		return 0, false
	}
	hash, err := strconv.ParseUint(digits, 16, 64)
	return hash, err == nil
}

// ParseRef reads a ref as a person pastes it, with or without its prefix.
func ParseRef(text string) (Ref, bool) {
	hash, ok := Ref(refPrefix + strings.TrimPrefix(strings.TrimSpace(text), refPrefix)).Hash()
	return RefOf(hash), ok
}
