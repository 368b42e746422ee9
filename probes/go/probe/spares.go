package probe

import "unsafe"

const (
	// usualLookups and one write have their slots within a run's entry.
	usualLookups = 8
	spareBytes   = batchLength * int(unsafe.Sizeof(eventEntry{})+unsafe.Sizeof(reconcileEntry{}))
)

// spares are entries that have been filed and emptied, so that a hook has only to fill one in. They are guarded by
// probe.mu.
type spares struct {
	events []*eventEntry
	runs   []*reconcileEntry
}

// spareEvent must be called without the lock.
func (p *Probe) spareEvent() (e *eventEntry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.spares.events) - 1
	if last < 0 {
		return &eventEntry{}
	}
	e, p.spares.events = p.spares.events[last], p.spares.events[:last]
	return e
}

// spareRun must be called without the lock.
func (p *Probe) spareRun() (e *reconcileEntry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.spares.runs) - 1
	if last < 0 {
		return &reconcileEntry{}
	}
	e, p.spares.runs = p.spares.runs[last], p.spares.runs[:last]
	return e
}

// keep takes an entry to which nothing refers any more.
func (s *spares) keep(e entry) {
	switch e := e.(type) {
	case *eventEntry:
		if *e = (eventEntry{}); len(s.events) < batchLength {
			s.events = append(s.events, e)
		}
	case *reconcileEntry:
		if *e = (reconcileEntry{}); len(s.runs) < batchLength {
			s.runs = append(s.runs, e)
		}
	}
}
