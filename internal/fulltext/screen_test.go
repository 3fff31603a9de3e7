package fulltext

import (
	"strings"
	"testing"
)

func TestEveryWordBeginsWithItsStemsRoot(t *testing.T) {
	endings := strings.Fields(`s es ies ied y ly ing ingly ed edly eed e er ity ility bility ivity ality ation ational ization izer
		ator alism ency ancy ably ently ously fully lessly ogy fulness iveness icate icity ical alize ative ement`)
	for _, start := range strings.Fields("d l t ly dy ty sk sky id gent ug ear on sing no possi relat hop cr É y") {
		for _, first := range endings {
			for _, second := range append(endings, "") {
				if word := start + first + second; !strings.HasPrefix(fold(word), root(stem(word))) {
					t.Errorf("%s has the stem %s", word, stem(word))
				}
			}
		}
	}
}
