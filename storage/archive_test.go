package storage

import (
	"strings"
	"testing"

	"minectl/internal/record"
)

func TestFramesPackedEarlyStillLoseWhatWasForgotten(t *testing.T) {
	store, writer := openWriter(t)
	ok(writer.Forget(t.Context(), record.Forgetting{Text: "hunter2"}))(t)
	batch := batchOf("/shop", "a", monday, "log in with hunter2 please")
	Pack(batch.Frames)
	ok(writer.Commit(t.Context(), batch))(t)
	if data, _ := archived(t, store); strings.Contains(data, "hunter2") || !strings.Contains(data, "log in with") {
		t.Errorf("the archive holds %q", data)
	}
}
