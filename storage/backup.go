package storage

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
)

// Backup writes a consistent copy of the database to a new file. The index is left out; restoring rebuilds it.
func (s *Store) Backup(ctx context.Context, path string) (err error) {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("back up to %s: %w", path, os.ErrExist)
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".minectl-backup-*")
	if err != nil {
		return fmt.Errorf("back up: %w", err)
	}
	defer os.Remove(partial.Name())
	defer func() { err = errors.Join(err, partial.Close()) }()
	// Its own connection, since the shared readers are barred from writing any file.
	db, err := connect(filepath.Join(s.dir, databaseName))
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, `VACUUM INTO ?`, partial.Name()); err != nil {
		return fmt.Errorf("back up: %w", explain(err))
	}
	if err := partial.Sync(); err != nil {
		return fmt.Errorf("back up: %w", err)
	}
	return os.Rename(partial.Name(), path)
}

// Restore replaces everything in the store by a backup, in one transaction. A
// file that is no backup, is damaged or comes from a newer version changes nothing.
// Afterwards, positions read earlier from [Store.Positions] are void.
func (w *Writer) Restore(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	source := fileURL(path, url.Values{"mode": {"ro"}, "immutable": {"1"}})
	if err := checkBackup(ctx, path, source); err != nil {
		return fmt.Errorf("restore %s: %w", path, err)
	}
	// The backup may share this store's epoch, so no index may outlive the copy.
	w.indexing.Lock()
	_ = w.closeIndex() // it is about to be removed
	if err = os.RemoveAll(w.store.indexDir()); err == nil {
		err = w.store.copyFrom(ctx, source)
	}
	if err == nil {
		err = w.store.applyMigrations(ctx)
	}
	w.indexing.Unlock()
	if err != nil {
		return fmt.Errorf("restore %s: %w", path, explain(err))
	}
	return w.CatchUp(ctx)
}

func checkBackup(ctx context.Context, path, source string) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return err
	}
	defer db.Close()
	found, err := version(ctx, db)
	if errors.Is(err, ErrNewer) {
		return err
	}
	if err == nil && found > 0 {
		_, err = one[string](ctx, db, `SELECT value FROM state WHERE key = 'index.epoch'`)
	}
	if err != nil || found == 0 {
		return errors.New("this is not a whole minectl backup")
	}
	return verify(ctx, db)
}

func (s *Store) copyFrom(ctx context.Context, source string) error {
	conn, err := s.write.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driverConn any) error {
		restorer, ok := driverConn.(interface {
			NewRestore(source string) (*sqlite.Backup, error)
		})
		if !ok {
			return errors.New("the SQLite driver cannot restore")
		}
		transfer, err := restorer.NewRestore(source)
		if err != nil {
			return err
		}
		_, err = transfer.Step(-1)
		return errors.Join(err, transfer.Finish())
	})
}
