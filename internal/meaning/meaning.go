// Package meaning keeps vectors of the person's turns and graduated notes, and
// ranks search results with them. Without a sentence model, it does nothing.
package meaning

import (
	"context"
	"errors"
	"fmt"
	"math"

	"minectl/internal/app"
	"minectl/internal/embed"
	"minectl/internal/record"
)

// batchTurns is about a second of work, which is the most that an interrupt loses.
const batchTurns = 32

// index is a model, and the store's vectors from it.
type index struct {
	app   *app.App
	model *embed.Model
	key   string
}

// withIndex runs use only if there is a model.
func withIndex(a *app.App, use func(index) error) error {
	dir, err := embed.Find(a.Paths.Models, a.Config.Embeddings.Model)
	if errors.Is(err, embed.ErrNoModel) {
		return nil
	}
	if err != nil {
		return err
	}
	model, err := embed.Open(dir)
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return errors.Join(use(index{a, model, model.ID + "/" + embed.PackVersion}), model.Close())
}

// pack is the vectors of a text's passages, one after another.
func (x index) pack(text string) []byte {
	var packed []byte
	for _, passage := range embed.Passages(text) {
		packed = embed.Pack(packed, x.model.Embed(passage))
	}
	return packed
}

// CatchUp embeds the notes and turns that have no vectors yet, newest first, on one core.
// It may be stopped at any time. Progress, if not nil, counts turns.
func CatchUp(ctx context.Context, a *app.App, progress func(done, total int)) error {
	return withIndex(a, func(x index) error {
		if _, err := x.notes(ctx, "", math.MaxInt); err != nil {
			return err
		}
		turns, err := a.Store.TurnsToEmbed(ctx, x.key)
		if err != nil {
			return err
		}
		batch := map[record.Ref][]byte{}
		for i, turn := range turns {
			if err := ctx.Err(); err != nil {
				return err
			}
			if batch[turn.Ref] = x.pack(turn.Text); len(batch) < batchTurns && i < len(turns)-1 {
				continue
			}
			if err := a.Store.SaveVectors(ctx, x.key, batch); err != nil {
				return err
			}
			clear(batch)
			if progress != nil {
				progress(i+1, len(turns))
			}
		}
		return nil
	})
}
