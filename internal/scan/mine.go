package scan

import (
	"time"

	"minectl/internal/app"
)

// Expiry is the time before which a session must have ended for retention to
// take it, or zero to keep all. It moves once a day, since erasing rebuilds the index.
func Expiry(a *app.App) time.Time {
	if a.Config.Store.RetentionDays == 0 {
		return time.Time{}
	}
	now := a.Now()
	return time.Date(now.Year(), now.Month(), now.Day()-a.Config.Store.RetentionDays, 0, 0, 0, 0, now.Location())
}
