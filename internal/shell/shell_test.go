package shell_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"minectl/internal/shell"
)

func spelled(line string) string {
	var all []string
	for _, c := range shell.Commands(line) {
		all = append(all, c.String())
	}
	return strings.Join(all, "; ")
}

var lines = map[string]string{
	`a | b && c || d; e &`:                          `a; b; c; d; e`,
	`A=1 sudo -u me env -i B=2 timeout -k 1 5 x -y`: `x -y`,
	`bash -euo pipefail -lc 'cd a && npm "i" \x'`:   `cd a; npm i x`,
	`eval "npm i"`:                     `npm i`,
	`echo "npm i" # npm i`:             `echo 'npm i'`,
	"cat <<'EOF'\n$(npm i)\nEOF":       `cat`,
	"cat <<EOF\n$(npm i)\nEOF":         `npm i; cat`,
	"bash <<EOF\nnpm i\nEOF":           `npm i`,
	"cat > f <<EOF\nnever closed":      `cat`,
	`bash script.sh -c x`:              `bash script.sh -c x`,
	`bash -n -c x`:                     `bash -n -c x`,
	`command -v npm`:                   `command -v npm`,
	`x=$(date); export y=$(id)`:        `date; id`,
	`for f in *; do time rm $f; done`:  `rm $f`,
	`if ! a; then (b); else { c; } fi`: `a; b; c`,
	`ls | xargs -n 1 -I {} rm {}`:      `ls; rm {}`,
	`find . -exec rm {} \;`:            `find . -exec rm {} ';'; rm {}`,
	"a \\\n b\r\nc\r\n":                `a b; c`,
	"a\nb 'unclosed":                   `a`,
	`echo ${(U)x}; b`:                  `echo '${(U)x}'; b`,
	`sudo`:                             `sudo`,
	``:                                 ``,
}

func TestCommands(t *testing.T) {
	for line, want := range lines {
		if got := spelled(line); got != want {
			t.Errorf("%q runs %q, want %q", line, got, want)
		}
	}
}

func TestCommandsKeepTheirContext(t *testing.T) {
	got := shell.Commands("(cd x); cd a; cd b; echo hi 2>/dev/null | A=1 sudo tee f >>log <<<text")[4:]
	want := []shell.Command{{
		Args: []string{"tee", "f"}, Env: []string{"A=1"}, Wrappers: []string{"sudo"},
		Dir: "a/b", Writes: []string{"log"}, Input: "text", Piped: true,
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOperands(t *testing.T) {
	for line, want := range map[string]string{
		"/usr/bin/git -C dir --no-pager commit -a": "commit",
		"docker compose -f a.yml up -d":            "compose up",
		"cargo +nightly test -- --x":               "test --x",
	} {
		if got := strings.Join(shell.Commands(line)[0].Operands(), " "); got != want {
			t.Errorf("%q has operands %q, want %q", line, got, want)
		}
	}
}

func TestLinesPastTheLimitsGiveNothing(t *testing.T) {
	for _, line := range []string{
		"a " + strings.Repeat("b", shell.MaxLine),
		strings.Repeat("( ", 5000) + "a" + strings.Repeat(" )", 5000),
		strings.Repeat("eval ", 100) + "a",
	} {
		if got := spelled(line); got != "" {
			t.Errorf("%.20q… runs %.20q", line, got)
		}
	}
}

func TestQuotedTextIsOneLiteralWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("ab '\"\\$`;|&<>(){}#*\n\té=-")
	for range 2000 {
		word := make([]rune, random.IntN(12))
		for i := range word {
			word[i] = alphabet[random.IntN(len(alphabet))]
		}
		got := shell.Commands("echo " + shell.Quote(string(word)))
		if len(got) != 1 || !cmp.Equal(got[0].Args, []string{"echo", string(word)}) {
			t.Fatalf("%q came back as %+v", string(word), got)
		}
	}
}

func FuzzCommands(f *testing.F) {
	for line := range lines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		commands := shell.Commands(line)
		if got := spelled("a | b"); got != "a; b" {
			t.Errorf("after %q, a reused parser gives %q", line, got)
		}
		for _, c := range commands {
			if len(c.Operands()) >= len(c.Args) {
				t.Errorf("%q has no program", c.Args)
			}
		}
	})
}
