package index

import (
	"fmt"
	"strconv"
	"time"

	"github.com/blevesearch/bleve/v2/document"
	api "github.com/blevesearch/bleve_index_api"

	"minectl/internal/fulltext"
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

// Filters are terms in one field. Time is a day and a rough month, which is far smaller than a numeric field.
const (
	tagField     = "tag"
	daysPerMonth = 32
)

func projectTag(id int64) string         { return "p" + strconv.FormatInt(id, 10) }
func sessionTag(id int64) string         { return "s" + strconv.FormatInt(id, 10) }
func agentTag(agent record.Agent) string { return "a" + string(agent) }
func dayTag(day int64) string            { return "d" + strconv.FormatInt(day, 10) }
func monthTag(day int64) string          { return "m" + strconv.FormatInt(day/daysPerMonth, 10) }
func dayOf(t time.Time) int64            { return max(t.Unix(), 0) / (24 * 60 * 60) }

// BlockSize is how many consecutive ids share one document for their tool events.
// Those are most of the events and repeat each other's words, so this halves the
// index and the time to build it. Human and agent text is ranked event by event.
const BlockSize = 16

// blockPrefix starts the id of such a document.
const blockPrefix = "t"

// Add indexes entries and returns once they are on disk. They come in order of
// id, from the start of the block that the next new event falls in.
func (x *Index) Add(entries []Entry) error {
	documents := map[string]*fields{}
	last := x.last
	for _, e := range entries {
		last = max(last, e.ID)
		name := strconv.FormatInt(e.ID, 10)
		if e.Role == record.RoleTool {
			name = blockPrefix + strconv.FormatInt(e.ID/BlockSize, 10)
		} else if e.ID <= x.last {
			continue
		}
		if documents[name] == nil {
			documents[name] = newFields(e)
		}
		documents[name].add(e, &x.tokenizer)
	}
	batch := x.bleve.NewBatch()
	for name, d := range documents {
		if err := batch.IndexAdvanced(document.NewDocument(name).AddField(d.text).AddField(d.tags)); err != nil {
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

// fields are one document's.
type fields struct {
	text, tags   *field
	session, day int64 // of the entry tagged last
}

func newFields(e Entry) *fields {
	words := len(e.Text) / 12
	if e.Role == record.RoleTool {
		words = 200
	}
	return &fields{text: newField(string(e.Role), api.IndexField, words), tags: newField(tagField, api.IndexField|api.SkipFreqNorm, 0)}
}

func (d *fields) add(e Entry, tokenizer *fulltext.Tokenizer) {
	tokenizer.Terms(e.Text, d.text.add)
	if day := dayOf(e.Time); e.Session != d.session || day != d.day {
		d.session, d.day = e.Session, day
		for _, tag := range []string{projectTag(e.Project), sessionTag(e.Session), agentTag(e.Agent), dayTag(day), monthTag(day)} {
			d.tags.add(tag)
		}
	}
}

// field hands bleve terms that are already counted, which spares it a token and a location for every word.
type field struct {
	*document.TextField
	terms  api.TokenFrequencies
	spare  []api.TokenFreq // allocated together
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
		if len(f.spare) == 0 {
			f.spare = make([]api.TokenFreq, 8+len(f.terms)/4)
		}
		count, f.spare = &f.spare[0], f.spare[1:]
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
