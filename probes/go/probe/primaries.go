package probe

type primarySummary struct {
	Controller        string   `json:"controller"`
	Key               string   `json:"key"`
	Cached            bool     `json:"cached"`
	UID               string   `json:"uid,omitempty"`
	ResourceVersion   string   `json:"resourceVersion,omitempty"`
	DeletionTimestamp string   `json:"deletionTimestamp,omitempty"`
	Finalizers        []string `json:"finalizers,omitempty"`
	Phase             string   `json:"phase"`
	Attempt           int      `json:"attempt,omitempty"`
	NextRunAt         int64    `json:"nextRunAt,omitempty"`
	LastRunAt         int64    `json:"lastRunAt,omitempty"`
	LastError         *failure `json:"lastError,omitempty"`
}

// allPrimaries has a copy of the state of each key in the queue's mirror, and an idle one for each other cached key.
func (c *Controller) allPrimaries(cache *source, wanted func(key string) bool) map[string]*primaryState {
	keys := cache.keys()
	all := map[string]*primaryState{}
	idle := &primaryState{}
	for _, key := range keys {
		if wanted(key) {
			all[key] = idle
		}
	}
	c.probe.mu.Lock()
	defer c.probe.mu.Unlock()
	for key, state := range c.primaries {
		if wanted(key) {
			copied := *state
			all[key] = &copied
		}
	}
	return all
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
	wanted, selector, phase, deleting := q.keyFilter(), q.labelSelector(), q.Get("phase"), q.flag("deleting")
	cache := c.primarySource()
	all := c.allPrimaries(cache, wanted)
	var keys []string
	for key, state := range all {
		if q.given("node") || phase != "" && state.phase() != phase || !selector.selects(cache, key) {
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
		s := all[key]
		summary := primarySummary{Controller: c.name, Key: key, Phase: s.phase(), Attempt: s.failures, NextRunAt: s.nextRunAt, LastRunAt: s.lastRunAt, LastError: s.lastError}
		if o := cache.get(key); o != nil {
			object := summarize(cache.id, key, o)
			summary.Cached, summary.UID, summary.ResourceVersion = true, object.UID, object.ResourceVersion
			summary.DeletionTimestamp, summary.Finalizers = object.DeletionTimestamp, object.Finalizers
		}
		return summary
	})
}

// readNodes has nothing to count: Go operators have no workflows.
func (p *Probe) readNodes(q *query) interface{} {
	p.requiredController(q)
	return record{"items": []record{}}
}
