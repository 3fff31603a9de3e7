package headroom

import "testing"

func TestGarbageFillsTheBudgetButAlwaysHasSomeRoom(t *testing.T) {
	for live, want := range map[uint64]int{0: mostPercent, budget / 4: 300, budget / 2: 100, budget: leastPercent, 10 * budget: leastPercent} {
		if got := percent(live); got != want {
			t.Errorf("percent(%d) = %d, want %d", live, got, want)
		}
	}
}
