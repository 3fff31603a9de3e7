package emit

import (
	"testing"
	"time"
)

func TestParseTime(t *testing.T) {
	want := time.Date(2026, 3, 4, 10, 5, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-03-04T10:05:00Z", "2026-03-04t10:05:00z", "2026-03-04 10:05:00", "2026-03-04T12:05:00+02", "2026/3/4 10:05", "20260304T100500Z",
		"2026-03-04 11:05:00 +0100", "Wed, 04 Mar 2026 10:05:00 GMT", "Wed Mar 04 2026 11:05:00 GMT+0100 (Central European Time)",
		"March 4, 2026 10:05 AM", "1772618700", "1772618700.0", "1772618700000", "1772618700000000", "1.7726187e12",
	} {
		if got, ok := ParseTime(text); !ok || !got.Equal(want) {
			t.Errorf("ParseTime(%q) = %v, %t", text, got, ok)
		}
	}
	for _, text := range []string{"", "03/04/2026", "yesterday", "0", "-5", "NaN", "1e300", "46085.42", "2026-03-04 10:05 CST", "9999-01-01"} {
		if got, ok := ParseTime(text); ok {
			t.Errorf("ParseTime(%q) = %v, want a refusal", text, got)
		}
	}
}
