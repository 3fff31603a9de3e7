package trace

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

// Question is something that the agent asked, and what the person answered.
type Question struct {
	Text     string
	Options  []string // each a label, with its description after a colon
	Answer   string   // an option's label, or the person's own words
	Evidence []record.Evidence
}

const maxAnswer = 160

// Questions returns the answered questions of a session: those put through the
// agent's tool for asking, and those that ended a reply and got a short answer.
func (t Trace) Questions() []Question {
	var found []Question
	for i, move := range t.Moves {
		next := &record.Event{} // nothing follows the last move
		if i+1 < len(t.Moves) {
			next = t.Moves[i+1].Event
		}
		switch {
		case move.Does(record.ActionAsk) && move.Outcome() == record.OutcomeOK:
			found = append(found, offered(move, next)...)
		case move.Kind == record.KindReply && next.Kind == record.KindPrompt:
			if q, ok := closing(move.Event, next); ok {
				found = append(found, q)
			}
		}
	}
	return found
}

func offered(ask Move, next *record.Event) []Question {
	var asked []Question
	for line := range strings.Lines(ask.Text) {
		line = strings.Clone(strings.TrimSpace(line))
		if option, ok := strings.CutPrefix(line, "- "); ok && len(asked) > 0 {
			asked[len(asked)-1].Options = append(asked[len(asked)-1].Options, option)
		} else if line != "" {
			asked = append(asked, Question{Text: line})
		}
	}
	var answered []Question
	for i, q := range asked {
		q.Evidence = []record.Evidence{Cite(ask.Event, q.Text)}
		said := answerTo(asked, i, ask.Output())
		if q.Answer = picked(q.Options, said); q.Answer == "" && next.Kind == record.KindAnswer &&
			len(next.Text) <= maxAnswer && (len(asked) == 1 || strings.Contains(said, next.Text)) {
			q.Answer, q.Evidence = plain.Line(strings.Clone(next.Text)), append(q.Evidence, Cite(next, next.Text))
		}
		for j, option := range q.Options {
			q.Options[j] = label(option)
		}
		if q.Answer != "" {
			answered = append(answered, q)
		}
	}
	return answered
}

// answerTo cuts from a result the part about one question. It has the form "question"="answer".
func answerTo(asked []Question, i int, result string) string {
	if _, after, ok := strings.Cut(result, asked[i].Text); ok {
		result = after
	}
	if i+1 < len(asked) {
		result, _, _ = strings.Cut(result, asked[i+1].Text)
	}
	return result
}

// picked returns the answer that the result quotes, when it is the label of an option: "Label" of "Label: description".
func picked(options []string, result string) string {
	_, answer, _ := strings.Cut(result, `="`)
	answer, _, _ = strings.Cut(answer, `"`)
	if slices.ContainsFunc(options, func(option string) bool {
		return option == answer || strings.HasPrefix(option, answer+": ")
	}) {
		return label(strings.Clone(answer))
	}
	return ""
}

// label takes off an option what only served to offer it: its letter and the recommendation.
func label(option string) string {
	if len(option) > 3 && option[0] >= 'A' && option[0] <= 'E' && strings.ContainsRune(":.)", rune(option[1])) {
		option = option[2:]
	}
	return plain.Line(strings.NewReplacer(" (Recommended)", "", " (recommended)", "").Replace(option))
}

func closing(reply, answer *record.Event) (Question, bool) {
	text := strings.TrimSpace(reply.Text)
	if !strings.HasSuffix(text, "?") && !strings.HasSuffix(text, "？") || len(answer.Text) > maxAnswer ||
		strings.Contains(answer.Text, "?") {
		return Question{}, false
	}
	sentences := words.Sentences(text[strings.LastIndexByte(text, '\n')+1:])
	if len(sentences) == 0 {
		return Question{}, false
	}
	asked := Cite(reply, sentences[len(sentences)-1])
	said := Cite(answer, answer.Text)
	return Question{Text: asked.Quote, Answer: plain.Line(said.Quote), Evidence: []record.Evidence{asked, said}}, true
}

// Procedural reports whether a question asks for leave or for the next task. Its answer
// holds for that moment only, and writing it down would take a choice from the person.
func (q Question) Procedural() bool {
	for _, w := range words.Parse(q.Text + " " + q.Answer) {
		if w.Is("proceed continue next ready now else approve confirm commit push merge delete remove force skip " +
			"verify bypass overwrite discard deploy publish message discuss this these those look looks") {
			return true
		}
	}
	return strings.Contains(q.Text, "me to ") || strings.Contains(q.Text, "like to do")
}
