package probe

import (
	"sync"
	"sync/atomic"
)

// batchLength is how many entries wait before an event's goroutine files them. A run's goroutine leaves twice as
// many, so that it is seldom a reconcile that takes the time.
const batchLength = 64

// journal holds the entries that have happened and are not yet in the history. They are references and numbers as
// the operator had them. A hook runs after a wait for the network, when none of its code is in the processor's
// caches, so describing and packing many entries together costs a fraction of doing it for each.
//
// Whoever reads the history calls fileJournal first.
type journal struct {
	// filing keeps the batches in order, and guards what only filing uses. It is taken before probe.mu.
	filing sync.Mutex
	spare  []entry

	// The rest is guarded by probe.mu.
	entries []entry
	// bytes is at least what the entries keep alive.
	bytes int
	// unfiled also counts the batch that is being filed.
	unfiled int64
}

// note takes over an entry that keeps so many bytes alive. It needs the lock.
func (p *Probe) note(e entry, bytes int) {
	at := now()
	e.head().At = at
	p.journal.entries, p.journal.bytes = append(p.journal.entries, e), p.journal.bytes+bytes
	p.journal.unfiled++
	p.announce(&p.history.awaited)
	p.pulse.heardEntry(at)
}

// journalIsDue needs the lock.
func (p *Probe) journalIsDue(length int) bool {
	return len(p.journal.entries) >= length || p.journal.bytes >= p.budget.forJournal()
}

// describeIfUnsafe reads the objects before a run can change them, where reading a map during a write is fatal.
func (p *Probe) describeIfUnsafe(e entry) {
	if !mapsHaveViews {
		p.journal.filing.Lock()
		defer p.journal.filing.Unlock()
		e.describe()
	}
}

func (p *Probe) fileJournalIfOlder(than int64) {
	p.mu.Lock()
	isOlder := len(p.journal.entries) > 0 && p.journal.entries[0].head().At < than
	p.mu.Unlock()
	if isOlder {
		p.fileJournal()
	}
}

// fileJournal must be called without the lock.
func (p *Probe) fileJournal() {
	j := &p.journal
	j.filing.Lock()
	defer j.filing.Unlock()
	p.mu.Lock()
	batch := j.entries
	j.entries, j.bytes = j.spare, 0
	p.mu.Unlock()
	for at, e := range batch {
		p.file(e)
		batch[at] = nil
	}
	j.spare = batch[:0]
}

func (p *Probe) file(e entry) {
	var packed packedEntry
	isDescribed := survives(func() {
		e.describe()
		packed = pack(e)
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spares.keep(e)
	if p.journal.unfiled--; isDescribed {
		p.record(packed)
	} else {
		atomic.AddInt64(&p.lost, 1)
	}
}

func (*watchEntry) describe() {}
