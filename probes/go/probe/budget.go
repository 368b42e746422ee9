package probe

const (
	maxBudget = 32 << 20
	// baseBytes is for the endpoint, the compiled patterns and the operator's wiring.
	baseBytes = 256 << 10
)

// budget is the memory that the probe may keep alive. Every buffer draws on it. It is guarded by probe.mu, but for
// the limit, which does not change.
//
// The history and the comparisons give way to everything else, and so have no fixed share. They leave some room
// free, so that an ordinary request costs no history.
type budget struct {
	limit int
	// The history, the comparisons and the fingerprints count their own bytes.
	primaries, requests, work int
}

func newBudget(heapLimit int64) budget {
	if heapLimit > 0 && heapLimit/10 < maxBudget {
		return budget{limit: int(heapLimit / 10)}
	}
	return budget{limit: maxBudget}
}

func (b *budget) forKept() int         { return b.limit / 8 * 5 }
func (b *budget) forComparisons() int  { return b.limit / 4 }
func (b *budget) forFingerprints() int { return b.limit / 4 }
func (b *budget) forPrimaries() int    { return b.limit / 4 }
func (b *budget) forRequests() int     { return b.limit / 32 }
func (b *budget) forJournal() int      { return b.limit / 32 }
func (b *budget) forOnePage() int      { return b.limit / 8 }
func (b *budget) forOneTask() int      { return b.limit / 16 * 7 }

// fixedBytes is what the probe cannot drop to make room.
func (p *Probe) fixedBytes() int {
	return baseBytes + spareBytes + len(p.history.ring)*stringBytes + ranks*maxComparisons*comparisonBytes + secrets.bytes() + p.budget.primaries + p.budget.requests + p.journal.bytes
}

func (p *Probe) heldBytes() int {
	return p.fixedBytes() + p.history.bytes + p.comparisons.bytes + p.budget.work
}

// trim drops the probe's own data until the rest fits. It follows every rise in what the probe holds.
func (p *Probe) trim() {
	b, c := &p.budget, &p.comparisons
	for {
		held := p.heldBytes()
		if held <= b.limit && held-b.work <= b.forKept() && c.bytes <= b.forComparisons() {
			return
		}
		if !(c.bytes > b.forComparisons()/2 && c.dropOne() || p.history.dropOldest() || c.dropOne()) {
			return
		}
	}
}

// reserve makes room for work, unless there would be none even without a history. Undo it with release.
func (p *Probe) reserve(bytes int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.reserveLocked(bytes)
}

func (p *Probe) reserveLocked(bytes int) bool {
	if p.fixedBytes()+p.budget.work+bytes > p.budget.limit {
		return false
	}
	p.budget.work += bytes
	p.trim()
	return true
}

func (p *Probe) release(bytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.budget.work -= bytes
}

// task runs work that needs this much memory for a moment, such as reading a body, if it fits. Tasks take turns.
func (p *Probe) task(bytes int, work func()) bool {
	p.tasks.Lock()
	defer p.tasks.Unlock()
	if bytes > p.budget.forOneTask() || !p.reserve(bytes) {
		return false
	}
	defer p.release(bytes)
	work()
	return true
}
