// Package schedule runs cron jobs on a machine that is often asleep or off.
//
// A job whose time passed unseen runs once, however many times it missed. Jobs
// run one at a time, earliest first, and daylight saving neither skips nor
// doubles one. Start with [New], then [Scheduler.SetJobs] and [Scheduler.Run].
package schedule

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/robfig/cron/v3"
)

const (
	// Timers stand still while a machine sleeps, so the wall clock is read this often.
	longestWait = time.Minute
	retryDelay  = 10 * time.Minute
)

// Job is work to do at the times that a cron expression names.
type Job struct {
	Name string // lasting: the last run is stored under it
	Spec string // five fields or a word such as @weekly, in local time; empty turns the job off
	Run  func(context.Context) error
	// Retries is how often a failed run is tried again, ten minutes apart, before it waits for its next time.
	Retries int
}

// Store keeps small JSON values between runs of the program.
type Store interface {
	State(ctx context.Context, key string, into any) (found bool, err error)
	SetState(ctx context.Context, key string, value any) error
}

// Options replace the real clock and the default log.
type Options struct {
	Now   func() time.Time // its location is local time
	After func(time.Duration) <-chan time.Time
	Log   *slog.Logger
}

// Scheduler runs jobs. It writes to its store only when a job ran or its schedule changed.
type Scheduler struct {
	store   Store
	options Options
	changed chan struct{}
	// marks belongs to Run. It is the truth while the store cannot be written, so a full disk repeats no job.
	marks map[string]mark

	mu   sync.Mutex
	jobs []entry
}

type entry struct {
	Job
	schedule cron.Schedule // nil when the job is off
}

// New returns a scheduler with no jobs.
func New(store Store, options Options) *Scheduler {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.After == nil {
		options.After = time.After
	}
	options.Log = cmp.Or(options.Log, slog.Default())
	return &Scheduler{store: store, options: options, changed: make(chan struct{}, 1), marks: map[string]mark{}}
}

// SetJobs replaces the jobs, also while Run is running. On an error the old ones stay.
// A job that is new, or whose expression changed, first runs at its next time.
func (s *Scheduler) SetJobs(jobs ...Job) error {
	entries := make([]entry, len(jobs))
	for i, job := range jobs {
		if slices.ContainsFunc(jobs[:i], func(other Job) bool { return other.Name == job.Name }) {
			return fmt.Errorf("two jobs are named %q", job.Name)
		}
		entries[i].Job = job
		if job.Spec == "" {
			continue
		}
		var err error
		if entries[i].schedule, err = parse(job.Spec); err != nil {
			return fmt.Errorf("schedule %s: %w", job.Name, err)
		}
	}
	s.mu.Lock()
	s.jobs = entries
	s.mu.Unlock()
	select {
	case s.changed <- struct{}{}:
	default:
	}
	return nil
}

// Run runs jobs as they fall due, until the context ends and the running job has
// returned. A job that was cut short runs again at the next start. Call it once.
func (s *Scheduler) Run(ctx context.Context) {
	for ctx.Err() == nil {
		now := s.now()
		wait := longestWait
		if job, due := s.earliest(ctx, now); !due.IsZero() {
			if !due.After(now) {
				s.run(ctx, job)
				continue
			}
			wait = min(wait, due.Sub(now))
		}
		select {
		case <-ctx.Done():
		case <-s.changed:
		case <-s.options.After(wait):
		}
	}
}

// now drops the monotonic reading, which leaves out time asleep.
func (s *Scheduler) now() time.Time { return s.options.Now().Round(0) }

func (s *Scheduler) earliest(ctx context.Context, now time.Time) (first entry, firstDue time.Time) {
	s.mu.Lock()
	jobs := s.jobs
	s.mu.Unlock()
	for _, job := range jobs {
		last, err := s.markOf(ctx, job.Job, now)
		if err != nil {
			s.options.Log.Warn("cannot tell when the job last ran", "job", job.Name, "error", err)
			continue
		}
		if job.schedule == nil {
			continue
		}
		if due := last.due(job.schedule, now); !due.IsZero() && (firstDue.IsZero() || due.Before(firstDue)) {
			first, firstDue = job, due
		}
	}
	return first, firstDue
}

func (s *Scheduler) run(ctx context.Context, job entry) {
	err := job.Run(ctx)
	if err != nil && ctx.Err() != nil {
		return
	}
	done := mark{Spec: job.Spec, Time: s.now()}
	if err != nil {
		if failures := s.marks[job.Name].Failures; failures < job.Retries {
			done.Failures = failures + 1
		}
		s.options.Log.Error("job failed", "job", job.Name, "retry", done.Failures > 0, "error", err)
	} else {
		s.options.Log.Info("job ran", "job", job.Name)
	}
	s.setMark(context.WithoutCancel(ctx), job.Name, done)
}
