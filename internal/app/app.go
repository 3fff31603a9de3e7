// Package app holds what every use case needs: the paths, the configuration, the store and the clock.
package app

import (
	"context"
	"log/slog"
	"time"

	"minectl/internal/config"
	"minectl/storage"
)

// App is one process's view of a minectl home.
type App struct {
	Paths  config.Paths
	Config config.Config
	Store  *storage.Store
	Now    func() time.Time
	Log    *slog.Logger // silent until a front end sets it
}

// Open reads the configuration and opens the store, creating it if need be.
func Open(ctx context.Context, paths config.Paths) (*App, error) {
	cfg, err := config.Load(paths)
	if err != nil {
		return nil, err
	}
	store, err := storage.Open(ctx, paths.Store)
	if err != nil {
		return nil, err
	}
	return &App{Paths: paths, Config: cfg, Store: store, Now: time.Now, Log: slog.New(slog.DiscardHandler)}, nil
}

// Close closes the store.
func (a *App) Close() error { return a.Store.Close() }
