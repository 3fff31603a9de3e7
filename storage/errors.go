package storage

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// explain adds the next step to the SQLite errors that a person can act on.
func explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch failure.Code() & 0xff {
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		return fmt.Errorf("%w: the disk may be full; nothing is lost, so free some space and try again", err)
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return fmt.Errorf("%w: move %s aside, then run `minectl restore BACKUP` or `minectl scan`", err, databaseName)
	case codes.SQLITE_BUSY:
		return fmt.Errorf("%w: another minectl is writing; try again", err)
	default:
		return err
	}
}
