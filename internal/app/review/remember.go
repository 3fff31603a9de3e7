package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"minectl/graduate"
	"minectl/internal/app"
	"minectl/internal/record"
	"minectl/internal/redact"
	"minectl/internal/repo"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
	"minectl/patterns"
)

// maxMemoBytes is far above a rule or a decision, and far below a pasted document.
const maxMemoBytes = 4000

// Memo is something to write down, in the words that it was given.
type Memo struct {
	Choice
	Text    string
	Project string // its folder or name; "" is the project that holds Dir
	// ByAgent marks words that an agent passed on. They never reword a proposal or reopen a rejected one.
	ByAgent bool
}

// Remember queues a proposal at once, with the past turns that support it, and returns
// its draft. When the queue already has the same point, that proposal is returned.
func Remember(ctx context.Context, a *app.App, m Memo) (record.Proposal, error) {
	if len(m.Text) > maxMemoBytes {
		return record.Proposal{}, fmt.Errorf("the text is over the limit of %d bytes; give one rule or decision at a "+
			"time", maxMemoBytes)
	}
	said := readMemo(redact.Text(plain.Line(m.Text)), m.Artifact)
	if said.Title == "" {
		return record.Proposal{}, errors.New("there is nothing to remember in an empty text")
	}
	if m.ByAgent && words.GrantsPermission(said.Reason) {
		said.Reason = "" // dropped here, since it would outlast the person's rewording of the title
	}
	project, err := memoProject(ctx, a, m)
	if err != nil {
		return record.Proposal{}, err
	}
	var id string
	err = a.Store.Quoting(ctx, func(ctx context.Context) (err error) {
		id, err = queueMemo(ctx, a, project, said, m)
		return err
	})
	if err != nil {
		return record.Proposal{}, err
	}
	return Show(ctx, a, id, Choice{Dir: m.Dir})
}

func queueMemo(ctx context.Context, a *app.App, project string, said record.Pattern, m Memo) (id string, err error) {
	turns, err := a.Store.Turns(ctx, record.Filter{Project: project})
	if err != nil {
		return "", err
	}
	slices.Reverse(turns)
	// A turn about the same topic is no support, and would tie the memo to that turn's proposal.
	point := everywhere.ReplaceAllString(said.Title, "")
	said.Evidence = slices.DeleteFunc(patterns.Support(point, turns), func(e record.Evidence) bool {
		claim, _ := words.SplitReason(e.Quote)
		return !graduate.Says(claim, point)
	})
	found := []record.Pattern{said}
	replays, err := prove(graduate.KeepCalls(historyOf(ctx, a, project)), found)
	if err != nil {
		return "", err
	}
	err = withQueue(ctx, a, func(l *lockedQueue) error {
		ids, err := l.admit(ctx, graduate.Intake{
			Project: project, Origin: record.OriginRemember, Patterns: found, Replays: replays, Partial: true,
		})
		if err != nil {
			return err
		}
		id = ids[0]
		return l.adopt(ctx, id, found[0], m)
	})
	return id, err
}

func memoProject(ctx context.Context, a *app.App, m Memo) (string, error) {
	if m.Project != "" {
		known, err := a.FindProject(ctx, m.Project)
		if info, statErr := os.Stat(m.Project); err == nil || statErr != nil || !info.IsDir() {
			return known, err
		}
		m.Dir = m.Project // a folder without history
	}
	dir, err := filepath.Abs(m.Dir)
	if err != nil {
		return "", err
	}
	known, err := a.ProjectAt(ctx, dir)
	if checkout, ok := repo.Find(dir); ok {
		return cmp.Or(known, checkout.Project), err
	}
	return cmp.Or(known, repo.WithoutLinks(dir)), err
}

// adopt gives the proposal the person's own words and choices, and brings it back if they had put it away.
func (l *lockedQueue) adopt(ctx context.Context, id string, said record.Pattern, m Memo) error {
	p, err := l.find(ctx, id)
	if err != nil || p.Status == record.Accepted || m.ByAgent && p.Pattern.Origin != record.OriginRemember {
		return err
	}
	if !m.ByAgent {
		mined := p.Pattern.Origin == record.OriginMiner
		p = withoutVerdict(p)
		p.Title, p.Edited, p.Draft = said.Title, true, record.Draft{}
		p.Created = l.Now().UTC() // it is their last word on the matter
		p.Pattern.Reason, p.Pattern.Scope = cmp.Or(said.Reason, p.Pattern.Reason), cmp.Or(said.Scope, p.Pattern.Scope)
		p.Pattern.Origin, p.Pattern.Score = record.OriginRemember, said.Score
		title := words.ClaimOf(said.Title) // the miner's evidence is less strict
		p.Pattern.Evidence = slices.DeleteFunc(p.Pattern.Evidence, func(e record.Evidence) bool {
			quote := words.ClaimOf(e.Quote)
			return title.Neighbours(quote) || title.Opposed(quote) ||
				mined && !title.Restates(quote) && !title.SidesWith(quote)
		})
	}
	site, err := l.site(ctx, p.Project, m.Dir)
	if err != nil {
		return err
	}
	return l.save(ctx, site.Choose(p, m.Artifact, m.Scope))
}
