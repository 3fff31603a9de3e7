package agents

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"minectl/internal/record"
	"minectl/internal/settings"
	"minectl/internal/shell"
)

// RegisterHook adds minehook to the bytes of a settings file, nil for a new one, for the moments given, or else for
// all. It leaves every other byte as it was. An event that already calls minehook,
// by whatever path, gets no second call.
func RegisterHook(agent record.Agent, file []byte, program string, moments ...Moment) ([]byte, error) {
	d := HooksOf(agent)
	if d == nil {
		return nil, fmt.Errorf("%s has no hooks", Name(agent))
	}
	doc, err := settings.ReadJSON(file)
	if err != nil {
		return nil, err
	}
	if !Of(agent).Comments && !doc.IsStandard() {
		return nil, fmt.Errorf("not valid JSON: %s does not read a file with comments or a trailing comma; "+
			"remove them and try again", Name(agent))
	}
	if d.Blank != "" && len(settings.Values(&doc.Root)) == 0 {
		if err := doc.Set(d.Blank); err != nil {
			return nil, err
		}
	}
	for _, event := range d.events(moments) {
		if err := d.register(doc, event, program); err != nil {
			return nil, fmt.Errorf("%w; correct the file and try again", err)
		}
	}
	return doc.Bytes(), nil
}

func (d *HookDialect) register(doc *settings.JSON, event, program string) error {
	hooks := settings.Member(&doc.Root, "hooks")
	groups := settings.Member(hooks, event)
	switch found := pathToHook(groups); {
	case hooks == nil:
		return doc.Append(&doc.Root, "hooks", map[string][]any{event: {d.entry(program)}})
	case hooks.Value.Kind() != '{':
		return errors.New(`"hooks" is not an object`)
	case groups == nil:
		return doc.Append(hooks, event, []any{d.entry(program)})
	case groups.Value.Kind() != '[':
		return fmt.Errorf(`"hooks.%s" is not a list`, event)
	case found == nil:
		// At the end, since Codex keys its approvals by position.
		return doc.Append(groups, "", d.entry(program))
	case d.Handler.PowerShell != "" && settings.Member(found[len(found)-1], "powershell") == nil:
		return doc.Append(found[len(found)-1], "powershell", d.Handler.PowerShell)
	default:
		return nil
	}
}

// UnregisterHook reverses [RegisterHook]. It returns nil when minehook was all that the file held.
func UnregisterHook(agent record.Agent, file []byte) ([]byte, error) {
	doc, err := settings.ReadJSON(file)
	if err != nil {
		return nil, err
	}
	found := pathToHook(settings.Member(&doc.Root, "hooks"))
	if found == nil {
		return file, nil
	}
	for ; found != nil; found = pathToHook(settings.Member(&doc.Root, "hooks")) {
		if emptied, err := doc.Remove(found...); emptied || err != nil {
			return nil, err
		}
	}
	if d := HooksOf(agent); d != nil && doc.Text() == d.Blank {
		return nil, nil
	}
	return doc.Bytes(), nil
}

// HookRegistered reports whether the bytes of a settings file call minehook at each of the moments, or else at any.
func HookRegistered(agent record.Agent, file []byte, moments ...Moment) bool {
	doc, err := settings.ReadJSON(file)
	if err != nil {
		return false
	}
	hooks := settings.Member(&doc.Root, "hooks")
	if len(moments) == 0 {
		return pathToHook(hooks) != nil
	}
	d := HooksOf(agent)
	return d != nil && !slices.ContainsFunc(d.events(moments), func(event string) bool {
		return pathToHook(settings.Member(hooks, event)) == nil
	})
}

// HookProgramIn is how the bytes of a settings file spell minehook; empty if they do not call it.
func HookProgramIn(file []byte) string {
	doc, err := settings.ReadJSON(file)
	if err != nil {
		return ""
	}
	path := pathToHook(settings.Member(&doc.Root, "hooks"))
	if path == nil {
		return ""
	}
	line, _ := settings.Member(path[len(path)-1], "command").Value.(hujson.Literal)
	return shell.Commands(line.String())[0].Args[0]
}

// OtherHooks lists the hooks in the bytes of a settings file, except minehook, each as "event matcher: command".
func OtherHooks(file []byte) (hooks []string) {
	type entry struct {
		Matcher, Command, Prompt string
		Hooks                    []entry
	}
	var parsed struct{ Hooks map[string][]entry }
	if doc, err := settings.ReadJSON(file); err == nil {
		doc.Root.Standardize()
		_ = json.Unmarshal(doc.Root.Pack(), &parsed) // what has another shape is left out
	}
	for _, event := range slices.Sorted(maps.Keys(parsed.Hooks)) {
		for _, group := range parsed.Hooks[event] {
			for _, handler := range append(group.Hooks, group) {
				if does := cmp.Or(handler.Command, handler.Prompt); does != "" && !isHookCommand(does) {
					hooks = append(hooks, strings.TrimSpace(event+" "+group.Matcher)+": "+does)
				}
			}
		}
	}
	return hooks
}

// pathToHook returns the values from within down to the first handler that calls minehook.
func pathToHook(within *hujson.Value) []*hujson.Value {
	if within == nil {
		return nil
	}
	if command := settings.Member(within, "command"); command != nil {
		if text, ok := command.Value.(hujson.Literal); ok && isHookCommand(text.String()) {
			return []*hujson.Value{within}
		}
	}
	for _, child := range settings.Values(within) {
		if rest := pathToHook(child); rest != nil {
			return slices.Insert(rest, 0, within)
		}
	}
	return nil
}
