package graduate

import (
	"context"

	"minectl/graduate/internal/audit"
)

type (
	// AuditOptions say what [Audit] reads: the checkout at Root or, without one, the user's own files under Home.
	AuditOptions = audit.Options
	// AuditHistory gathers, one transcript at a time, what an audit needs of the past.
	AuditHistory = audit.History
	// AuditReport is how many files were read, and what is wrong with them.
	AuditReport = audit.Report
	// Finding is one thing that is wrong, with the pattern that would queue its fix.
	Finding = audit.Finding
)

// Audit checks instruction files, skills and agent memory. It changes nothing.
func Audit(ctx context.Context, options AuditOptions) (AuditReport, error) {
	return audit.Run(ctx, options)
}
