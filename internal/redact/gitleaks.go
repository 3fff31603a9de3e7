package redact

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// Only the rule file is taken from gitleaks. Its detector compiles every rule
// up front and runs each over the whole text, which a first scan cannot afford.
var gitleaks = sync.OnceValue(func() *ruleSet {
	var set ruleSet
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &set); err != nil {
		panic("redact: the embedded gitleaks rules do not parse: " + err.Error())
	}
	set.index()
	return &set
})

type ruleSet struct {
	Rules     []*rule
	Allowlist *allowlist

	keywords cues[*rule]
}

type rule struct {
	Regex       string
	Path        string
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []*allowlist

	pattern func() *regexp.Regexp
}

type allowlist struct {
	Condition   string
	Paths       []string
	RegexTarget string
	Regexes     []string
	Stopwords   []string

	once     sync.Once
	patterns []*regexp.Regexp
}

func (s *ruleSet) index() {
	for _, r := range s.Rules {
		if r.Path != "" {
			continue // meant for one kind of file
		}
		r.pattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(forProse(r.Regex)) })
		for _, word := range r.Keywords {
			s.keywords.add(strings.ToLower(word), r)
		}
	}
}

// forProse adapts a rule that was written for source files.
func forProse(expression string) string {
	const (
		// The start of a variable's name never decides a match, and costs the most.
		namePrefix = `[\w.-]{0,50}?`
		// In a sentence a token also ends at punctuation, or at a script that has no spaces.
		endInCode   = `(?:[\x60'"\s;]|\\[nr]|$)`
		endOfValue  = `(?:[\x60'"\s;&]|[^\x00-\x7f]|\\[nr"]|$)`
		endOfSecret = `(?:\W|$)`
	)
	if strings.Contains(expression, namePrefix) {
		return strings.NewReplacer(namePrefix, "", endInCode, endOfValue).Replace(expression)
	}
	return strings.ReplaceAll(expression, endInCode, endOfSecret)
}

func (s *ruleSet) match(text string) []span {
	var found []span
	for _, r := range s.triggered(strings.ToLower(text)) {
		for _, groups := range r.pattern().FindAllStringSubmatchIndex(text, -1) {
			at := r.secretIn(groups)
			secret, start := text[at.start:at.end], groups[0]
			for start > 0 && classOf(text[start-1]) != 0 {
				start--
			}
			allows := func(a *allowlist) bool { return a.allows(secret, text[start:groups[1]], text) }
			if entropy(secret) > r.Entropy && !allows(s.Allowlist) && !slices.ContainsFunc(r.Allowlists, allows) {
				found = append(found, at)
			}
		}
	}
	return found
}

func (s *ruleSet) triggered(lower string) []*rule {
	var rules []*rule
	for _, r := range s.keywords.in(lower) {
		if !slices.Contains(rules, r) {
			rules = append(rules, r)
		}
	}
	return rules
}

// secretIn picks the group that the rule names, or else the first that matched, or else the whole match.
func (r *rule) secretIn(groups []int) span {
	for i := 2 * max(1, r.SecretGroup); i < len(groups); i += 2 {
		if groups[i] < groups[i+1] {
			return span{groups[i], groups[i+1]}
		}
	}
	return span{groups[0], groups[1]}
}

func (a *allowlist) allows(secret, match, line string) bool {
	if strings.EqualFold(a.Condition, "and") && len(a.Paths) > 0 {
		return false
	}
	a.once.Do(func() {
		for _, expression := range a.Regexes {
			a.patterns = append(a.patterns, regexp.MustCompile(expression))
		}
	})
	target := secret
	switch a.RegexTarget {
	case "match":
		target = match
	case "line":
		target = line
	}
	lower := strings.ToLower(secret)
	return slices.ContainsFunc(a.patterns, func(p *regexp.Regexp) bool { return p.MatchString(target) }) ||
		slices.ContainsFunc(a.Stopwords, func(word string) bool { return strings.Contains(lower, word) })
}

// entropy is Shannon's, in bits a byte.
func entropy(text string) float64 {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			share := float64(n) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
