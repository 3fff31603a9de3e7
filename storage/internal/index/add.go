package index

import (
	"fmt"
	"strconv"
	"time"

	"github.com/blevesearch/bleve/v2/document"
	api "github.com/blevesearch/bleve_index_api"

	"minectl/internal/record"
)

// Entry is an event as the index sees it. Its text goes in a field named for its role.
type Entry struct {
	ID      int64
	Project int64
	Session int64
	Agent   record.Agent
	Role    record.Role
	Time    time.Time
	Text    string
}

// Filters are terms in one field. Time is a day and a block of days, which is far smaller than a numeric field.
const (
	tagField     = "tag"
	daysPerBlock = 32
)

func projectTag(id int64) string         { return "p" + strconv.FormatInt(id, 10) }
func sessionTag(id int64) string         { return "s" + strconv.FormatInt(id, 10) }
func agentTag(agent record.Agent) string { return "a" + string(agent) }
func dayTag(day int64) string            { return "d" + strconv.FormatInt(day, 10) }
func blockTag(day int64) string          { return "b" + strconv.FormatInt(day/daysPerBlock, 10) }
func dayOf(t time.Time) int64            { return max(t.Unix(), 0) / (24 * 60 * 60) }

// Add indexes entries, which come in order of id, and returns once they are on disk.
func (x *Index) Add(entries []Entry) error {
	batch, last := x.bleve.NewBatch(), x.last
	for _, e := range entries {
		last = e.ID
		text := newField(string(e.Role), api.IndexField, len(e.Text)/16)
		x.tokenizer.Terms(e.Text, text.add)
		tags := newField(tagField, api.IndexField|api.SkipFreqNorm, 0)
		day := dayOf(e.Time)
		for _, tag := range []string{projectTag(e.Project), sessionTag(e.Session), agentTag(e.Agent), dayTag(day), blockTag(day)} {
			tags.add(tag)
		}
		if err := batch.IndexAdvanced(document.NewDocument(strconv.FormatInt(e.ID, 10)).AddField(text).AddField(tags)); err != nil {
			return fmt.Errorf("index event: %w", err)
		}
	}
	batch.SetInternal(markKey, []byte(x.markPrefix()+strconv.FormatInt(last, 10)))
	if err := x.bleve.Batch(batch); err != nil {
		return fmt.Errorf("write index: %w", err)
	}
	x.last = last
	return nil
}

// field hands bleve terms that are already counted, which spares it a token and a location for every word.
type field struct {
	*document.TextField
	terms  api.TokenFrequencies
	length int
}

func newField(name string, options api.FieldIndexingOptions, size int) *field {
	return &field{
		TextField: document.NewTextFieldWithIndexingOptions(name, nil, nil, options),
		terms:     make(api.TokenFrequencies, size),
	}
}

func (f *field) add(term string) {
	count := f.terms[term]
	if count == nil {
		count = &api.TokenFreq{}
		f.terms[term] = count
	}
	if !f.Options().SkipFreqNorm() {
		count.SetFrequency(count.Frequency() + 1)
	}
	f.length++
}

func (f *field) Analyze()                                       {}
func (f *field) AnalyzedLength() int                            { return f.length }
func (f *field) AnalyzedTokenFrequencies() api.TokenFrequencies { return f.terms }
