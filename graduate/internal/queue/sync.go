package queue

import (
	"fmt"
	"os"
	"slices"
	"time"

	"minectl/graduate/internal/draft"
	"minectl/internal/record"
	"minectl/internal/text/words"
)

// SyncWithFiles brings a project's proposals into line with its files and the date. It
// routes the open ones, closes what is already written, and notices what has vanished.
func SyncWithFiles(site *draft.Site, current []record.Proposal, taken func(id string) bool) []record.Proposal {
	all := slices.Clone(current)
	for i := range all {
		if p := &all[i]; len(p.Layers) > 0 && site.Exists() {
			trackArtifact(site, p, all)
		}
	}
	all, _ = Reconcile(all, Intake{
		Project: projectOf(all), Origin: record.OriginAudit, Patterns: withdrawals(site, all), Partial: true,
		Now: site.Now, Taken: taken,
	})
	citing := citations(all)
	for i := range all {
		p := &all[i]
		if p.Status == record.Snoozed && !site.Now.Before(p.SnoozedUntil) {
			p.Status, p.SnoozedUntil, p.Decided = record.Pending, time.Time{}, time.Time{}
		}
		if Open(*p) && p.Successor == "" {
			reconsider(site, p, all)
		}
		if p.Status == record.Pending && len(p.Layers) == 0 { // one with layers has vanished, and says so
			p.Remark = earlierVerdicts(p.Pattern, all, citing)
		}
	}
	return all
}

func projectOf(all []record.Proposal) string {
	if len(all) == 0 {
		return ""
	}
	return all[0].Project
}

func reconsider(site *draft.Site, p *record.Proposal, all []record.Proposal) {
	if stamp := site.Written().Stamp(*p); p.Pattern.Kind != record.PatternUpkeep && p.Surveyed != stamp {
		sure, doubtful := site.Written().Match(*p)
		p.Written, p.Resembles, p.Surveyed = dated(site, *p, sure), doubtful, stamp
	}
	if !followsUp(p.Pattern) {
		p.Pattern.Upkeep = reversal(*p, all)
	}
	if !p.Chosen && p.Text == "" {
		p.Artifact, p.Scope = site.Route(*p)
	}
	if p.Pattern.Kind == record.PatternWorkflow && p.Artifact == record.ArtifactInstruction && draft.IsErrand(*p) {
		p.Pattern.NeedsWording = true // as an entry, it would not say when
	}
	// "Update the plan too" adds something to the moment at which it is said.
	title := words.Read(p.Title)
	p.Errand = p.Pattern.NeedsWording && !title.Says("also ,|too ,|as well|, also")
	switch reason := closing(site, *p, all); {
	case reason != "":
		p.Status, p.Remark, p.Decided, p.SnoozedUntil = record.Retired, reason, time.Time{}, time.Time{}
	case p.Status == record.Retired:
		p.Status, p.Remark = record.Pending, ""
	}
}

// dated adds to a passage since when it has been there. Without a commit to tell by, one that a
// model found ignored predates all the evidence.
func dated(site *draft.Site, p record.Proposal, w *record.Passage) *record.Passage {
	if w == nil {
		return nil
	}
	_, ignored := site.Written().Judged(p, record.Ignored)
	if p.Written != nil && p.Written.Text == w.Text && !ignored {
		w.Since = p.Written.Since
	} else if _, committed, ok := site.Git.Blame(w.Path, w.Line); ok {
		w.Since = committed.UTC()
	} else if info, err := os.Stat(w.Path); err == nil && !ignored {
		w.Since = info.ModTime().UTC()
	}
	return w
}

// closing says why there is nothing to propose, or returns "".
func closing(site *draft.Site, p record.Proposal, all []record.Proposal) string {
	if reason := site.Moot(p); reason != "" {
		return "Withdrawn: " + reason + "."
	}
	if u := p.Pattern.Upkeep; u != nil && u.Retires != "" && draft.Retired(p, all) < 0 {
		return "Withdrawn: proposal " + u.Retires + " is no longer accepted."
	}
	if i := slices.IndexFunc(all, func(later record.Proposal) bool { return withdraws(later, p) }); i >= 0 {
		return "Withdrawn: you have since said otherwise, in proposal " + all[i].ID + "."
	}
	if w := p.Written; w != nil && !followsUp(p.Pattern) && (!stillNeeded(site, p) || followedUp(p, all)) {
		return fmt.Sprintf("Already written down in %s:%d.", site.Short(w.Path), w.Line)
	}
	return ""
}

// stillNeeded reports whether a proposal adds anything to the passage that already says it.
func stillNeeded(site *draft.Site, p record.Proposal) bool {
	w, since := *p.Written, draft.SaidSince(p)
	switch {
	case w.Marker != p.ID && (site.Amended(p) != "" || supersedes(p)):
		return true
	case w.Artifact == record.ArtifactHook:
		return false
	case w.Artifact == record.ArtifactSkill && p.Pattern.Kind == record.PatternWorkflow && !p.Chosen:
		return false
	case p.Artifact == record.ArtifactHook:
		// With a marker, a teammate has just dealt with it, which deserves its chance.
		return since > 0 || w.Marker == "" || p.Chosen
	case p.Artifact != record.ArtifactInstruction || since < site.Mining.InstructionSessions:
		return p.Chosen && p.Artifact != w.Artifact
	default:
		return w.Artifact != record.ArtifactInstruction || p.Edited || draft.Rewordable(w)
	}
}

func supersedes(p record.Proposal) bool {
	d := p.Pattern.Decision
	return p.Artifact == record.ArtifactADR && (len(p.Pattern.Reverses) > 0 || d != nil && d.Replaces != "")
}

// followedUp reports whether effects has raised the same ignored rule.
func followedUp(p record.Proposal, all []record.Proposal) bool {
	return slices.ContainsFunc(all, func(other record.Proposal) bool {
		ours, theirs := p.Pattern.Evidence, other.Pattern.Evidence
		return other.Pattern.Origin == record.OriginEffects && other.Status != record.Retired && len(theirs) > 0 &&
			len(Union(ours, theirs)) <= len(ours)+len(theirs)/2
	})
}

// withdrawals proposes taking out the accepted comments whose code is gone.
func withdrawals(site *draft.Site, all []record.Proposal) []record.Pattern {
	var patterns []record.Pattern
	for _, p := range all {
		if p.Status != record.Accepted || p.Artifact != record.ArtifactComment || p.Checkout != site.Checkout.Root {
			continue
		}
		if reason := site.Moot(p); reason != "" && site.Holder(p) == site.Checkout.Root {
			patterns = append(patterns, record.Pattern{
				Key: "withdraw " + p.ID, Kind: record.PatternUpkeep, Score: p.Pattern.Score, Scope: p.Scope,
				Title:  fmt.Sprintf("Remove a comment from %s: %s.", p.Pattern.Place.Path, reason),
				Upkeep: &record.Upkeep{Retires: p.ID, Artifact: p.Artifact},
			})
		}
	}
	return patterns
}

// trackArtifact follows an artifact that was written: it may vanish, be deleted, or come back.
func trackArtifact(site *draft.Site, p *record.Proposal, all []record.Proposal) {
	if p.Successor != "" || !draft.Marked(*p) || p.Status == record.Rejected {
		return
	}
	if site.Holder(*p) != "" {
		p.Status, p.Remark, p.SnoozedUntil = record.Accepted, "", time.Time{}
		return
	}
	if p.Status != record.Accepted || site.Elsewhere(*p) {
		return
	}
	_, handedOver := draft.SplitLayers(*p, all)
	for i := range all {
		all[i].Layers = Inherit(all[i].Layers, handedOver[all[i].ID])
	}
	if name := site.Short(p.Changes[0].Path); site.Deleted(*p) {
		p.Status, p.Remark = record.Retired, "It was removed from "+name+" by hand."
	} else {
		p.Chosen = true
		p.Status, p.Remark = record.Pending,
			"You accepted this before, but it has vanished from "+name+" without being merged."
	}
}

// Inherit puts shared layers under a proposal's own.
func Inherit(layers, shared []record.Layer) []record.Layer {
	if len(shared) == 0 {
		return layers
	}
	return slices.Concat(slices.DeleteFunc(slices.Clone(shared), func(b record.Layer) bool {
		return slices.ContainsFunc(layers, func(l record.Layer) bool { return l.Shared == b.Shared })
	}), layers)
}
