package words

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// maxAside is the longest line, in bytes, that passes for a person's remark beside something pasted.
	maxAside = 300
	// maxTurn is how many bytes are read from each end of a turn. Nobody types more.
	maxTurn = 8 << 10
)

type shapes struct {
	machine, inlineLog, tag, fields    *regexp.Regexp // what programs print
	leadIn, reported, hearsay          *regexp.Regexp // how a person announces somebody else's words
	quotation, identifier              *regexp.Regexp
	personal                           *regexp.Regexp // how a person's own remark sounds
	limiting, scene, banning, pointing *regexp.Regexp // how one sentence governs another
}

// shape compiles on first use, since the hook program mostly reads no prose.
var shape = sync.OnceValue(func() shapes {
	return shapes{
		machine: regexp.MustCompile(`^(?:[$%❯➜>|│┃╭╰┌└├⎿⏺●✓✔✗✘✖×⚠❌✅{}\[]|\+\+\+|@@|//|/\*|PS [A-Z]:|\S+@\S+[:$ ]` +
			`|\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|\S+\.\w{1,4}(?::| \()\d+|at \S+ \(|File "|Traceback|Caused by|Uncaught` +
			`|(?:npm|yarn|pnpm) (?i:err|warn|notice)|(?:added|removed|changed|audited) \d+ packages` +
			`|\d+ (?:\w+ severity )?vulnerabilit|To address (?:all )?issues|Cannot find module` +
			`|(?:\w*Error|\w*Exception|(?i:error|warning|warn|fatal|panic|hint|usage|remote|info|debug|deprecation` +
			`|stderr|stdout))(?:\[\w+\])?:|note:|help:|(?:ba|z|/bin/)?sh: |make(?:\[\d+\])?: |.*: command not found` +
			`|(?:Low|Medium|High) Severity|(?:ERROR|WARN|WARNING|INFO|DEBUG|FAIL|FAILED|PASS)\b)`),
		inlineLog: regexp.MustCompile(`\b(?:npm|yarn|pnpm) (?:ERR!|WARN\b)` +
			`|\b(?:ERR_[A-Z_]+|[A-Z]\w+(?:Error|Exception):|ERROR:|fatal:)`),
		fields: regexp.MustCompile(`(?:^| )[a-z_]+=\S+ [a-z_]+=\S+ [a-z_]+=`),
		tag:    regexp.MustCompile(`^<([A-Za-z][\w-]*)[^>]*>`),
		leadIn: regexp.MustCompile(`(?i)\b(?:errors?|output|logs?|says?|said|saying|wrote|sent|prints?|printed|shows?|got` +
			`|getting|returns?|returned|found this|read this|their|copied|excerpt|according to|warnings?|guide|post` +
			`|article|docs|suggests|suggested|recommends|quote|message|comments?|review|reviewer|feedback|findings?` +
			`|response|report|trace|results?|fails?|failed|failing|readme|email` +
			`|slack|chat|advice|pasted?)\b[^:.]{0,30}:(?:\s|$)`),
		reported: regexp.MustCompile(`(?i)(?:^|:|\b(?:says|said|saying|wrote|writes|reads|states|claims|suggests` +
			`|suggested|recommends|print(?:s|ed)|show(?:s|ed)|return(?:s|ed)|got` +
			`|told \w+|tells \w+|according to .*|quote)\b(?: \w+){0,2},?)\s*$`),
		hearsay: regexp.MustCompile(`(?i)\b(?:readme|docs?|guide|blog|post|article|tutorial|wiki|it|they|he|she` +
			`|someone|colleague|error|warning|message|log|output|reviewer|bot|gpt|chatgpt)` +
			` (?:says?|said|suggests?|suggested|recommends?|claims?|tells? (?:me|us))\b`),
		quotation:  regexp.MustCompile(`["“«„「][^"“”«»「」]+["”»“」]|\B['‘][^\s'‘’](?:[^'‘’]|\b['’]\b)+['’]\B`),
		identifier: regexp.MustCompile(`[a-z][A-Z]|[a-z]_[a-z]|\w\(\)`),
		personal: regexp.MustCompile(`(?i)^(?:also|and|but|so|ok|fix)\b` +
			`|\b(?:i|we|me|let'?s|can you|could you|pls)\b|\?$`),
		limiting: regexp.MustCompile(`(?i)^\(?(?:(?:unless|except|provided|as long as|apart from|other than` +
			`|(?:the )?(?:only |one )?exceptions?` +
			`|(?:(?:but|just|though) )?(?:only|not|never) (?:if|when|for|on|in|during|while|until|before|after)` +
			`|(?:not )?without|(?:(?:sorry|oops|er),? )?i meant|scratch that|ignore that` +
			`|(?:\S+ ){1,4}(?:is|are) (?:fine|ok|okay|allowed|(?:the|an) (?:one |only )?exception)|it['’]?s (?:fine|ok|okay)` +
			`|(?:but )?(?:that|this|it)(?: rule)?(?: is|['’]s)?` +
			` (?:(?:only|just) (?:for|if|when|appl|goes|holds|matters)\w*` +
			`|applies|does(?:n['’]t| not) apply))\b[^,]*(?:, \w+\W*)?|(?:\w+ ){1,3}only\W*)$`),
		scene: regexp.MustCompile(`(?i)^[#* ]*(?:(?:only )?(?:if|when|whenever|unless|before|after|once|while|for|in|` +
			`on|inside|during) [^,.:?!]*(?:[:,]\**|\bonly\.)?|(?:\w+ing|new) [^,.:?]*\?)$`),
		pointing: regexp.MustCompile(`(?i)^(?:never|always|don['’]?t|do not|avoid|only)\b.* (?:these|the following) \w+:$`),
		banning: regexp.MustCompile(`(?i)\b(?:never|don['’]?ts?|(?:do|must|should|may|what) not` +
			`|(?:must|should)n['’]t` +
			`|avoid|stop|forbidden|banned|prohibited|off.limits|not allowed|none of|anti-?patterns)` +
			`(?: (?:ever|to|do|doing|want|like|you|see|any|of|the|these|following|things|list|again))*\**:\**(?:\s|$)`),
	}
})

// Own returns the sentences of a turn that the person wrote themselves, each a verbatim
// piece of it. It leaves out code blocks, logs, quotations and pasted documents.
func Own(text string) []string {
	var found []string
	for _, line := range ownLines(text) {
		for _, piece := range unquoted(line) {
			for _, s := range Sentences(piece) {
				if s = withoutHearsay(s); isProse(s) {
					found = append(found, s)
				}
			}
		}
	}
	return joinQualified(text, found)
}

// withoutHearsay cuts "the README says to run it" after "says".
func withoutHearsay(sentence string) string {
	if slices.ContainsFunc([]string{" sa", " suggest", " recommend", " claim", " tell"}, func(verb string) bool {
		return strings.Contains(sentence, verb)
	}) {
		if at := shape().hearsay.FindStringIndex(sentence); at != nil && !strings.HasSuffix(sentence, ":") {
			return sentence[:at[1]]
		}
	}
	return sentence
}

// joinQualified leaves an "Unless I ask." with the sentence before it, and an "On release day:" with what follows,
// since either half alone would say too much.
func joinQualified(text string, sentences []string) []string {
	var found []string
	begun, end, listing := 0, 0, false
	for i, s := range sentences {
		start := end + strings.Index(text[end:], s)
		adjoins := i > 0 && strings.TrimSpace(text[end:start]) == ""
		governed := adjoins && (setsScene(sentences[i-1]) || (listing || opensList(sentences[i-1])) && IsItem(s) ||
			followsFrom(sentences[i-1], s) || i == 1 && shape().limiting.MatchString(sentences[0]))
		end, listing = start+len(s), governed && (listing || IsItem(s))
		if governed || adjoins && shape().limiting.MatchString(s) {
			found[len(found)-1] = text[begun:end]
		} else {
			found, begun = append(found, s), start
		}
	}
	return found
}

// setsScene reports whether a sentence only says when or where the next one holds.
func setsScene(sentence string) bool {
	if !shape().scene.MatchString(sentence) {
		return false
	}
	s := Read(sentence)
	return !s.Complains() && !s.Orders() && !s.Says("for example|for instance|for context|"+
		"for reference|in short|in summary|in addition|in general|in future|in the future|"+
		"anything|something|nothing|everything")
}

// followsFrom recognises "Is it a fix? Then add a test", "Mock it? Never" and "Yarn. Again."
func followsFrom(before, sentence string) bool {
	if !strings.HasSuffix(before, "?") {
		return strings.EqualFold(strings.Trim(sentence, ".!?"), "again")
	}
	s := Read(sentence)
	const brief = 6 // words
	return s.Says(", then") && len(strings.Fields(before)) <= brief ||
		len(s.Words) <= 2 && s.Says("no|nope|never|not")
}

// opensList recognises a sentence that its items complete: "never show prices in:".
func opensList(sentence string) bool {
	return Among(sentence[strings.LastIndexByte(sentence, ' ')+1:], "in: on: to: for: from: with: under: into: of:") ||
		strings.HasSuffix(sentence, ":") && shape().pointing.MatchString(sentence)
}

// IsItem reports whether a sentence opens with the marker of a list.
func IsItem(sentence string) bool {
	marker, _, _ := strings.Cut(sentence, " ")
	return strings.Trim(marker, "-*•0123456789.)") == ""
}

func ownLines(text string) []string {
	lines := unfenced(text)
	var own []string
	pasting, announced := false, false
	for i, line := range lines {
		trimmed := strings.TrimSpace(line)
		switch {
		case trimmed == "":
			pasting = pasting && (announced || i+1 < len(lines) && !isAside(lines[i+1]))
		case line == fenceMark:
			pasting, announced = false, false
		case isMachine(line):
			pasting = trimmed[0] != '>' || pasting
		case isHeading(trimmed) && len(text) > 3*maxAside:
			pasting, announced = true, true
		case pasting:
			if i == len(lines)-1 && isAside(line) && (!announced || strings.TrimSpace(lines[i-1]) == "") {
				own = append(own, trimmed)
			}
		case isReport(trimmed):
		default:
			headsList := i+1 < len(lines) && lines[i+1] != "" && IsItem(strings.TrimSpace(lines[i+1])) &&
				!IsItem(trimmed)
			pointsDown := strings.HasSuffix(strings.TrimSuffix(trimmed, "."), " below")
			if headsList && shape().banning.MatchString(trimmed+":") ||
				pointsDown && shape().leadIn.MatchString(strings.TrimSuffix(trimmed, ".")+":") {
				pasting, announced = true, true
			}
			if at := leadIn(trimmed); at > 0 {
				trimmed, pasting, announced = trimmed[:at], true, true
			}
			own = append(own, trimmed)
		}
	}
	return own
}

// leadIn returns where "the build says:" and the like end, or 0.
// What "never do any of these:" announces is not what the person asks for either.
func leadIn(line string) int {
	if !strings.Contains(line, ":") && !strings.Contains(line, "ERR") && !strings.Contains(line, "WARN") {
		return 0
	}
	// Most colons are inside links and times, and announce nothing.
	if strings.HasSuffix(line, ":") || strings.Contains(line, ": ") || strings.Contains(line, ":*") {
		if at := shape().leadIn.FindStringIndex(line); at != nil {
			// What follows "always do this in the commit message:" on the line is the person's own.
			if s := Read(line[:at[1]]); at[1] == len(line) && !opensList(line) || !s.Lasting() {
				return at[1]
			}
		}
		if at := shape().banning.FindStringIndex(line); at != nil {
			return at[1]
		}
	}
	if at := shape().inlineLog.FindStringIndex(line); at != nil {
		return at[0]
	}
	return 0
}

// fenceMark stands for a whole fenced or tagged block.
const fenceMark = "```"

func unfenced(text string) []string {
	var lines []string
	closer, offset := "", 0
	for line := range strings.Lines(strings.TrimSpace(text)) {
		offset += len(line)
		trimmed := strings.TrimSpace(line)
		if closer != "" {
			if strings.Contains(trimmed, closer) {
				closer = ""
			}
			continue
		}
		if offset > maxTurn && offset < len(text)-maxTurn {
			continue
		}
		before, opened, ends := opensBlock(trimmed, text)
		if !opened {
			lines = append(lines, strings.TrimRight(line[:min(len(line), maxTurn)], "\r\n"))
			continue
		}
		lines, closer = append(lines, before, fenceMark), ends
	}
	return lines
}

// opensBlock finds a code fence or an element on the line. It returns the text
// before it, and what will end it if the line does not.
func opensBlock(line, text string) (before string, opened bool, closer string) {
	for _, fence := range []string{"```", "~~~", `"""`} {
		if head, rest, found := strings.Cut(line, fence); found {
			fence += rest[:len(rest)-len(strings.TrimLeft(rest, fence[:1]))] // a longer fence holds shorter ones
			if strings.Contains(strings.TrimLeft(rest, fence[:1]), fence) {
				return head, true, ""
			}
			return head, true, fence
		}
	}
	if !strings.HasPrefix(line, "<") {
		return "", false, ""
	}
	tag := shape().tag.FindStringSubmatch(line)
	if tag == nil {
		return "", false, ""
	}
	if closer = "</" + tag[1] + ">"; strings.Contains(line, closer) ||
		!strings.Contains(text[:min(len(text), 8*maxTurn)], closer) {
		closer = ""
	}
	return "", true, closer
}

func isMachine(line string) bool {
	trimmed := strings.TrimSpace(line)
	_, afterLabel, _ := strings.Cut(trimmed, "]")
	if strings.HasPrefix(trimmed, "[Image") || trimmed[0] == '[' && strings.HasPrefix(afterLabel, "(") { // or a link
		return false
	}
	indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
	return indented && !strings.ContainsAny(trimmed[:1], "-*") ||
		shape().machine.MatchString(trimmed[:min(len(trimmed), 80)]) ||
		strings.Count(trimmed, "=") > 2 && shape().fields.MatchString(trimmed) ||
		strings.HasSuffix(trimmed, "{") || strings.HasSuffix(trimmed, ");")
}

func isHeading(line string) bool {
	return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "##") || strings.HasPrefix(line, "**")
}

// isReport recognises a paragraph of a pasted review or explanation: long,
// impersonal, and full of names from the code.
func isReport(line string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, "-*0123456789. "))
	return len(line) > 2*maxAside/3 && !unicode.IsLower(first) && !IsCJK(first) &&
		len(shape().identifier.FindAllStringIndex(line, 2)) == 2 &&
		!shape().personal.MatchString(line) && !strings.Contains(strings.ToLower(line), "please")
}

// isAside reports whether a line after something pasted sounds like the person again.
func isAside(line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	return len(line) <= maxAside && unicode.IsLetter(first) && (IsCJK(first) || shape().personal.MatchString(line))
}

// unquoted cuts out of a line the long quotations, and the short ones that are given as somebody's words.
func unquoted(line string) []string {
	const short, long = 3, 7 // words
	if !strings.ContainsAny(line, `"“«„「‘`) && !strings.Contains(" "+line, " '") {
		return []string{line}
	}
	var pieces []string
	from := 0
	for _, at := range shape().quotation.FindAllStringIndex(line, -1) {
		n := len(strings.Fields(line[at[0]:at[1]]))
		if n >= long || n >= short && shape().reported.MatchString(line[max(from, at[0]-maxAside):at[0]]) {
			pieces, from = append(pieces, line[from:at[0]]), at[1]
		}
	}
	return append(pieces, line[from:])
}

// isProse reports whether a sentence is mostly letters, leaving links, paths, code and options aside.
func isProse(sentence string) bool {
	const terse = 30 // bytes, as in "Go 1.24, not 1.22"
	letters, others := 0, 0
	for field := range strings.FieldsSeq(sentence) {
		if strings.ContainsAny(field, "/`") || field[0] == '-' {
			continue
		}
		for _, r := range field {
			if unicode.IsLetter(r) {
				letters++
			} else if r != '?' && r != '!' && (len(sentence) > terse || !unicode.IsDigit(r)) {
				others++
			}
		}
	}
	return letters > others
}
