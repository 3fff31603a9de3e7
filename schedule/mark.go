package schedule

import (
	"context"
	"fmt"
	"time"

	"github.com/robfig/cron/v3"
)

// A mark further ahead than this was made by a wrong clock, and would hold its job back.
const clockSlack = 24 * time.Hour

// mark is the time from which a job's next run counts: its last run, or when it got its schedule.
type mark struct {
	Spec     string    `json:"spec"`
	Time     time.Time `json:"time"`
	Failures int       `json:"failures,omitempty"` // above 0 while a retry is owed
}

func markKey(job string) string { return "schedule." + job }

func (m mark) holds(spec string, now time.Time) bool {
	return m.Spec == spec && m.Time.Sub(now) < clockSlack
}

func (m mark) due(schedule cron.Schedule, now time.Time) time.Time {
	if m.Failures > 0 {
		return m.Time.Add(retryDelay)
	}
	return following(schedule, m.Time, now.Location())
}

// Next says when the named job will run, from any process that can read the store.
// It is now for a job that is overdue, and zero for one that is off.
func Next(ctx context.Context, store Store, name, spec string, now time.Time) (time.Time, error) {
	if spec == "" {
		return time.Time{}, nil
	}
	schedule, err := parse(spec)
	if err != nil {
		return time.Time{}, fmt.Errorf("schedule %s: %w", name, err)
	}
	var last mark
	if _, err := store.State(ctx, markKey(name), &last); err != nil {
		return time.Time{}, fmt.Errorf("read last %s run: %w", name, err)
	}
	if !last.holds(spec, now) {
		last = mark{Time: now}
	}
	due := last.due(schedule, now)
	if !due.IsZero() && due.Before(now) {
		return now, nil
	}
	return due, nil
}

func (s *Scheduler) markOf(ctx context.Context, job Job, now time.Time) (mark, error) {
	last, known := s.marks[job.Name]
	if !known {
		if _, err := s.store.State(ctx, markKey(job.Name), &last); err != nil {
			return mark{}, err
		}
		s.marks[job.Name] = last
	}
	if !last.holds(job.Spec, now) {
		last = mark{Spec: job.Spec, Time: now}
		s.setMark(ctx, job.Name, last)
	}
	return last, nil
}

func (s *Scheduler) setMark(ctx context.Context, job string, m mark) {
	s.marks[job] = m
	if err := s.store.SetState(ctx, markKey(job), m); err != nil {
		s.options.Log.Warn("cannot store when the job ran", "job", job, "error", err)
	}
}
