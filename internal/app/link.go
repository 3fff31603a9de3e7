package app

import (
	"fmt"
	"net/url"

	"minectl/internal/record"
)

// RefURL is where the local page shows an event, or "" when the page has no fixed address.
// It holds no token, so it is safe to mail: the browser remembers that from `minectl web`.
func (a *App) RefURL(ref record.Ref) string { return a.pageURL("refs", string(ref)) }

// ProposalURL is RefURL for a proposal.
func (a *App) ProposalURL(id string) string { return a.pageURL("proposals", id) }

func (a *App) pageURL(section, name string) string {
	if !a.Config.Web.Enabled || a.Config.Web.Port == 0 {
		return ""
	}
	return fmt.Sprintf("http://127.0.0.1:%d/%s/%s", a.Config.Web.Port, section, url.PathEscape(name))
}
