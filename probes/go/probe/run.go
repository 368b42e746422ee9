package probe

import (
	"context"
	"fmt"
	"runtime"
	"strings"
)

const maxSetbacks = 8

type cause struct {
	Kind            string `json:"kind"`
	Source          string `json:"source,omitempty"`
	Key             string `json:"key,omitempty"`
	Action          string `json:"action,omitempty"`
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

// Run is one reconcile in progress.
type Run struct {
	controller *Controller
	primary    string
	startedAt  int64
	// heldBefore is for how long the process had been held when the run began.
	heldBefore int64
	// recorded is false for a run that began before the history did. It only keeps its primary's phase true.
	recorded      bool
	earlierWrites writeSet
	// edited says that the primary's spec has changed since its last run, which explains what this one writes.
	edited bool

	// The rest is guarded by probe.mu. The entry is nil once the run has ended.
	entry        *reconcileEntry
	state        *primaryState
	reserved     int
	writes       writeSet
	wrotePrimary bool
	// setbacks are the latest requests and lookups that failed, oldest first.
	setbacks []setback
}

// setback is an error that the operator was given, and where it asked. An error in Go has no stack of its own.
type setback struct {
	// problem is an error, or its text.
	problem interface{}
	site    callSite
}

// Outcome is how a reconcile ended.
type Outcome struct {
	Err error
	// Terminal says that Err will not be retried.
	Terminal    bool
	Rescheduled bool
}

type runKey struct{}

func runOf(ctx context.Context) *Run {
	run, _ := ctx.Value(runKey{}).(*Run)
	return run
}

// InRun says whether the context belongs to a reconcile that the probe records.
func InRun(ctx context.Context) bool {
	return runOf(ctx) != nil
}

// Reconcile records a reconcile around the call that does it. Lookups and requests that use the context become
// part of it. A panic passes, with its value and its frames.
func (c *Controller) Reconcile(ctx context.Context, key string, reconcile func(context.Context) Outcome) {
	run := &Run{controller: c, primary: key, startedAt: now(), recorded: c.probe.recordsHistory()}
	run.begin()
	if run.recorded {
		ctx = context.WithValue(ctx, runKey{}, run)
	}
	run.follow(ctx, reconcile)
}

// follow is the frame by which a run's goroutine is found in a dump, which prints the receiver's address.
//
//go:noinline
func (r *Run) follow(ctx context.Context, reconcile func(context.Context) Outcome) {
	returned := false
	defer func() {
		if returned {
			return
		}
		value := recover()
		r.end(Outcome{}, func() *failure { return panicFailure(value) })
		if value != nil {
			panic(value)
		}
	}()
	outcome := reconcile(ctx)
	returned = true
	r.end(outcome, func() *failure { return r.failureOf(outcome.Err) })
	runtime.KeepAlive(r)
}

func (r *Run) begin() {
	c := r.controller
	defer c.probe.Contain()
	entry := c.probe.spareRun()
	entry.Controller, entry.Primary, entry.Kind, entry.StartedAt = c.name, r.primary, "reconcile", r.startedAt
	entry.lookups, entry.Writes = entry.room.lookups[:0], entry.room.writes[:0]
	generation := int64(0)
	if r.recorded {
		generation = entry.found(c.cached(r.primary))
		c.probe.describeIfUnsafe(entry)
	}
	r.heldBefore = c.probe.pauses.totalAt(r.startedAt)
	c.update(r.primary, func(s *primaryState) bool {
		entry.Causes, entry.Dropped, entry.Attempt = s.causes, s.dropped, s.attempt
		switch {
		case len(s.causes) > 0:
		case s.attempt > 0:
			entry.Causes = []cause{{Kind: "retry"}}
		case s.nextRunAt != 0 && s.queuedAt == 0:
			entry.Causes = []cause{{Kind: "schedule"}}
		default:
			entry.Causes = []cause{{Kind: "event"}}
		}
		r.edited, s.generation = s.generation != 0 && generation > s.generation, generation
		r.entry, r.state, r.earlierWrites = entry, s, s.wrote[0]|s.wrote[1]|s.wrote[2]
		s.run, s.queuedAt, s.causes, s.dropped, s.nextRunAt = r, 0, nil, 0, 0
		c.busyWorkers++
		return true
	})
}

// found survives a primary that cannot be read, or its key would show as queued for good.
func (e *reconcileEntry) found(primary object) (generation int64) {
	if e.cached = primary; primary != nil {
		survives(func() { e.ResourceVersion, generation = primary.GetResourceVersion(), primary.GetGeneration() })
	}
	return generation
}

func (e *reconcileEntry) describe() {
	if e.cached == nil {
		return
	}
	survives(func() {
		if e.UID = uidOf(e.cached); deletionTimestampOf(e.cached) != "" {
			e.Kind = "cleanup"
		}
	})
	e.cached = nil
}

// failureOf gives an error the frames of the latest request or lookup whose error it quotes.
func (r *Run) failureOf(err error) *failure {
	result := failureOf(err)
	if result == nil {
		return nil
	}
	r.controller.probe.mu.Lock()
	setbacks := r.setbacks
	r.controller.probe.mu.Unlock()
	text := fmt.Sprint(err)
	for at := len(setbacks) - 1; at >= 0 && result.Frames == nil; at-- {
		each := setbacks[at]
		if quoted := fmt.Sprint(each.problem); quoted != "" && strings.Contains(text, quoted) {
			result.Frames = each.site
		}
	}
	return result
}

func (r *Run) end(outcome Outcome, describe func() *failure) {
	c, p := r.controller, r.controller.probe
	defer p.Contain()
	problem := describe()
	kept := problem
	if problem != nil {
		p.mu.Lock()
		short := p.isShortOfMemory()
		p.mu.Unlock()
		if short {
			kept = problem.abridged()
		}
	}
	cached, endedAt, isDue := c.cached(r.primary) != nil, now(), false
	c.update(r.primary, func(s *primaryState) bool {
		entry := r.entry
		r.entry, r.setbacks, s.run = nil, nil, nil
		c.busyWorkers--
		p.budget.work -= r.reserved
		s.finish(outcome, kept, endedAt)
		s.wrote = [3]writeSet{r.writes, s.wrote[0], s.wrote[1]}
		entry.Error, entry.Outcome = problem, "succeeded"
		if problem != nil {
			entry.Outcome = "failed"
		} else if outcome.Rescheduled {
			entry.Outcome = "rescheduled"
		}
		if r.recorded {
			p.note(entry, r.reserved+causeBytes(entry.Causes)+problem.bytes())
			isDue = p.journalIsDue(2 * batchLength)
		}
		return cached || s.queuedAt != 0 || s.attempt > 0 || outcome.Rescheduled
	})
	if isDue {
		p.fileJournal()
	}
}

func (s *primaryState) finish(outcome Outcome, problem *failure, at int64) {
	s.lastRunAt, s.lastError, s.abandoned, s.rescheduled = at, problem, outcome.Terminal, outcome.Rescheduled && problem == nil
	if s.attempt++; problem == nil || outcome.Terminal {
		s.attempt = 0
	}
	if problem == nil {
		s.failedRuns = 0
	} else if s.failedRuns++; s.failedRuns == 1 {
		s.failingSince = at
	}
}

// amend adds a fact of so many bytes, or counts it as dropped. The change says whether its list had room.
func (r *Run) amend(bytes int, failed setback, change func(*reconcileEntry) bool) {
	p := r.controller.probe
	p.mu.Lock()
	defer p.mu.Unlock()
	if r.entry == nil {
		return
	}
	if failed.problem != nil {
		r.setbacks = append(r.setbacks[greater(0, len(r.setbacks)+1-maxSetbacks):], failed)
	}
	// Runs that never end must leave room to ask why.
	if p.budget.work > p.budget.limit/2 || !p.reserveLocked(bytes) {
		r.entry.Dropped++
	} else if change(r.entry) {
		r.reserved += bytes
	} else {
		p.budget.work -= bytes
		r.entry.Dropped++
	}
}
