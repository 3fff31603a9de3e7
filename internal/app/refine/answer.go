package refine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

const (
	maxAnswerBytes = 8 << 20
	maxFindings    = 1000
)

// answer is what a model gives back. Nothing in it is trusted. The schema is made from these
// types, where omitempty marks what may be left out, and prompt.md explains each field.
type answer struct {
	Patterns  []finding `json:"patterns"`
	Decisions []finding `json:"decisions,omitempty"`
	SaidOnce  []finding `json:"said_once,omitempty"`
	Scripted  []string  `json:"scripted,omitempty"`
}

// finding is an entry of any of an answer's lists.
type finding struct {
	Key        string             `json:"key"`
	Kind       record.PatternKind `json:"kind"`
	Form       record.Form        `json:"form,omitempty"`
	Title      string             `json:"title"`
	Turns      []string           `json:"turns"`
	Said       string             `json:"said"`
	Worth      worth              `json:"worth"`
	Moment     foundMoment        `json:"moment"`
	Check      *foundCheck        `json:"check,omitempty"`
	Scope      record.Scope       `json:"scope,omitempty"`
	Paths      []string           `json:"paths,omitempty"`
	Reason     *foundPoint        `json:"reason,omitempty"`
	Tried      string             `json:"tried,omitempty"`
	Steps      []foundStep        `json:"steps,omitempty"`
	Skill      *foundSkill        `json:"skill,omitempty"`
	Decision   *foundDecision     `json:"decision,omitempty"`
	Pitfall    *foundPitfall      `json:"pitfall,omitempty"`
	Written    *foundPassage      `json:"written,omitempty"`
	Reverses   []string           `json:"reverses,omitempty"`
	Absorbs    []string           `json:"absorbs,omitempty"`
	Supersedes []string           `json:"supersedes,omitempty"`

	// proven is the check or the moment that fits the calls behind the turns.
	proven *record.Check
}

type worth string

// foundPoint is a statement with the words that it rests on.
type foundPoint struct {
	Text string `json:"text"`
	Said string `json:"said"`
}

type foundMoment struct {
	When     when     `json:"when"`
	Commands []string `json:"commands,omitempty"`
	Paths    []string `json:"paths,omitempty"`
}

type when string

const (
	beforeCall when = "before"
	afterCall  when = "after"
	endOfTurn  when = "end-of-turn"
	anyTime    when = "any"
)

type foundCheck struct {
	Message     string   `json:"message"`
	Commands    []string `json:"commands,omitempty"`
	RequireArgs []string `json:"require_args,omitempty"`
	ForbidArgs  []string `json:"forbid_args,omitempty"`
	RunFirst    []string `json:"run_first,omitempty"`
	EndOfTurn   bool     `json:"end_of_turn,omitempty"`
	Paths       []string `json:"paths,omitempty"`
	AddedText   string   `json:"added_text,omitempty"`
	Branches    []string `json:"branches,omitempty"`
}

// UnmarshalJSON leaves all of a mistyped check empty, since without one of its limits it would forbid more.
func (c *foundCheck) UnmarshalJSON(data []byte) error {
	type fields foundCheck
	if json.Unmarshal(data, (*fields)(c)) != nil {
		*c = foundCheck{}
	}
	return nil
}

type foundStep struct {
	Text    string `json:"text"`
	Command string `json:"command,omitempty"`
}

type foundSkill struct {
	Name        string        `json:"name,omitempty"`
	Requests    []string      `json:"requests,omitempty"`
	Slots       []record.Slot `json:"slots,omitempty"`
	Corrections []foundPoint  `json:"corrections,omitempty"`
	Done        string        `json:"done,omitempty"`
	Amends      string        `json:"amends,omitempty"`
}

type foundDecision struct {
	Context      string        `json:"context,omitempty"`
	Question     string        `json:"question"`
	Area         string        `json:"area,omitempty"`
	Options      []string      `json:"options"`
	Chosen       string        `json:"chosen"`
	Choice       string        `json:"choice"`
	Reasons      []foundReason `json:"reasons,omitempty"`
	Consequences string        `json:"consequences,omitempty"`
	// Cost is a consequence too. Asked for both in one field, a model leaves it out.
	Cost     string `json:"cost,omitempty"`
	Replaces string `json:"replaces,omitempty"`
}

type foundReason struct {
	foundPoint
	Option  string `json:"option,omitempty"`
	Against bool   `json:"against,omitempty"`
}

type foundPitfall struct {
	Symptom string `json:"symptom"`
	Cause   string `json:"cause,omitempty"`
	Fix     string `json:"fix,omitempty"`
	Test    string `json:"test,omitempty"`
}

type foundPassage struct {
	ID       string          `json:"id"`
	Relation record.Relation `json:"relation"`
}

// findings joins the lists, with what each list implies filled in.
func (a answer) findings() []finding {
	for i := range a.Decisions {
		a.Decisions[i].Kind = record.PatternDecision
	}
	for i, f := range a.SaidOnce {
		a.SaidOnce[i].Kind = cmp.Or(f.Kind, record.PatternRule)
	}
	all, titles := slices.Concat(a.Patterns, a.Decisions, a.SaidOnce), map[string]string{}
	for i := range all {
		f := &all[i]
		f.Worth = worth(strings.ToLower(string(cmp.Or(f.Worth, "medium"))))
		// Under one key, the second of two different things would lend its quotes to the first.
		if first := titles[keyOf(f.Key)]; first == "" {
			titles[keyOf(f.Key)] = f.Title
		} else if f.Title != "" && words.Similarity(first, f.Title) < sameWording/2 {
			f.Key = f.Title
		}
	}
	return all
}

func (a answer) size() int { return len(a.Patterns) + len(a.Decisions) + len(a.SaidOnce) }

func (f finding) name() string { return strconv.Quote(plain.Clip(cmp.Or(f.Title, f.Key), maxKey)) }

var answerStart = pattern(`"(?:patterns|decisions|said_once|scripted)"\s*:`)

// parseAnswer takes the JSON object out of whatever a model put around it: a code fence, a remark, its thinking.
func parseAnswer(text string) (answer, error) {
	if _, rest, _ := strings.Cut(text, "</think>"); strings.Contains(rest, `"patterns"`) {
		text = rest
	}
	if strings.TrimSpace(text) == "" {
		return answer{}, errors.New("the answer is empty")
	}
	start := -1
	if at := answerStart().FindStringIndex(text); at != nil {
		start = strings.LastIndexByte(text[:at[0]], '{')
	}
	if start < 0 {
		return answer{}, errors.New(`the answer is not a JSON object with "patterns"`)
	}
	var a answer
	err := json.NewDecoder(strings.NewReader(text[start:])).Decode(&a)
	// The decoder reads on past a field of the wrong type, such as "" for an object, and leaves that one empty.
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && (!mistyped || a.size() == 0) {
		return answer{}, fmt.Errorf("the answer is not valid JSON of the schema: %w", err)
	}
	if a.size() > maxFindings {
		return answer{}, fmt.Errorf("the answer has %d patterns; the limit is %d", a.size(), maxFindings)
	}
	return a, nil
}
