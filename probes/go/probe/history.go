package probe

import (
	"sync/atomic"
)

const (
	maxHistoryLength = 1 << 15
	// The ring has a place for each of these in the budget.
	usualEntryBytes = 512
	briefKeys       = 10
)

type header struct {
	Seq  int64  `json:"seq"`
	At   int64  `json:"at"`
	Type string `json:"type"`
}

func (h *header) head() *header { return h }

type entry interface {
	head() *header
	// describe reads what the entry only refers to. A second call does nothing.
	describe()
	subject() subject
	// pack takes all but the header and the subject.
	pack(*packer)
}

type eventEntry struct {
	header
	Controller      string   `json:"controller,omitempty"`
	Source          string   `json:"source"`
	Key             string   `json:"key"`
	Action          string   `json:"action"`
	ResourceVersion string   `json:"resourceVersion,omitempty"`
	UID             string   `json:"uid,omitempty"`
	Owners          []owner  `json:"owners,omitempty"`
	Fate            string   `json:"fate"`
	Filter          string   `json:"filter,omitempty"`
	Primaries       []string `json:"primaries,omitempty"`
	Error           *failure `json:"error,omitempty"`
	Manager         string   `json:"manager,omitempty"`
	// Changes is worked out from the comparison when a client asks.
	Changes encoded `json:"changes,omitempty"`

	informer *Informer
	// before is nil but for an update to another version.
	before, object object
	resync         bool
	// editedFrom is the version before an update that raised the generation.
	editedFrom uint64
	comparison comparisonID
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
	Reads           []directRead  `json:"reads,omitempty"`
	Writes          []write       `json:"writes"`
	Outcome         string        `json:"outcome"`
	Error           *failure      `json:"error,omitempty"`
	Dropped         int           `json:"dropped,omitempty"`

	// Lookups is made of these when a client asks.
	lookups []lookupSlot
	// cached is the primary as the run found it.
	cached object
	room   struct {
		lookups [usualLookups]lookupSlot
		writes  [1]write
	}
}

// abridge leaves a lookup that found all it tried only its first keys, and none its time.
func (r *reconcileEntry) abridge() {
	first := func(keys []string) []string {
		if len(keys) > briefKeys {
			return keys[:briefKeys]
		}
		return keys
	}
	for at := range r.Lookups {
		lookup := &r.Lookups[at]
		if lookup.At = 0; lookup.FoundCount >= len(lookup.Tried) {
			lookup.Tried, lookup.Found = first(lookup.Tried), first(lookup.Found)
		}
	}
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
	ring    []packedEntry
	latest  int64
	dropped int64
	bytes   int
	awaited bool
}

func newHistory(budgetBytes int) history {
	return history{ring: make([]packedEntry, greater(1, lesser(maxHistoryLength, budgetBytes/usualEntryBytes)))}
}

func (h *history) slot(seq int64) *packedEntry {
	return &h.ring[seq%int64(len(h.ring))]
}

// record needs the lock.
func (p *Probe) record(packed packedEntry) {
	h := &p.history
	if h.latest-h.dropped == int64(len(h.ring)) {
		h.dropOldest()
	}
	h.latest++
	*h.slot(h.latest), h.bytes = packed, h.bytes+textBytes(string(packed))
	p.trim()
}

func (h *history) dropOldest() bool {
	if h.dropped == h.latest {
		return false
	}
	h.dropped++
	oldest := h.slot(h.dropped)
	h.bytes -= textBytes(string(*oldest))
	*oldest = ""
	return true
}

type numbered struct {
	seq    int64
	packed packedEntry
}

// page gives the matches after a number, oldest first, or when that is negative the newest first. It looks no
// further than it must, since the operator's goroutines wait for the lock meanwhile.
func (h *history) page(after, before int64, limit int, filter *historyFilter) (items []numbered, more bool) {
	first, last := h.dropped+1, h.latest
	if after >= h.latest {
		return []numbered{}, false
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
	items = []numbered{}
	for ; first <= seq && seq <= last && !more; seq += step {
		if e := *h.slot(seq); filter.matches(e) {
			if more = len(items) == limit; !more {
				items = append(items, numbered{seq, e})
			}
		}
	}
	return items, more
}

type historyPage struct {
	Oldest int64 `json:"oldest"`
	Latest int64 `json:"latest"`
	More   bool  `json:"more"`
	Lost   int64 `json:"lost"`
}

type historyFilter struct {
	entryType, controller, primary, source, key string
	// primarySources gives the id of each controller's own cache.
	primarySources map[string]string
}

func (f *historyFilter) matches(e packedEntry) bool {
	fits := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	about, isMapped := e.subject(f.primary)
	if !fits(f.entryType, about.entryType) || !fits(f.controller, about.controller) || !fits(f.source, about.source) {
		return false
	}
	if about.entryType == "reconcile" {
		return fits(f.primary, about.key) && f.key == ""
	}
	return fits(f.key, about.key) &&
		(f.primary == "" || isMapped || about.key == f.primary && f.primarySources[about.controller] == about.source)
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
	p.fileJournal()
	page := historyPage{Lost: atomic.LoadInt64(&p.lost)}

	p.mu.Lock()
	for _, c := range p.controllers {
		if input := c.primaryInput(); input != nil {
			filter.primarySources[c.name] = input.Source
		}
	}
	page.Oldest, page.Latest = p.history.dropped+1, p.history.latest
	entries, more := p.history.page(after, before, limit, &filter)
	p.mu.Unlock()

	var items []encoded
	for at := 0; at < len(entries) && (at == 0 || !q.pageIsFull()); at++ {
		e := entries[at].packed.unpack(entries[at].seq)
		p.complete(e, brief)
		items, entries[at] = append(items, q.encode(e)), numbered{}
	}
	page.More = more || len(items) < len(entries)
	for first, last := 0, len(items)-1; after < 0 && first < last; first, last = first+1, last-1 {
		items[first], items[last] = items[last], items[first]
	}
	return q.list(page, items)
}

// complete adds what has waited for a reader.
func (p *Probe) complete(e entry, brief bool) {
	switch e := e.(type) {
	case *eventEntry:
		if !brief {
			e.Changes = p.resultOf(e.comparison)
		}
	case *reconcileEntry:
		e.Lookups = make([]lookupFacts, len(e.lookups))
		for at := range e.lookups {
			e.Lookups[at] = e.lookups[at].facts()
		}
		for at := range e.Reads {
			e.Reads[at].Caller = e.Reads[at].site.caller()
		}
		for at := range e.Writes {
			w := &e.Writes[at]
			w.Labels, w.Owners = w.stored.decode()
			// The rules, which read briefly, have no use for the sample of a busy operator's routine writes.
			if w.Routine = w.Routine && (brief || w.comparison == 0); !w.Routine {
				w.Caller, w.Fields = w.site.caller(), p.resultOf(w.comparison)
			}
		}
		if brief {
			e.abridge()
		}
	}
}
