package probe

// A routine write repeats for a reason that needs no looking into. Each is compared, and has its caller, on an
// operator that is not busy. On one that stays busy, a sample is.
const (
	routineBurst      = 100
	routineIntervalMs = 2000
)

// isRoutine takes the versions that the write sent and got back.
func (r *Run) isRoutine(x *exchange, w *write) bool {
	r.controller.probe.mu.Lock()
	wrotePrimary := r.wrotePrimary
	r.controller.probe.mu.Unlock()
	if wrotePrimary || len(w.Warnings) > 0 {
		return false
	}
	kept := w.ResourceVersion != "" && (w.ResourceVersion == w.SentResourceVersion || w.ResourceVersion == x.cachedVersion)
	if kept {
		// To write the status, or to apply, on every run without comparing is the usual way.
		return w.Subresource != "" || w.Verb == "apply"
	}
	return r.edited
}

func (p *Probe) samplesRoutine() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	at := now()
	if p.routinePaidUntil > at {
		return false
	}
	if earliest := at - routineBurst*routineIntervalMs; p.routinePaidUntil < earliest {
		p.routinePaidUntil = earliest
	}
	p.routinePaidUntil += routineIntervalMs
	return true
}

// noteWrite remembers that the run has written its primary itself, as opposed to a subresource.
func (r *Run) noteWrite(w *write) {
	if w.Subresource != "" || w.Key != r.primary {
		return
	}
	if own := r.controller.primarySource(); own == nil || own.kind.Plural == w.Plural && own.kind.Group == w.Group {
		r.controller.probe.mu.Lock()
		defer r.controller.probe.mu.Unlock()
		r.wrotePrimary = true
	}
}
