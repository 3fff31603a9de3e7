package words_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"minectl/internal/text/words"
)

func TestStemsFoldInflectionsSynonymsAndTranslations(t *testing.T) {
	for _, pair := range [][2]string{
		{"Please open the pull request!", "opening PRs"},
		{"remove the folders", "deleted directory"},
		{"請更新文檔", "update the documentation"},
		{"обновите миграции", "update the migrations"},
		{"actualiza las traducciones", "update the translations"},
		{"see https://example.com/a/b/pull/12", "see PR #99"},
		{"edit /home/a/src/app/cache.go", "edit cache.go"},
		{"Don’t hard-code it", "hardcoded"},
	} {
		got, want := words.Stems(pair[0]), words.Stems(pair[1])
		if diff := cmp.Diff(want, got); diff != "" || len(got) == 0 {
			t.Errorf("%q gives %q, and %q gives %q", pair[0], got, pair[1], want)
		}
	}
}

func TestSimilarity(t *testing.T) {
	if got := words.Similarity("Run the linter before committing", "always lint before you commit"); got < 0.8 {
		t.Errorf("rewording scores %.2f", got)
	}
	if got := words.Similarity("use the logger", "use tabs"); got > 0.3 {
		t.Errorf("a shared light word scores %.2f", got)
	}
}

func TestNegated(t *testing.T) {
	for text, want := range map[string]bool{
		"we don't use npm here": true, "pnpm, not npm!": true, "stop adding comments": true,
		"no emojis": true, "use tabs instead of spaces": true, "不要提交": true, "why did you mock it?": true,
		"no hagas commit": true, "pipは使わないで": true, "푸시하지 마세요": true, "nein benutze bun": false,
		"no, use pnpm": false, "no use pnpm": false, "don't forget the changelog": false,
		"you didn't run the tests": false, "why not use a map?": false, "shouldn't we lint first?": false,
	} {
		if got := words.Negated(text); got != want {
			t.Errorf("Negated(%q) = %v", text, got)
		}
	}
}

func TestAnEnglishNoKeepsItsForceBeforeAnyWord(t *testing.T) {
	if text := "no lodash, native methods"; !words.Negated(text) {
		t.Errorf("%q is not negated", text)
	}
}

func TestOpposed(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"never squash commits", "always squash your commits"}:      true,
		{"pnpm, not npm", "use npm instead of pnpm"}:                true,
		{"use pnpm", "we don't use npm"}:                            false,
		{"never squash commits", "commit it, but don't squash"}:     false,
		{"don't commit the lockfile", "commit and push"}:            false,
		{"never push without running tests", "run the tests first"}: false,
	} {
		if got := words.Opposed(pair[0], pair[1]); got != want {
			t.Errorf("Opposed(%q) = %v", pair, got)
		}
	}
}

func TestSentences(t *testing.T) {
	got := words.Sentences("1. Edit main.go, e.g. the flags. Run `a. b` now!\r\n\r\n好。再來")
	want := []string{"1. Edit main.go, e.g. the flags.", "Run `a. b` now!", "好。", "再來"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func checkPieces(t interface{ Fatalf(string, ...any) }, text string) {
	for _, s := range words.Sentences(text) {
		if !strings.Contains(text, s) {
			t.Fatalf("sentence %q is not in %q", s, text)
		}
	}
	for _, w := range words.Parse(text) {
		if w.Start < 0 || w.Start >= w.End || w.End > len(text) {
			t.Fatalf("word %+v lies outside %q", w, text)
		}
	}
}

func TestPiecesComeFromTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkPieces(t, rapid.String().Draw(t, "text")) })
}

func FuzzParse(f *testing.F) {
	f.Add("no, use `pnpm`. 不要提交 a/b/c/d/ https://x/pull/1 it's\xff")
	f.Fuzz(func(t *testing.T, text string) { checkPieces(t, text) })
}
