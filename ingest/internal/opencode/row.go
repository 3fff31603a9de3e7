package opencode

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"minectl/ingest/internal/source"
)

// Row is one message, as a one-line export of its session.
type Row struct {
	Number int
	Export []byte   // empty when the message is unreadable
	Faults []string // what was left out
}

// object returns stored JSON on one line with more string fields (name, value, …) in front, or nil if it is damaged.
func (r *Row) object(what string, data []byte, fields ...string) []byte {
	value := jsontext.Value(slices.Clone(source.TrimStart(data)))
	if value.Kind() != '{' || value.Compact(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) != nil {
		r.Faults = append(r.Faults, fmt.Sprintf("%s is not a JSON object of at most %d MiB", what, source.MaxLine>>20))
		return nil
	}
	object := []byte("{")
	for pair := range slices.Chunk(fields, 2) {
		object = append(gjson.AppendJSONString(append(gjson.AppendJSONString(object, pair[0]), ':'), pair[1]), ',')
	}
	if len(value) == len("{}") {
		object = bytes.TrimSuffix(object, []byte(","))
	}
	return append(object, value[1:]...)
}

// withParts joins a message of version 1 to its parts.
func (r *Row) withParts(info []byte, parts [][]byte) []byte {
	if info == nil {
		return nil
	}
	parts = slices.DeleteFunc(parts, func(part []byte) bool { return part == nil })
	return slices.Concat([]byte(`{"info":`), info, []byte(`,"parts":[`), bytes.Join(parts, []byte(",")), []byte("]}"))
}

func (r *Row) export(session, message []byte) {
	if session != nil && message != nil {
		r.Export = slices.Concat([]byte(`{"info":`), session, []byte(`,"messages":[`), message, []byte("]}"))
	}
}
