package graduate

import (
	"fmt"

	"minectl/graduate/internal/replay"
	"minectl/internal/record"
)

// Proof is a check for a pattern, and how it fares on the project's history. Both are nil when no check fits.
type Proof struct {
	Check  *record.Check
	Replay *record.Replay
}

// ProveChecks gives each pattern the check that it came with, or else the best one that its
// words and the calls before them suggest, with an action no stronger than history supports.
// each streams the project's transcripts, oldest first, and is called at most twice.
func ProveChecks(patterns []record.Pattern, each func(func(record.Transcript) error) error) ([]Proof, error) {
	checks, replays, err := replay.Prove(patterns, each)
	if err != nil {
		return nil, fmt.Errorf("prove checks: %w", err)
	}
	proofs := make([]Proof, len(patterns))
	for i := range proofs {
		proofs[i] = Proof{checks[i], replays[i]}
	}
	return proofs, nil
}

// ReplayChecks runs checks over history. The turns in objections are known to state the checks'
// rule; other turns count as objections by their words. The results are in the order of the checks.
func ReplayChecks(checks []record.Check, objections []record.Ref, each func(func(record.Transcript) error) error) ([]record.Replay, error) {
	trials := make([]replay.Trial, len(checks))
	for i, c := range checks {
		trials[i] = replay.Trial{Check: c, Objections: objections}
	}
	results, err := replay.Run(trials, each)
	if err != nil {
		return nil, fmt.Errorf("replay checks: %w", err)
	}
	return results, nil
}

// KeepCalls saves reading a history again for [ProveChecks] after it has been mined. The history
// that it returns is whole the first time; later, while they fit in memory, it gives only turns and calls.
func KeepCalls(each func(func(record.Transcript) error) error) func(func(record.Transcript) error) error {
	const budget = 24 << 20
	return replay.Keep(each, budget)
}

// ChecksMatchEvidence reports, for each pattern, whether its own check is valid and is about a call
// in one of the sessions that the pattern cites. each is called once.
func ChecksMatchEvidence(patterns []record.Pattern, each func(func(record.Transcript) error) error) ([]bool, error) {
	matches, err := replay.MatchEvidence(patterns, each)
	if err != nil {
		return nil, fmt.Errorf("match checks with their evidence: %w", err)
	}
	return matches, nil
}
