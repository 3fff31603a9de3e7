package codex

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"
)

var scripts = map[string][]string{
	`text(await tools.exec_command({"cmd": "ls", yield_time_ms: 10}))`: {`exec_command {"cmd":"ls","yield_time_ms":10}`},
	`tools.exec_command({cmd: 'echo \'a\' "b"\n\u00e9'})`:              {`exec_command {"cmd":"echo 'a' \"b\"\né"}`},
	"const p = String.raw`a\\n`; await tools.apply_patch(p)":           {`apply_patch "a\\n"`},
	`tools.a({x: "1", y: {cmd: "inner"}}); tools.b({z: "2"})`:          {`a {"x":"1"}`, `b {"z":"2"}`},
	`tools.a({mode: 007})`:                                              {`a {"mode":7}`},
	`text("tools.exec_command({cmd: 'quoted'})")`:                       nil,
	"tools.exec_command({cmd: `rm ${file}`, workdir: \"/tmp\"})":        nil,
	`const cmd = "rm " + file; tools.exec_command({cmd, workdir: "/"})`: nil,
	`tools.exec_command({cmd: "cut off`:                                 nil,
}

func TestScriptCalls(t *testing.T) {
	for script, want := range scripts {
		var got []string
		for _, call := range scriptCalls(script) {
			got = append(got, call.tool+" "+call.args.Raw)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", script, got, want)
		}
	}
}

func FuzzScriptCalls(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, call := range scriptCalls(script) {
			if !gjson.Valid(call.args.Raw) {
				t.Errorf("arguments %s are not JSON", call.args.Raw)
			}
		}
	})
}
