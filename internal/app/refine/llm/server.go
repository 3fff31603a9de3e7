package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"unicode/utf8"

	"minectl/internal/config"
	"minectl/internal/text/plain"
)

// highestLimit is the longest answer that is asked for by number. A server refuses
// a limit past its model's own, so beyond this the answer may be as long as the model can make it.
const highestLimit = 16_000

// server speaks OpenAI's chat completions, as Ollama and llama.cpp do.
type server struct {
	endpoint *url.URL
	model    string
	key      string
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type chatResponse struct {
	Choices []struct {
		Message      chatMessage `json:"message"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Total      int `json:"total_tokens"`
	} `json:"usage"`
}

func newServer(cfg config.Refine) (server, error) {
	endpoint, err := url.Parse(cfg.URL)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return server{}, fmt.Errorf("the server's URL must look like http://localhost:11434/v1, not %q", cfg.URL)
	}
	const route = "/chat/completions"
	base := strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), route)
	if base == "" {
		base = "/v1"
	}
	endpoint.Path = base + route
	key := os.Getenv(cfg.APIKeyEnv)
	if cfg.APIKeyEnv != "" && key == "" {
		return server{}, fmt.Errorf("refine.api_key_env names %s, which is not set", cfg.APIKeyEnv)
	}
	return server{endpoint: endpoint, model: cfg.Model, key: key}, nil
}

func (s server) ask(ctx context.Context, req Request) (Answer, error) {
	data, err := s.post(ctx, s.body(req))
	if err != nil {
		return Answer{}, err
	}
	var response chatResponse
	if err := json.Unmarshal(data, &response); err != nil || len(response.Choices) == 0 {
		return Answer{}, fmt.Errorf("its response is not a chat completion: %s", explanation(string(data)))
	}
	usage := response.Usage
	answer := Answer{Text: response.Choices[0].Message.Content, Tokens: max(usage.Total, usage.Prompt+usage.Completion)}
	if read := usage.Prompt; wasShortened(req.System+req.Prompt, read) {
		return answer, fmt.Errorf("it read only %d tokens of about %d; give the model a longer context "+
			"(for Ollama, OLLAMA_CONTEXT_LENGTH), or lower refine.request_tokens", read, plain.Tokens(req.System+req.Prompt))
	}
	if response.Choices[0].FinishReason == "length" {
		return answer, errors.New("the answer was cut off; give the model a longer context, or lower refine.request_tokens")
	}
	return answer, nil
}

// wasShortened tells from the tokens that a server says it read, since some cut a long prompt without a word.
// Either they are fewer than a thrifty tokenizer would make, or they just fill a usual context.
func wasShortened(prompt string, read int) bool {
	const contextStep, slack = 2048, 8
	wide := 0 // characters beyond ASCII, of which a token may hold two
	for _, r := range prompt {
		if r >= utf8.RuneSelf {
			wide++
		}
	}
	expected := plain.Tokens(prompt) - wide/2
	fills := read >= contextStep-slack && (read+slack)%contextStep <= slack
	return read > 0 && (4*read < 3*expected || fills && read < expected*5/4)
}

func (s server) body(req Request) map[string]any {
	body := map[string]any{
		"messages": []chatMessage{{"system", req.System}, {"user", req.Prompt}},
		"response_format": map[string]any{
			"type":        "json_schema",
			"json_schema": map[string]any{"name": "answer", "strict": true, "schema": strict(req.Schema)},
		},
	}
	switch host := s.endpoint.Hostname(); {
	case req.AnswerTokens == 0 || req.AnswerTokens > highestLimit:
	// OpenAI's own newer models refuse the older name, which is the only one that Ollama knows.
	case host == "api.openai.com" || strings.HasSuffix(host, ".openai.azure.com"):
		body["max_completion_tokens"] = req.AnswerTokens
	default:
		body["max_tokens"] = req.AnswerTokens
	}
	if s.model != "" {
		body["model"] = s.model
	}
	return body
}

func (s server) post(ctx context.Context, body any) ([]byte, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.endpoint.String(), bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	// The person agreed to this host, not to wherever it might forward their words.
	direct := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := direct.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxAnswerBytes:
		return nil, errTooLong
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("%s: %s", response.Status, explanation(string(data)))
	default:
		return data, nil
	}
}
