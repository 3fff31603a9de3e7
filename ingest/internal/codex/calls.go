package codex

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"minectl/ingest/internal/emit"
	"minectl/internal/record"
)

// pending is a call that has no result yet. A slow command's result arrives as
// the output of a later call that polls it, or as an item of its own.
type pending struct {
	ID      string        `json:"id"`
	Key     string        `json:"key"`
	Via     string        `json:"via,omitempty"`     // the call whose output will answer
	Cell    string        `json:"cell,omitempty"`    // the running script
	Process int           `json:"process,omitempty"` // the running command
	Command uint32        `json:"command,omitempty"` // a checksum of the command line
	Asked   emit.Location `json:"asked,omitzero"`    // a question's record
}

func checksum(command string) uint32 { return crc32.ChecksumIEEE([]byte(command)) }

func (d *Decoder) item(out *emit.Sink, item gjson.Result) {
	switch kind := item.Get("type").Str; kind {
	case "function_call":
		id := item.Get("call_id").Str
		d.call(out, id, id, item.Get("name").Str, gjson.Parse(item.Get("arguments").String()))
	case "custom_tool_call":
		d.customCall(out, item.Get("call_id").Str, item.Get("name").Str, item.Get("input"))
	case "local_shell_call":
		id := cmp.Or(item.Get("call_id").Str, item.Get("id").Str)
		d.call(out, id, id, "local_shell", item.Get("action"))
	case "web_search_call":
		action := item.Get("action")
		out.Call(d.key("search", action.Raw), item.Get("id").Str, "web_search", action)
	case "function_call_output", "custom_tool_call_output":
		d.answer(out, item.Get("call_id").Str, item.Get("output"))
	case "message", "reasoning", "agent_message", "additional_tools", "tool_search_call", "tool_search_output",
		"ghost_snapshot", "compaction", "compaction_summary", "context_compaction", "image_generation_call":
	default:
		out.Unknown("response_item/" + kind)
	}
}

// customCall turns a code-mode script into the calls that it makes.
func (d *Decoder) customCall(out *emit.Sink, id, tool string, input gjson.Result) {
	var calls []scriptCall
	if tool == "exec" {
		calls = scriptCalls(input.Str)
	}
	if len(calls) == 0 {
		d.call(out, id, id, tool, input)
	}
	for i, call := range calls {
		own := id
		if i > 0 {
			own += "#" + strconv.Itoa(i)
		}
		d.call(out, own, id, call.tool, call.args)
	}
}

func (d *Decoder) call(out *emit.Sink, id, via, tool string, args gjson.Result) {
	const mostPending = 48
	if d.poll(via, tool, args) {
		return
	}
	key := d.key("call", id)
	out.Call(key, id, tool, args)
	call := pending{ID: strings.Clone(id), Key: key.ID, Via: strings.Clone(via)}
	switch emit.ActionOf(tool) {
	case record.ActionShell:
		call.Command = checksum(emit.CommandLine(cmp.Or(args.Get("cmd").Raw, args.Get("command").Raw)))
	case record.ActionAsk:
		call.Asked = out.Record
	default:
	}
	d.Pending = append(d.Pending[max(0, len(d.Pending)-mostPending):], call)
}

// poll reports whether a call only waits for an earlier one, which then takes its output.
func (d *Decoder) poll(via, tool string, args gjson.Result) bool {
	if tool != "wait" && tool != "write_stdin" {
		return false
	}
	cell, process := args.Get("cell_id").String(), int(args.Get("session_id").Int())
	found := false
	for i, call := range d.Pending {
		if cell != "" && call.Cell == cell || process != 0 && call.Process == process {
			d.Pending[i].Via, found = strings.Clone(via), true
		}
	}
	return found
}

// executed reads the client's own account of a finished command, which has the exact exit code.
func (d *Decoder) executed(out *emit.Sink, id string, run gjson.Result) {
	command := emit.CommandLine(run.Get("command").Raw)
	if run.Get("source").Str == "user_shell" {
		out.Say(d.key("shell", id), record.KindUserShell, command)
		return
	}
	i := slices.IndexFunc(d.Pending, func(call pending) bool { return call.ID == id })
	if sum := checksum(command); i < 0 && sum != 0 {
		i = slices.IndexFunc(d.Pending, func(call pending) bool { return call.Command == sum })
	}
	if i < 0 {
		if !d.Paginated || !strings.HasPrefix(id, "exec-") {
			return // its output has been read already
		}
		d.call(out, id, "", "exec_command", run) // a script computed this command
		i = len(d.Pending) - 1
	}
	result := record.Result{ExitCode: int(run.Get("exit_code").Int())}
	switch run.Get("status").Str {
	case "declined":
		result = record.Result{Outcome: record.OutcomeRejected}
	case "failed":
		result.Outcome = record.OutcomeFailed
	}
	text := cmp.Or(run.Get("aggregated_output").Str, run.Get("formatted_output").Str)
	if text == "" && !d.Paginated && d.Pending[i].Via != "" {
		return // legacy rollouts may blank the event's copy of the output
	}
	d.Pending[i].finish(out, result, text)
	d.Pending = slices.Delete(d.Pending, i, i+1)
}

func (p pending) finish(out *emit.Sink, result record.Result, text string) {
	result.CallID = p.ID
	out.Result(emit.Key{ID: p.Key, Block: 1}, result, text)
}

// answer hands a call's output to the calls that wait for it.
func (d *Decoder) answer(out *emit.Sink, via string, raw gjson.Result) {
	var waiting []pending
	d.Pending = slices.DeleteFunc(d.Pending, func(call pending) bool {
		if call.Via != via {
			return false
		}
		call.Via, call.Cell = "", ""
		waiting = append(waiting, call)
		return true
	})
	if len(waiting) == 0 {
		return
	}
	outputs := readOutputs(raw, len(waiting))
	for i, call := range waiting {
		switch output := outputs[i]; {
		case output.cell != "" || output.process != 0:
			call.Cell, call.Process = output.cell, cmp.Or(output.process, call.Process)
			d.Pending = append(d.Pending, call)
		case call.Asked.Length > 0:
			call.answered(out, output)
		case output.skipped:
		case d.Paginated && call.Command != 0 && output.guessed:
			d.Pending = append(d.Pending, call) // its item is still to come
		default:
			call.finish(out, output.result, output.text)
		}
	}
}

func (p pending) answered(out *emit.Sink, output output) {
	var answers emit.Answers
	given := gjson.Get(output.text, "answers").Map()
	for _, question := range emit.Questions(gjson.Parse(out.Reread(p.Asked).Get("payload.arguments").Str)) {
		var chosen []string
		note := ""
		for _, answer := range given[question.ID].Get("answers").Array() {
			if text, isNote := strings.CutPrefix(answer.Str, "user_note: "); isNote {
				note = text
			} else if text != "None of the above" {
				chosen = append(chosen, text)
			}
		}
		answers.Add(question, chosen, note)
	}
	p.finish(out, output.result, cmp.Or(answers.Shown(), output.text))
	out.Words(emit.Key{ID: p.Key, Block: 2}, record.KindAnswer, answers.Typed())
}
