package storage

import (
	"errors"
	"strings"
	"testing"
	"time"

	"minectl/internal/record"
)

const secret = "zanzibarquux"

func history() []record.Batch {
	helper := batchOf("/shop", "a-helper", monday, "agent: looking up "+secret)
	helper.Sessions[0].Parent = "a"
	original := batchOf("/shop", "a", monday, "the password is "+secret+" for now", "run: login "+secret)
	fork := batchOf("/shop", "fork", monday, original.Events[0].Text)
	fork.Events[0].Ref = original.Events[0].Ref
	return []record.Batch{original, helper, fork, batchOf("/blog", "b", monday.AddDate(0, 1, 0), "harmless words")}
}

func TestForgettingReachesEverythingAndLasts(t *testing.T) {
	for name, what := range map[string]record.Forgetting{
		"session":   {Session: "a"},
		"project":   {Project: "/shop"},
		"text":      {Text: strings.ToUpper(secret)},
		"retention": {Before: monday.AddDate(0, 0, 7)},
	} {
		t.Run(name, func(t *testing.T) {
			store, writer := openWriter(t)
			ok(writer.Commit(t.Context(), history()...))(t)
			cited := history()[0].Events[0]
			propose(t, store, "pending", record.Pending, cited)
			propose(t, store, "rejected", record.Rejected, cited)
			pattern := record.Pattern{Title: cited.Text, Evidence: []record.Evidence{cited.Cite(cited.Text)}}
			check(t, store.SavePatterns(t.Context(), "/shop", record.OriginModel, []record.Pattern{pattern}))
			check(t, store.SaveDigest(t.Context(), record.Digest{Markdown: "# Week\n> " + cited.Text}))
			check(t, store.SaveVectors(t.Context(), "model", map[record.Ref][]byte{cited.Ref: {5, 1}}))
			equal(t, "vectors before",
				ok(store.Vectors(t.Context(), "model", record.Filter{}))(t)[cited.Ref], []byte{5, 1})
			equal(t, "found before", len(found(t, writer, secret, record.Filter{})), 3)

			equal(t, "events", ok(writer.Forget(t.Context(), what))(t).Events, 3)
			for _, when := range []string{"after forgetting", "after a rescan"} {
				equal(t, "files "+when, filesHolding(t, store, secret), nil)
				equal(t, "found "+when, found(t, writer, secret, record.Filter{}), nil)
				equal(t, "the rest "+when, found(t, writer, "harmless", record.Filter{}), []string{"harmless words"})
				if data, _ := archived(t, store); strings.Contains(data, secret) || !strings.Contains(data, "harmless") {
					t.Errorf("archive %s: %s", when, data)
				}
				ok(writer.Commit(t.Context(), history()...))(t)
			}
			equal(t, "vectors", len(ok(store.Vectors(t.Context(), "model", record.Filter{}))(t)), 0)
			if digest := ok(store.Digests(t.Context()))(t)[0]; !strings.HasPrefix(digest.Markdown, "# Week") {
				t.Errorf("the digest lost too much: %q", digest.Markdown)
			}
		})
	}
}

func TestForgettingKeepsVerdictsAndWelcomesLaterWork(t *testing.T) {
	store, writer := openWriter(t)
	first, second := batchOf("/shop", "a", monday, "use tabs"), batchOf("/shop", "b",
		monday.AddDate(0, 1, 0), "tabs please")
	ok(writer.Commit(t.Context(), first, second))(t)
	propose(t, store, "p", record.Rejected, second.Events[0], first.Events[0])

	ok(writer.Forget(t.Context(), record.Forgetting{Before: monday.AddDate(0, 0, 1)}))(t)
	kept := ok(store.Proposal(t.Context(), "p"))(t)
	equal(t, "status", kept.Status, record.Rejected)
	equal(t, "evidence", kept.Pattern.Evidence, []record.Evidence{second.Events[0].Cite("tabs please")})

	ok(writer.Commit(t.Context(), batchOf("/shop", "a", monday, "use tabs", "resumed")))(t)
	equal(t, "a resumed session", turnTexts(t, store), []string{"tabs please", "resumed"})

	ok(writer.Forget(t.Context(), record.Forgetting{Project: "/shop"}))(t)
	ok(writer.Commit(t.Context(), batchOf("/shop", "unread", monday, "old"), batchOf("/shop", "c", time.Now().Add(time.Hour), "new")))(t)
	equal(t, "a forgotten project", turnTexts(t, store), []string{"new"})
}

func TestForgettingRefusals(t *testing.T) {
	_, writer := openWriter(t)
	for _, what := range []record.Forgetting{{Session: "none"}, {Project: "/none"}} {
		if _, err := writer.Forget(t.Context(), what); !errors.Is(err, ErrNotFound) {
			t.Errorf("%+v: %v", what, err)
		}
	}
	if _, err := writer.Forget(t.Context(), record.Forgetting{Text: " a "}); err == nil {
		t.Error("a single letter was forgotten")
	}
}

func TestAModelsReasonGoesWithAnyOfItsSessions(t *testing.T) {
	store, writer := openWriter(t)
	ok(writer.Commit(t.Context(), history()...))(t)
	pattern := record.Pattern{Title: "Log in first.", Reason: "they sued us", Evidence: []record.Evidence{
		history()[0].Events[0].Cite("password"), history()[3].Events[0].Cite("harmless"),
	}}
	check(t, store.SavePatterns(t.Context(), "/shop", record.OriginModel, []record.Pattern{pattern}))
	ok(writer.Forget(t.Context(), record.Forgetting{Session: "a"}))(t)
	equal(t, "files", filesHolding(t, store, "they sued us"), nil)
	equal(t, "patterns", len(ok(store.Patterns(t.Context(), "/shop", record.OriginModel))(t)), 1)
}
