package scan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"minectl/internal/app"
	"minectl/internal/record"
	"minectl/internal/review"
)

// Mine refreshes the proposals of each project whose events have changed, and
// calls next before each. It needs no write lock.
func Mine(ctx context.Context, a *app.App, next func(project string)) error {
	projects, err := a.Store.Projects(ctx)
	if err != nil {
		return err
	}
	projects = slices.DeleteFunc(projects, func(p record.Project) bool { return !p.Stale })
	slices.SortFunc(projects, func(a, b record.Project) int { return cmp.Compare(a.Path, b.Path) })
	for _, project := range projects {
		next(project.Path)
		if err := review.Refresh(ctx, a, project.Path); err != nil {
			return fmt.Errorf("mine %s: %w", project.Path, err)
		}
	}
	return nil
}

// Expiry is the time before which a session must have ended for retention to
// take it, or zero to keep all. It moves once a day, since erasing rebuilds the index.
func Expiry(a *app.App) time.Time {
	if a.Config.Store.RetentionDays == 0 {
		return time.Time{}
	}
	now := a.Now()
	return time.Date(now.Year(), now.Month(), now.Day()-a.Config.Store.RetentionDays, 0, 0, 0, 0, now.Location())
}
