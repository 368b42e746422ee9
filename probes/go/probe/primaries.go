package probe

type primarySummary struct {
	Controller        string    `json:"controller"`
	Key               string    `json:"key"`
	Cached            bool      `json:"cached"`
	UID               string    `json:"uid,omitempty"`
	ResourceVersion   string    `json:"resourceVersion,omitempty"`
	DeletionTimestamp string    `json:"deletionTimestamp,omitempty"`
	Finalizers        []string  `json:"finalizers,omitempty"`
	Phase             string    `json:"phase"`
	Attempt           int       `json:"attempt,omitempty"`
	QueuedAt          int64     `json:"queuedAt,omitempty"`
	RunningSince      int64     `json:"runningSince,omitempty"`
	Failures          *failures `json:"failures,omitempty"`
	Rescheduled       bool      `json:"rescheduled,omitempty"`
	NextRunAt         int64     `json:"nextRunAt,omitempty"`
	LastRunAt         int64     `json:"lastRunAt,omitempty"`
	LastError         *failure  `json:"lastError,omitempty"`
}

type failures struct {
	Count int   `json:"count"`
	Since int64 `json:"since"`
}

// matchingPrimaries gives the keys in the cache or in the queue's mirror whose state passes a test.
func (c *Controller) matchingPrimaries(q *query, cache *source, test func(s *primaryState, phase string) bool) (keys []string) {
	wanted := q.keyFilter()
	candidates := []string{q.Get("key")}
	if !q.given("key") {
		candidates = q.keysOf(cache)
	} else if cache.get(candidates[0]) == nil {
		candidates = nil
	}
	c.probe.mu.Lock()
	defer c.probe.mu.Unlock()
	overdueAt := c.overdueAt()
	if test(&primaryState{}, "idle") {
		for _, key := range candidates {
			if c.primaries[key] == nil && wanted(key) {
				keys = append(keys, key)
			}
		}
	}
	states := c.primaries
	if listed := q.listed(); listed != nil || q.given("key") {
		states = map[string]*primaryState{q.Get("key"): c.primaries[q.Get("key")]}
		for key := range listed {
			states[key] = c.primaries[key]
		}
	}
	for key, state := range states {
		if state != nil && test(state, state.phase(overdueAt)) && wanted(key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// progressOf says whether the key's state passes a test, which it may have ceased to do since it was listed.
func (c *Controller) progressOf(key string, test func(s *primaryState, phase string) bool) (primarySummary, bool) {
	c.probe.mu.Lock()
	defer c.probe.mu.Unlock()
	s, overdueAt := c.primaries[key], c.overdueAt()
	if s == nil {
		s = &primaryState{}
	}
	summary := primarySummary{
		Controller: c.name, Key: key, Phase: s.phase(overdueAt), Attempt: s.attempt, QueuedAt: s.waitingSince(overdueAt),
		Rescheduled: s.rescheduled, NextRunAt: s.nextRunAt, LastRunAt: s.lastRunAt, LastError: s.lastError,
	}
	if s.run != nil {
		summary.RunningSince = s.run.startedAt
	}
	if s.failedRuns > 0 {
		summary.Failures = &failures{s.failedRuns, s.failingSince}
	}
	return summary, test(s, summary.Phase)
}

func (p *Probe) requiredController(q *query) *Controller {
	name := q.required("controller")
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.controller(name)
	if c == nil {
		notFound("There is no controller %q.", name)
	}
	return c
}

func (p *Probe) readPrimaries(q *query) interface{} {
	c := p.requiredController(q)
	selector, wantedPhase, deleting, failing := q.labelSelector(), q.Get("phase"), q.flag("deleting"), q.flag("failing")
	cache, byNode := c.primarySource(), q.given("node")
	test := func(s *primaryState, phase string) bool {
		return !byNode && (wantedPhase == "" || phase == wantedPhase) && (!failing || s.lastError != nil)
	}
	var keys []string
	for _, key := range c.matchingPrimaries(q, cache, test) {
		if !selector.selects(cache, key) {
			continue
		}
		if deleting {
			deleted := false
			if o := cache.get(key); o == nil || !survives(func() { deleted = deletionTimestampOf(o) != "" }) || !deleted {
				continue
			}
		}
		keys = append(keys, key)
	}
	return q.page(keys, func(key string) interface{} {
		summary, passes := c.progressOf(key, test)
		if !passes {
			return nil
		}
		if o := cache.get(key); o != nil {
			summary.Cached = true
			survives(func() {
				summary.ResourceVersion = o.GetResourceVersion()
				summary.UID, summary.DeletionTimestamp, summary.Finalizers = uidOf(o), deletionTimestampOf(o), o.GetFinalizers()
			})
		}
		return summary
	})
}

// readNodes has nothing to count: Go operators have no workflows.
func (p *Probe) readNodes(q *query) interface{} {
	p.requiredController(q)
	return record{"items": []record{}}
}
