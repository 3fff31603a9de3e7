package storage

import "context"

// VerifyIndex is [Store.VerifyIndex] for the holder of the lock. It first brings the index up to date.
func (w *Writer) VerifyIndex(ctx context.Context) error {
	if err := w.CatchUp(ctx); err != nil {
		return err
	}
	w.indexing.Lock()
	defer w.indexing.Unlock()
	// Closing stops the merger, whose half-written segments would look damaged. Opening checks every segment.
	_ = w.closeIndex()
	_, err := w.indexBatch(ctx, 0)
	return err
}
