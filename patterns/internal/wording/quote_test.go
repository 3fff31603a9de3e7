package wording

import (
	"strings"
	"testing"

	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/recur"
)

func TestHalfOfADescriptionIsNoOrder(t *testing.T) {
	const said = "read and write keys are renewed and present in the vault"
	last := len(words.Parse(said)) - 1
	quotes := readQuotes(lexicon.NewReader(), []recur.Quote{
		{Text: said, Words: words.Range(last, last+1)}, {Text: "look in the vault", Words: words.Range(3, 4)},
	}, 0)
	if got := quotes[0].piece.Text; !strings.Contains(got, "are renewed") {
		t.Errorf("the piece is %q", got)
	}
}
