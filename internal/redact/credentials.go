package redact

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

// credential is a secret that gives itself away by its place, however dull it looks.
type credential struct {
	cues    []string       // a match starts at one of these
	pattern *regexp.Regexp // anchored at the cue; the group that matched is the secret
	accept  func(secret string) bool
}

func credentialRules() []credential {
	const (
		quoted = `\\?"([^"\\\s]{4,})\\?"|'([^'\s]{4,})'`
		bare   = `([^\s"'\x60\\;,&(){}\[\]<>]{4,})(?:[^(\[\w]|$)`
	)
	anything := func(string) bool { return true }
	rule := func(pattern string, accept func(string) bool, cues ...string) credential {
		return credential{cues, regexp.MustCompile(`^(?:` + pattern + `)`), accept}
	}
	passwords := []string{"assw", "ASSW", "assphrase", "ASSPHRASE"}
	const password = `(?i:ass(?:word|wd|phrase))`
	return []credential{
		rule(`://[^\s/:@"']*:([^\s/"']+)@`, anything, "://"),
		rule(password+`\\?["']?\s*(?::=|=>|[:=])\s*(?:`+quoted+`)`, anything, passwords...),
		rule(password+`(?:\s*[:=]\s*| is | )(?:`+quoted+`|`+bare+`)`, unlikeWord, passwords...),
		rule(`(?:ASSWORD|ASSWD|_PASS|_PWD)=`+bare, notPath, "ASSW", "_PASS", "_PWD"),
		rule(`(?:SECRET|TOKEN|_KEY)=(?:`+quoted+`|`+bare+`)`, unlikeWord, "SECRET=", "TOKEN=", "_KEY="),
		rule(`(?:Bearer|: Basic|: [Tt]oken) ([\w.~+/=-]{12,})`, unlikeWord, "Bearer ", ": Basic ", ": token ", ": Token "),
		rule(`(?:_token|[?&]token|api_?key|[?&]sig|Signature)=([\w.~+/%=-]{16,})`, unlikeWord, "_token=", "?token=", "&token=", "api_key=", "apikey=", "&sig=", "Signature="),
		rule(`(sk-(?:ant|proj|or|svcacct)-[\w-]{20,})`, anything, "sk-ant-", "sk-proj-", "sk-or-", "sk-svcacct-"),
		rule(`mysql\w* [^\n|;&]*?-p(?:`+quoted+`|`+bare+`)`, unlikeWord, "mysql"),
		rule(`sshpass -p ?(?:`+quoted+`|`+bare+`)`, anything, "sshpass"),
		rule(`curl [^\n|;&]*?(?:-u|--user)[ =]["']?[^\s:"']+:([^\s"']{3,})`, anything, "curl "),
	}
}

var credentialCues = sync.OnceValue(func() *cues[credential] {
	index := new(cues[credential])
	for _, rule := range credentialRules() {
		for _, cue := range rule.cues {
			index.add(cue, rule)
		}
	}
	return index
})

func credentials(text string) []span {
	const reach = 600
	var found []span
	for at, rule := range credentialCues().in(text) {
		groups := rule.pattern.FindStringSubmatchIndex(text[at:min(len(text), at+reach)])
		for i := 2; i < len(groups); i += 2 {
			if groups[i] < 0 {
				continue
			}
			if secret := text[at+groups[i] : at+groups[i+1]]; !placeholder(secret) && rule.accept(secret) {
				found = append(found, span{at + groups[i], at + groups[i+1]})
			}
		}
	}
	return found
}

func occurrences(text, cue string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			n := strings.Index(text[from:], cue)
			if n < 0 || !yield(from+n) {
				return
			}
			from += n + len(cue)
		}
	}
}

func placeholder(secret string) bool {
	return strings.ContainsAny(secret[:1], "$<{%[") || strings.Trim(secret, "*xX.") == ""
}

func notPath(secret string) bool { return secret[0] != '/' }

// unlikeWord tells a value from the prose or the identifier that may stand in its place.
func unlikeWord(secret string) bool {
	const shortest = 6
	return len(secret) >= shortest && notPath(secret) && strings.ContainsAny(strings.TrimRight(secret, "!"), "0123456789!@#^")
}

// privateKeys finds the bodies of PEM keys, also where output was cut and one of the two markers is missing.
func privateKeys(text string) []span {
	const shortestLine = 40
	var found []span
	for at := range occurrences(text, "PRIVATE KEY") {
		opening := strings.LastIndex(text[max(0, at-shortestLine):at], "-----")
		closing := strings.Index(text[at:min(len(text), at+shortestLine)], "-----")
		if opening < 0 || closing < 0 {
			continue
		}
		opening += max(0, at-shortestLine)
		body := span{opening, opening}
		if strings.HasPrefix(text[opening:], "-----BEGIN") {
			body.start = at + closing + len("-----")
			body.end = body.start + keyLength(text[body.start:])
		} else {
			for body.start > 0 && inKeyBody(text[body.start-1]) {
				body.start--
			}
		}
		if body.end-body.start >= shortestLine {
			found = append(found, body)
		}
	}
	return found
}

func keyLength(text string) int {
	const longestKey = 16 << 10
	if n := strings.Index(text[:min(len(text), longestKey)], "-----END"); n >= 0 {
		return n
	}
	n := 0
	for n < len(text) && inKeyBody(text[n]) {
		n++
	}
	return n
}

func inKeyBody(c byte) bool {
	return classOf(c)&(letter|digit) != 0 || strings.IndexByte("+/=\r\n\\", c) >= 0
}
