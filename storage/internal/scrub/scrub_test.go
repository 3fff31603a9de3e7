package scrub

import "testing"

func TestEverySpellingIsReplaced(t *testing.T) {
	marks := Marks(`Zoë says "a<b"`)
	for _, spelling := range []string{
		`zoë SAYS "a<b"`,
		`Zoë says \"a<b\"`,
		`Zoë says \"a\u003cb\"`,
		`Zo\u00EB says \"a<b\"`,
		`Zoë says \\\"a<b\\\"`,
	} {
		if got := marks.String(spelling + ", " + spelling); got != Replacement+", "+Replacement {
			t.Errorf("%s gave %s", spelling, got)
		}
	}
	for _, other := range []string{"", `Zoë says "a<c"`} {
		if got := marks.String(other); got != other {
			t.Errorf("%q became %q", other, got)
		}
	}
}
