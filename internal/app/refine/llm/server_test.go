package llm

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"minectl/internal/config"
)

func TestAShortenedPromptIsAnError(t *testing.T) {
	english, chinese := strings.Repeat("word", 10_000), strings.Repeat("字", 10_000)
	for _, tt := range []struct {
		prompt    string
		read      int
		shortened bool
	}{
		{english, 0, false},
		{english, 8_700, false},
		{english, 11_500, false},
		{english, 4_100, true},
		{english, 8_191, true},
		{chinese, 5_500, false},
		{chinese, 2_500, true},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "max_tokens") {
				t.Error("a long answer is limited")
			}
			fmt.Fprintf(w, `{"choices":[{"message":{"content":"{}"}}],"usage":{"prompt_tokens":%d}}`, tt.read)
		}))
		req := Request{Prompt: tt.prompt, Schema: []byte("{}"), AnswerTokens: 64_000}
		_, err := mustNew(t, config.Refine{Backend: "url", URL: server.URL}).Ask(t.Context(), req)
		server.Close()
		if (err != nil && strings.Contains(err.Error(), "longer context")) != tt.shortened {
			t.Errorf("%d tokens of %.9q: %v", tt.read, tt.prompt, err)
		}
	}
}

func TestStrictRequiresEveryProperty(t *testing.T) {
	const (
		loose = `{"properties":{"z":{"items":{"properties":{"b":{}}}},"a":{"enum":["x"]}},"required":["z"]}`
		want  = `{"required":["a","z"],"properties":{"z":{"items":{"required":["b"],"properties":{"b":{}}}},"a":{"enum":["x"]}}}`
	)
	if got := string(strict([]byte(loose))); got != want {
		t.Errorf("strict = %s", got)
	}
}

func TestUsageWithoutATotalIsAddedUp(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices":[{"message":{"content":"{}"}}],"usage":{"prompt_tokens":70,"completion_tokens":7}}`)
	}))
	defer server.Close()
	got, err := mustNew(t, config.Refine{Backend: "url", URL: server.URL}).Ask(t.Context(), Request{Schema: []byte("{}")})
	if err != nil || got.Tokens != 77 {
		t.Errorf("%d tokens, %v", got.Tokens, err)
	}
}
