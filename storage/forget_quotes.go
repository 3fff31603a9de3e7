package storage

import (
	"context"
	"database/sql"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/storage/internal/scrub"
)

// erasure is what has just been forgotten, for purging the proposals, patterns and digests that quote it.
type erasure struct {
	refs    map[record.Ref]bool
	project string
	// clean takes the erased text out of any other.
	clean func(string) string

	// Of a forgotten text, the events that held it are known, and so are its letters.
	texts   scrub.Set
	known   scrub.Known
	changed map[record.Ref]bool

	dropped []string // the quotes and titles taken out so far
}

func (e *erasure) purgeQuotes(ctx context.Context, tx *sql.Tx) error {
	if name := filepath.Base(e.project); len(name) >= minForgottenText {
		e.dropped = append(e.dropped, name)
	}
	if err := replaceProposals(ctx, tx, e.purgeProposals, ""); err != nil {
		return err
	}
	if err := e.purgePatterns(ctx, tx); err != nil {
		return err
	}
	return e.purgeDigests(ctx, tx)
}

// purgeProposals keeps the person's verdicts and wording. A draft that stood on
// erased words goes, and mining makes it again if enough is left.
func (e *erasure) purgeProposals(proposals []record.Proposal) ([]record.Proposal, error) {
	var kept []record.Proposal
	for _, p := range proposals {
		clean := e.cleanerOf(p.Pattern)
		e.noteHolders(p, clean)
		lost := e.dropEvidence(&p.Pattern)
		if p.Replay != nil {
			p.Replay.Hits = slices.DeleteFunc(p.Replay.Hits, func(hit record.ReplayHit) bool { return e.refs[hit.Ref] })
		}
		baseless := p.Status == record.Pending || len(p.Pattern.Evidence) == 0 && p.Status != record.Accepted
		if e.project != "" && e.project == p.Project || lost && baseless && !p.Edited {
			e.dropped = append(e.dropped, p.Title)
			continue
		}
		for i := range p.Changes {
			e.scrubChange(&p.Changes[i])
		}
		for i := range p.Layers {
			e.scrubChange(&p.Layers[i].Change)
		}
		if err := scrubStrings(&p, clean); err != nil {
			return nil, err
		}
		kept = append(kept, p)
	}
	return kept, nil
}

// cleanerOf goes further in a pattern that cites a changed event: its wording may hold any piece of the text.
func (e *erasure) cleanerOf(p record.Pattern) func(string) string {
	if !slices.ContainsFunc(p.Evidence, func(cited record.Evidence) bool { return e.changed[cited.Ref] }) {
		return e.clean
	}
	return func(text string) string { return e.known.Anywhere(e.clean(text)) }
}

// noteHolders remembers the wordings that hold a forgotten text, which a digest may have cut in two.
func (e *erasure) noteHolders(p record.Proposal, clean func(string) string) {
	wordings := []string{p.Title, p.Pattern.Reason}
	for _, cited := range p.Pattern.Evidence {
		wordings = append(wordings, cited.Quote)
	}
	for _, text := range wordings {
		if clean(text) != text {
			e.dropped = append(e.dropped, text)
		}
	}
}

func (e *erasure) scrubChange(c *record.Change) {
	c.Before, c.After = e.texts.Bytes(c.Before), e.texts.Bytes(c.After)
}

// dropEvidence reports whether the pattern cited something erased.
func (e *erasure) dropEvidence(p *record.Pattern) bool {
	p.DropPoints(func(ref record.Ref) bool { return e.refs[ref] })
	before := len(p.Evidence)
	p.Evidence = slices.DeleteFunc(p.Evidence, func(cited record.Evidence) bool {
		if e.refs[cited.Ref] {
			e.dropped = append(e.dropped, cited.Quote)
		}
		return e.refs[cited.Ref]
	})
	return len(p.Evidence) < before
}

func (e *erasure) purgePatterns(ctx context.Context, tx *sql.Tx) error {
	type list struct {
		project  string
		origin   record.Origin
		patterns []record.Pattern
	}
	lists, err := all(ctx, tx, func(rows *sql.Rows) (l list, err error) {
		var body []byte
		if err := rows.Scan(&l.project, &l.origin, &body); err != nil {
			return l, err
		}
		err = json.Unmarshal(body, &l.patterns)
		return l, err
	}, `SELECT project, origin, body FROM patterns`)
	if err != nil {
		return err
	}
	for _, l := range lists {
		var kept []record.Pattern
		for _, p := range l.patterns {
			// A model's wording would cost another call to make again; the rest is mined again for free.
			lost := e.dropEvidence(&p)
			if lost && (len(p.Evidence) == 0 || l.origin != record.OriginModel) {
				e.dropped = append(e.dropped, p.Title)
				continue
			}
			if lost && !slices.ContainsFunc(p.Evidence, func(left record.Evidence) bool {
				return strings.Contains(left.Quote, p.Reason)
			}) {
				p.Reason = "" // it may have been given only there
			}
			if err := scrubStrings(&p, e.cleanerOf(p)); err != nil {
				return err
			}
			kept = append(kept, p)
		}
		if err := savePatterns(ctx, tx, l.project, l.origin, kept); err != nil {
			return err
		}
	}
	return nil
}

// purgeDigests drops the entries that show an erased quote, title or text, however the digest cut or escaped it.
func (e *erasure) purgeDigests(ctx context.Context, tx *sql.Tx) error {
	const recognisable = 24
	letters := func(s string) string { return strings.ToLower(strings.ReplaceAll(plain.Line(s), `\`, "")) }
	var heads []string
	for _, text := range e.dropped {
		if head := plain.Head(letters(text), recognisable); head != "" {
			heads = append(heads, head)
		}
	}
	digests, err := all(ctx, tx, scanJSON[record.Digest], `SELECT body FROM digests ORDER BY id`)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM digests`); err != nil {
		return err
	}
	for _, digest := range digests {
		if e.project != "" && digest.Project == e.project {
			continue
		}
		kept := slices.DeleteFunc(entriesOf(digest.Markdown), func(entry string) bool {
			bare := strings.ReplaceAll(e.clean(entry), `\`, "")
			escaped := e.clean(bare) != bare
			entry = letters(entry)
			return escaped || slices.ContainsFunc(heads, func(head string) bool {
				return strings.Contains(entry, head)
			})
		})
		digest.Markdown = e.clean(strings.Join(kept, ""))
		if err := saveDigest(ctx, tx, digest); err != nil {
			return err
		}
	}
	return nil
}

// entriesOf splits Markdown into lines, each with the indented lines that continue it.
func entriesOf(markdown string) (entries []string) {
	for line := range strings.Lines(markdown) {
		if len(entries) > 0 && strings.HasPrefix(line, " ") {
			entries[len(entries)-1] += line
		} else {
			entries = append(entries, line)
		}
	}
	return entries
}

// scrubStrings reaches every free text of a stored document, whatever fields it has gained.
func scrubStrings[T any](document *T, clean func(string) string) error {
	body, err := json.Marshal(document)
	if err != nil {
		return err
	}
	var tree any
	if err := json.Unmarshal(body, &tree); err != nil {
		return err
	}
	if body, err = json.Marshal(scrubTree(tree, clean)); err != nil {
		return err
	}
	var cleaned T
	err = json.Unmarshal(body, &cleaned)
	*document = cleaned
	return err
}

// structural fields name things or hold encoded bytes, and a forgotten word may be in them by chance.
var structural = []string{
	"id", "ref", "reverses", "session", "project", "path", "status", "artifact", "scope", "origin", "kind",
	"form", "role", "reaction", "action", "time", "created", "decided", "snoozed_until", "before", "after",
	"since", "checkout", "readers", "marker", "family", "successor", "shared", "needs", "relation", "surveyed",
}

func scrubTree(node any, clean func(string) string) any {
	switch node := node.(type) {
	case string:
		return clean(node)
	case []any:
		for i, item := range node {
			node[i] = scrubTree(item, clean)
		}
	case map[string]any:
		for key, value := range node {
			if !slices.Contains(structural, key) {
				node[key] = scrubTree(value, clean)
			}
		}
	}
	return node
}
