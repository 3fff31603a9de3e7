// Package index is the bleve index. It keeps no text and no positions, only
// which events hold which terms, so the caller confirms its candidates.
package index

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"
	bolterrors "go.etcd.io/bbolt/errors"

	"minectl/internal/fulltext"
)

// layout changes whenever terms or fields do, which makes every older index stale.
const layout = "1"

var (
	// ErrBusy means that another process has the index open for writing.
	ErrBusy = errors.New("the search index is in use")
	// ErrStale means that the index is missing, damaged or out of date.
	ErrStale = errors.New("the search index needs rebuilding")
)

// markKey holds "LAYOUT/EPOCH/LAST". It is written in each batch, so it is exactly as durable as the documents.
var markKey = []byte("mark")

// Index is an open index. Searches may run beside each other, but not beside Add.
type Index struct {
	bleve     bleve.Index
	dir       string
	epoch     string
	last      int64
	tokenizer fulltext.Tokenizer
}

// OpenToRead opens the index for searching without the write lock.
func OpenToRead(dir, epoch string) (*Index, error) {
	return open(dir, epoch, map[string]any{"read_only": true, "bolt_timeout": "100ms"})
}

// OpenToWrite opens the index, or starts an empty one in place of one that is stale.
func OpenToWrite(dir, epoch string) (*Index, error) {
	// Readers hold the index for one query each, so the wait is short.
	settings := map[string]any{"bolt_timeout": "20s"}
	removeDamagedSegments(dir)
	if x, err := open(dir, epoch, settings); !errors.Is(err, ErrStale) {
		return x, err
	}
	if err := os.RemoveAll(dir); err != nil {
		return nil, fmt.Errorf("remove stale index: %w", err)
	}
	mapping := bleve.NewIndexMapping()
	created, err := bleve.NewUsing(dir, mapping, scorch.Name, scorch.Name, settings)
	if err != nil {
		return nil, fmt.Errorf("create index: %w", err)
	}
	x := &Index{bleve: created, dir: dir, epoch: epoch}
	if err := x.Add(nil); err != nil {
		return nil, errors.Join(err, x.Close())
	}
	return x, nil
}

func open(dir, epoch string, settings map[string]any) (x *Index, err error) {
	defer asStale(&err)
	opened, err := bleve.OpenUsing(dir, settings)
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, ErrBusy
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrStale, err)
	}
	x = &Index{bleve: opened, dir: dir, epoch: epoch}
	mark, err := opened.GetInternal(markKey)
	if last, ours := strings.CutPrefix(string(mark), x.markPrefix()); ours && err == nil {
		if x.last, err = strconv.ParseInt(last, 10, 64); err == nil {
			return x, nil
		}
	}
	return nil, errors.Join(ErrStale, x.Close())
}

// asStale turns bleve's panic on a damaged segment into an error.
func asStale(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v", ErrStale, cause)
	}
}

// removeDamagedSegments spares bleve's background merger, which would crash the
// process on one. Without the segment, the index opens at an earlier mark or not at all.
func removeDamagedSegments(dir string) {
	for _, path := range damagedSegments(dir) {
		_ = os.Remove(path) // if it stays, opening reports what is wrong
	}
}

func damagedSegments(dir string) []string {
	store := filepath.Join(dir, "store")
	entries, _ := os.ReadDir(store) // a missing index has no damaged segments
	var damaged []string
	for _, entry := range entries {
		if path := filepath.Join(store, entry.Name()); filepath.Ext(path) == ".zap" && !checksumHolds(path) {
			damaged = append(damaged, path)
		}
	}
	return damaged
}

// checksumHolds compares a segment with the CRC that it ends in.
func checksumHolds(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return false
	}
	sum := crc32.NewIEEE()
	if _, err := io.CopyN(sum, file, info.Size()-crc32.Size); err != nil {
		return false
	}
	var stored uint32
	return binary.Read(file, binary.BigEndian, &stored) == nil && stored == sum.Sum32()
}

func (x *Index) markPrefix() string { return layout + "/" + x.epoch + "/" }

// Last is the id of the last event that the index holds.
func (x *Index) Last() int64 { return x.last }

// Serves reports whether the index is still on disk, and belongs to that epoch of the store.
func (x *Index) Serves(epoch string) bool {
	_, err := os.Stat(filepath.Join(x.dir, "store", "root.bolt"))
	return err == nil && x.epoch == epoch
}

// Intact reports whether every segment matches its checksum. It reads the whole index.
func (x *Index) Intact() bool { return len(damagedSegments(x.dir)) == 0 }

// Close closes the index.
func (x *Index) Close() error { return x.bleve.Close() }
