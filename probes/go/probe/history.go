package probe

import (
	"sort"
	"sync/atomic"
)

const (
	historyLength   = 1 << 15
	maxHistoryBytes = 26 << 20
	// comparableUpdates bounds how many superseded objects the history keeps alive to show what changed.
	comparableUpdates = 200
	briefKeys         = 10
)

type header struct {
	Seq  int64  `json:"seq"`
	At   int64  `json:"at"`
	Type string `json:"type"`
}

func (h *header) head() *header { return h }

// entry does not change once it is in the history, but for an event's versions.
type entry interface {
	head() *header
	// bytes is roughly what the entry keeps alive.
	bytes() int
}

type eventEntry struct {
	header
	Controller      string        `json:"controller,omitempty"`
	Source          string        `json:"source"`
	Key             string        `json:"key"`
	Action          string        `json:"action"`
	ResourceVersion string        `json:"resourceVersion,omitempty"`
	UID             string        `json:"uid,omitempty"`
	Owners          []owner       `json:"owners,omitempty"`
	Fate            string        `json:"fate"`
	Filter          string        `json:"filter,omitempty"`
	Primaries       []string      `json:"primaries,omitempty"`
	Error           *failure      `json:"error,omitempty"`
	Changes         []fieldChange `json:"changes,omitempty"`

	resync   bool
	versions *versions
}

type reconcileEntry struct {
	header
	Controller      string        `json:"controller"`
	Primary         string        `json:"primary"`
	Kind            string        `json:"kind"`
	StartedAt       int64         `json:"startedAt"`
	UID             string        `json:"uid,omitempty"`
	ResourceVersion string        `json:"resourceVersion,omitempty"`
	Attempt         int           `json:"attempt,omitempty"`
	Causes          []cause       `json:"causes"`
	Lookups         []lookupFacts `json:"lookups"`
	Writes          []write       `json:"writes"`
	Outcome         string        `json:"outcome"`
	Error           *failure      `json:"error,omitempty"`
	Dropped         int           `json:"dropped,omitempty"`
}

// brief gives a copy in which a lookup that found all it tried has only its first keys.
func (r reconcileEntry) brief() *reconcileEntry {
	first := func(keys []string) []string {
		if len(keys) > briefKeys {
			return keys[:briefKeys]
		}
		return keys
	}
	r.Lookups = append([]lookupFacts{}, r.Lookups...)
	for at := range r.Lookups {
		if lookup := &r.Lookups[at]; lookup.FoundCount >= len(lookup.Tried) {
			lookup.Tried, lookup.Found = first(lookup.Tried), first(lookup.Found)
		}
	}
	return &r
}

type watchEntry struct {
	header
	Source          string      `json:"source"`
	Namespace       string      `json:"namespace,omitempty"`
	Action          string      `json:"action"`
	ResourceVersion string      `json:"resourceVersion,omitempty"`
	Error           *watchError `json:"error,omitempty"`
}

// history is a ring of the latest entries. It is guarded by probe.mu.
type history struct {
	ring    [historyLength]entry
	latest  int64
	dropped int64
	bytes   int
	updates [comparableUpdates]*eventEntry
	next    int
}

func (h *history) add(entryType string, e entry) {
	for h.bytes += e.bytes(); h.dropped < h.latest && (h.latest-h.dropped == historyLength || h.bytes > maxHistoryBytes); {
		h.dropped++
		h.bytes -= h.ring[h.dropped%historyLength].bytes()
		h.ring[h.dropped%historyLength] = nil
	}
	h.latest++
	*e.head() = header{Seq: h.latest, At: now(), Type: entryType}
	h.ring[h.latest%historyLength] = e
	if event, ok := e.(*eventEntry); ok && event.versions != nil {
		if old := h.updates[h.next]; old != nil {
			old.versions = nil
		}
		h.updates[h.next], h.next = event, (h.next+1)%comparableUpdates
	}
}

// page gives the oldest matches after a number, or the newest when that is negative. It looks no further than
// it must, since the operator's goroutines wait for the lock meanwhile.
func (h *history) page(after, before int64, limit int, filter *historyFilter) (items []entry, more bool) {
	first, last := h.dropped+1, h.latest
	if after >= h.latest {
		return []entry{}, false
	}
	if after >= first {
		first = after + 1
	}
	if before >= 0 && before <= last {
		last = before - 1
	}
	seq, step := first, int64(1)
	if after < 0 {
		seq, step = last, -1
	}
	items = []entry{}
	for ; first <= seq && seq <= last && !more; seq += step {
		if e := h.ring[seq%historyLength]; filter.matches(e) {
			if more = len(items) == limit; !more {
				items = append(items, e)
			}
		}
	}
	sort.Slice(items, func(a, b int) bool { return items[a].head().Seq < items[b].head().Seq })
	return items, more
}

type historyPage struct {
	Items  []entry `json:"items"`
	Oldest int64   `json:"oldest"`
	Latest int64   `json:"latest"`
	More   bool    `json:"more"`
	Lost   int64   `json:"lost"`
}

type historyFilter struct {
	entryType, controller, primary, source, key string
	// primarySources gives the id of each controller's own cache.
	primarySources map[string]string
}

func (f *historyFilter) matches(e entry) bool {
	fits := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	if !fits(f.entryType, e.head().Type) {
		return false
	}
	switch e := e.(type) {
	case *eventEntry:
		onPrimary := e.Key == f.primary && f.primarySources[e.Controller] == e.Source
		return fits(f.controller, e.Controller) && fits(f.source, e.Source) && fits(f.key, e.Key) &&
			(f.primary == "" || onPrimary || has(e.Primaries, f.primary))
	case *reconcileEntry:
		return fits(f.controller, e.Controller) && fits(f.primary, e.Primary) && f.source == "" && f.key == ""
	case *watchEntry:
		return fits(f.source, e.Source) && f.controller == "" && f.primary == "" && f.key == ""
	}
	return false
}

func (p *Probe) readHistory(q *query) interface{} {
	filter := historyFilter{
		entryType:      q.oneOf("type", "", "event", "reconcile", "watch"),
		controller:     q.Get("controller"),
		primary:        q.Get("primary"),
		source:         q.Get("source"),
		key:            q.Get("key"),
		primarySources: map[string]string{},
	}
	after, before, limit, brief := q.count("after", -1), q.count("before", -1), q.limit("limit"), q.flag("brief")
	page := historyPage{Lost: atomic.LoadInt64(&p.lost)}

	p.mu.Lock()
	for _, c := range p.controllers {
		if input := c.primaryInput(); input != nil {
			filter.primarySources[c.name] = input.Source
		}
	}
	page.Oldest, page.Latest = p.history.dropped+1, p.history.latest
	page.Items, page.More = p.history.page(after, before, limit, &filter)
	for at, e := range page.Items {
		if event, ok := e.(*eventEntry); ok {
			copied := *event
			page.Items[at] = &copied
		}
	}
	p.mu.Unlock()

	for at, e := range page.Items {
		if event, ok := e.(*eventEntry); ok && !brief && event.versions != nil {
			event.Changes = event.versions.changes()
		} else if run, ok := e.(*reconcileEntry); ok && brief {
			page.Items[at] = run.brief()
		}
	}
	return page
}
