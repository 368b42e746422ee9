package probe

// Listener records what one controller's handler does with the events of one informer.
type Listener struct {
	informer   *Informer
	controller *Controller
	// The rest is guarded by probe.mu. An informer calls a handler with one event at a time, but the handler may
	// keep the queue and add to it later.
	current *eventEntry
	// blind says that some predicates are not observed, so an event without requests may have been refused.
	blind bool
}

// Listen adds a handler's input to its controller. allFilters says that Refused is called for every predicate.
func (i *Informer) Listen(controller *Controller, input Input, allFilters bool) *Listener {
	input.Source = i.options.Source
	controller.AddInput(input)
	i.update(func() { i.listeners++ })
	return &Listener{informer: i, controller: controller, blind: !allFilters}
}

// Deliver records an "add", "update" or "delete" around the call that handles it. A panic in that call passes.
func (l *Listener) Deliver(action string, before, item interface{}, handle func()) {
	if !l.informer.probe.recordsHistory() {
		handle()
		return
	}
	event := l.begin(action, before, item)
	returned := false
	defer func() {
		var value interface{}
		if !returned {
			value = recover()
		}
		l.end(event, returned, value)
		if value != nil {
			panic(value)
		}
	}()
	handle()
	returned = true
}

func (l *Listener) begin(action string, before, item interface{}) *eventEntry {
	defer l.informer.probe.Contain()
	event := l.informer.newEvent(action, before, item)
	l.withLock(func() { l.current = event })
	return event
}

func (l *Listener) end(event *eventEntry, returned bool, panicValue interface{}) {
	if event == nil {
		return
	}
	defer l.informer.probe.Contain()
	l.withLock(func() { l.current = nil })
	event.Controller = l.controller.name
	switch {
	case !returned:
		event.Fate, event.Error = "failed", panicFailure(panicValue)
	case len(event.Primaries) > 0:
		event.Fate = "mapped"
	case event.Filter != "":
		event.Fate = "filtered"
	case !l.blind:
		event.Fate = "unmapped"
	}
	l.informer.probe.recordEvent(event)
}

func (l *Listener) withLock(change func()) {
	l.informer.probe.mu.Lock()
	defer l.informer.probe.mu.Unlock()
	change()
}

// Refused says that the named predicate dropped the current event.
func (l *Listener) Refused(filter string) {
	l.withLock(func() {
		if l.current != nil {
			l.current.Filter = filter
		}
	})
}

// Mapped says that the current event leads to a request for this key. Call it before the key is queued.
func (l *Listener) Mapped(key string) {
	if !l.informer.probe.recordsHistory() {
		return
	}
	l.controller.update(key, func(s *primaryState) bool {
		event := l.current
		if event == nil || has(event.Primaries, key) {
			return true
		}
		if event.editedFrom != 0 {
			s.followEdit(event.editedFrom, versionOf(event.ResourceVersion))
		}
		if len(event.Primaries) < maxListed {
			event.Primaries = append(event.Primaries, key)
		}
		if len(s.causes) < maxListed && !l.informer.probe.isShortOfMemory() {
			s.causes = append(s.causes, cause{"event", event.Source, event.Key, event.Action, event.ResourceVersion})
		} else {
			s.dropped++
		}
		return true
	})
}

func (i *Informer) newEvent(action string, before, item interface{}) *eventEntry {
	o, ok := asObject(item)
	if !ok {
		return nil
	}
	event := i.probe.spareEvent()
	*event = eventEntry{
		Source: i.options.Source, Key: keyOf(o), Action: action, ResourceVersion: o.GetResourceVersion(), Fate: "unknown",
		informer: i, object: o,
	}
	if old, ok := asObject(before); ok {
		// A resync repeats every object. It is no news unless a controller acts on it.
		if event.resync = old.GetResourceVersion() == event.ResourceVersion; !event.resync {
			event.before = old
		}
		if o.GetGeneration() > old.GetGeneration() {
			event.editedFrom = versionOf(old.GetResourceVersion())
		}
	}
	i.probe.describeIfUnsafe(event)
	return event
}

func (e *eventEntry) describe() {
	if e.object == nil {
		return
	}
	e.UID, e.Owners = uidOf(e.object), ownersOf(e.object)
	if e.before != nil {
		u := e.informer.updateOf(e.before, e.object, e.ResourceVersion)
		e.Manager, e.comparison = u.manager, u.changes
	}
	e.before, e.object = nil, nil
}

func (p *Probe) recordEvent(event *eventEntry) {
	if event.resync && event.Fate != "mapped" {
		return
	}
	p.mu.Lock()
	// Objects of unknown size are not left waiting.
	bytes := p.budget.forJournal()
	if length := event.informer.longestEvent; length > 0 {
		bytes = decodedPerByte*length + event.Error.bytes()
	}
	p.note(event, bytes)
	isDue := p.journalIsDue(batchLength)
	p.mu.Unlock()
	if isDue {
		p.fileJournal()
	}
}
