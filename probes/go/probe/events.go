package probe

import (
	"fmt"
	"net/http"
	"sort"
	"time"
)

const (
	// Waking up is most of what a stream costs the operator, and an editor redraws only every 200 ms.
	changeInterval = 100 * time.Millisecond
	heartbeat      = 800 * time.Millisecond
)

// counters rise with every change. A stream compares them, so the operator does no work for a listener.
type counters struct {
	sources, controllers map[string]int64
	state, history       int64
}

func (p *Probe) counters() counters {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := counters{map[string]int64{}, map[string]int64{}, p.stateVersion, p.history.latest}
	for _, i := range p.informers {
		c.sources[i.options.Source] += i.version
	}
	for _, controller := range p.controllers {
		c.controllers[controller.name] = controller.version
		if input := controller.primaryInput(); input != nil {
			c.controllers[controller.name] += c.sources[input.Source]
		}
	}
	return c
}

func changedNames(before, after map[string]int64) []string {
	names := []string{}
	for name, version := range after {
		if old, known := before[name]; !known || old != version {
			names = append(names, name)
		}
	}
	sort.Strings(names)
	return names
}

func (e *endpoint) stream(w http.ResponseWriter, request *http.Request) {
	select {
	case e.streams <- struct{}{}:
		defer func() { <-e.streams }()
	default:
		panic(refusal{http.StatusTooManyRequests, "busy", fmt.Sprintf("At most %d event streams may be open.", maxStreams)})
	}
	w.Header().Set("Content-Type", "text/event-stream")
	ticker := time.NewTicker(changeInterval)
	defer ticker.Stop()
	sent, sentAt := counters{state: -1}, time.Time{}
	for {
		current := e.probe.counters()
		sources, controllers := changedNames(sent.sources, current.sources), changedNames(sent.controllers, current.controllers)
		state := current.state != sent.state
		if state || len(sources)+len(controllers) > 0 || current.history != sent.history || time.Since(sentAt) >= heartbeat {
			data, _ := encodeJSON(record{ // These values always encode.
				"instance": e.probe.instance, "now": now(), "sources": sources, "controllers": controllers, "state": state, "history": current.history,
			})
			if _, err := fmt.Fprintf(w, "event: changed\ndata: %s\n\n", data); err != nil {
				return
			}
			w.(http.Flusher).Flush()
			sent, sentAt = current, time.Now()
		}
		select {
		case <-ticker.C:
		case <-request.Context().Done():
			return
		}
	}
}
