package probe

import (
	"context"
	"net/http"
	"strings"
)

type cause struct {
	Kind            string `json:"kind"`
	Source          string `json:"source,omitempty"`
	Key             string `json:"key,omitempty"`
	Action          string `json:"action,omitempty"`
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

// Lookup is one read of a cache.
type Lookup struct {
	Type   Type   `json:"type"`
	Source string `json:"source,omitempty"`
	// Via is "key", "index" or "list".
	Via           string   `json:"via"`
	Index         string   `json:"index,omitempty"`
	Namespace     string   `json:"namespace,omitempty"`
	LabelSelector string   `json:"labelSelector,omitempty"`
	FieldSelector string   `json:"-"`
	Tried         []string `json:"tried"`
	// Found need hold no more than MaxListed keys.
	Found      []string `json:"found"`
	FoundCount int      `json:"foundCount"`
	Err        error    `json:"-"`
}

// MaxListed is the length at which the probe cuts a list in its history.
const MaxListed = maxListed

type lookupFacts struct {
	Lookup
	ReturnedCount int      `json:"returnedCount"`
	Error         *failure `json:"error,omitempty"`
	// An operator may look a Secret up by an index of its values.
	Fields message `json:"fieldSelector,omitempty"`
}

type write struct {
	Verb                string             `json:"verb"`
	Group               string             `json:"group"`
	Version             string             `json:"version"`
	Plural              string             `json:"plural"`
	Subresource         string             `json:"subresource,omitempty"`
	Key                 string             `json:"key,omitempty"`
	Code                int                `json:"code,omitempty"`
	SentResourceVersion string             `json:"sentResourceVersion,omitempty"`
	ResourceVersion     string             `json:"resourceVersion,omitempty"`
	Labels              *map[string]string `json:"labels,omitempty"`
	Owners              *[]owner           `json:"owners,omitempty"`
	Caller              *Code              `json:"caller,omitempty"`

	site callSite
}

// MarshalJSON names the caller: the innermost frame that is the operator's own.
func (w write) MarshalJSON() ([]byte, error) {
	if frames := w.site.frames(1, inOperator); len(frames) > 0 {
		w.Caller = &frames[0]
	}
	type plain write
	return encodeJSON(plain(w))
}

// Run is one reconcile in progress. Its methods do nothing on nil.
type Run struct {
	controller *Controller
	// entry is guarded by probe.mu, and nil once the run has ended.
	entry *reconcileEntry
	// recorded is false for a run that began before the history did. It only keeps its primary's phase true.
	recorded bool
	// followsWrite says that the run before it, of the same primary, wrote something.
	followsWrite bool
}

// Outcome is how a reconcile ended.
type Outcome struct {
	Err error
	// Panicked says that the reconciler did not return. End must then be called from a deferred function.
	Panicked bool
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

// Begin starts the record of a reconcile. Lookups and writes that use the returned context become part of it.
func (c *Controller) Begin(ctx context.Context, key string) (marked context.Context, run *Run) {
	marked = ctx
	defer c.probe.Contain()
	entry := &reconcileEntry{Controller: c.name, Primary: key, Kind: "reconcile", StartedAt: now(), Lookups: []lookupFacts{}, Writes: []write{}}
	recorded, followsWrite := c.probe.recordsHistory(), false
	if recorded {
		entry.describe(c.cached(key))
	}
	c.update(key, func(s *primaryState) {
		entry.Causes, entry.Dropped, entry.Attempt = s.causes, s.dropped, s.failures
		followsWrite = s.wrote
		switch {
		case len(s.causes) > 0:
		case s.failures > 0:
			entry.Causes = []cause{{Kind: "retry"}}
		case s.nextRunAt != 0 && !s.queued:
			entry.Causes = []cause{{Kind: "schedule"}}
		default:
			entry.Causes = []cause{{Kind: "event"}}
		}
		s.running, s.queued, s.causes, s.dropped, s.nextRunAt = true, false, nil, 0, 0
	})
	if run = (&Run{c, entry, recorded, followsWrite}); recorded {
		marked = context.WithValue(ctx, runKey{}, run)
	}
	return marked, run
}

// describe survives a primary that cannot be read, or its key would show as queued for good.
func (e *reconcileEntry) describe(primary object) {
	if primary == nil {
		return
	}
	survives(func() {
		e.UID, e.ResourceVersion = uidOf(primary), primary.GetResourceVersion()
		if deletionTimestampOf(primary) != "" {
			e.Kind = "cleanup"
		}
	})
}

// End completes the record.
func (r *Run) End(outcome Outcome) {
	if r == nil {
		return
	}
	c := r.controller
	defer c.probe.Contain()
	problem := failureOf(outcome.Err)
	if outcome.Panicked {
		problem = panicFailure()
	}
	entry := r.entry
	cached := c.cached(entry.Primary) != nil
	c.update(entry.Primary, func(s *primaryState) {
		r.entry, s.wrote = nil, len(entry.Writes) > 0
		s.running, s.lastRunAt, s.lastError, s.abandoned = false, now(), problem, outcome.Terminal
		entry.Error, entry.Outcome, s.failures = problem, "succeeded", 0
		if problem != nil {
			entry.Outcome = "failed"
			if !outcome.Terminal {
				s.failures = entry.Attempt + 1
			}
		} else if outcome.Rescheduled {
			entry.Outcome = "rescheduled"
		}
		if r.recorded {
			c.probe.history.add("reconcile", entry)
		}
		if !cached && !s.queued && s.failures == 0 && !outcome.Rescheduled {
			delete(c.primaries, entry.Primary)
		}
	})
}

func (r *Run) amend(change func(*reconcileEntry)) {
	r.controller.probe.mu.Lock()
	defer r.controller.probe.mu.Unlock()
	if r.entry != nil {
		change(r.entry)
	}
}

// RecordLookup adds a cache read to the reconcile that the context belongs to, if any.
func RecordLookup(ctx context.Context, lookup Lookup) {
	run := runOf(ctx)
	if run == nil {
		return
	}
	facts := lookupFacts{lookup, lookup.FoundCount, failureOf(lookup.Err), newMessage(lookup.FieldSelector)}
	facts.Tried, facts.Found, facts.Err = append([]string{}, lookup.Tried...), append([]string{}, lookup.Found...), nil
	if facts.Error != nil {
		facts.Error.Frames = stack(maxFrames, inOperator)
	}
	run.amend(func(entry *reconcileEntry) {
		if s := run.controller.probe.source(facts.Source); s != nil {
			facts.Type = s.kind
		} else {
			facts.Source = ""
		}
		if len(entry.Lookups) < maxListed {
			entry.Lookups = append(entry.Lookups, facts)
		} else {
			entry.Dropped++
		}
	})
}

var verbs = map[string]string{"POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}

func (r *Run) writing(request *http.Request, target *apiRequest) func(*http.Response, error) {
	w := write{Verb: verbs[request.Method], Group: target.group, Version: target.version, Plural: target.plural, Subresource: target.subresource}
	if w.Verb == "" {
		return nil
	}
	if strings.Contains(request.Header.Get("Content-Type"), "apply-patch") {
		w.Verb = "apply"
	}
	name := target.name
	if w.Verb != "delete" {
		sent := readMetadata(sentBody(request))
		if w.SentResourceVersion = sent.ResourceVersion; name == "" {
			name = sent.Name
		}
	}
	finish := func(returned []byte) {
		defer r.controller.probe.Contain()
		if stored := readMetadata(returned); stored.Name != "" {
			// Empty and unknown differ: a rule may conclude from labels or owners that are known to be missing.
			if stored.Labels == nil {
				stored.Labels = map[string]string{}
			}
			stored.Owners = append([]owner{}, stored.Owners...)
			name, w.ResourceVersion, w.Labels, w.Owners = stored.Name, stored.ResourceVersion, &stored.Labels, &stored.Owners
		}
		if name != "" {
			w.Key = Key(target.namespace, name)
		}
		r.amend(func(entry *reconcileEntry) {
			if len(entry.Writes) < maxListed {
				entry.Writes = append(entry.Writes, w)
			} else {
				entry.Dropped++
			}
		})
	}
	return func(response *http.Response, err error) {
		if err == nil {
			w.Code = response.StatusCode
		}
		// Walking the stack is too dear for the routine update that succeeds, unless it may be part of a loop.
		if w.Code != http.StatusOK || r.followsWrite {
			w.site = here()
		}
		if err != nil || w.Code >= 300 || w.Subresource != "" && w.Subresource != "status" {
			finish(nil)
			return
		}
		response.Body = &peekedBody{ReadCloser: response.Body, closed: finish}
	}
}
