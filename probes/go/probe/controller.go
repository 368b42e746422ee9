package probe

import (
	"fmt"
	"reflect"
	"time"
)

// Controller is the probe's record of one controller and its queue. An adapter for a framework, such as
// ctrlprobe, keeps it current.
type Controller struct {
	probe *Probe
	name  string
	code  *Code

	// The rest is guarded by probe.mu.
	running     bool
	inputs      []Input
	unavailable []unavailable
	primaries   map[string]*primaryState
	// busy counts the keys in each phase but idle.
	busy    map[string]int
	version int64
}

// Input says how a controller listens to one cache.
type Input struct {
	Source string `json:"source"`
	// Type is the type of the source, which is known before its informer exists.
	Type    Type     `json:"-"`
	Role    string   `json:"role"`
	Mapper  *Mapper  `json:"mapper,omitempty"`
	Filters []Filter `json:"filters,omitempty"`
}

// Mapper says how an object leads to the primaries that are reconciled for it.
type Mapper struct {
	// Kind is "self", "owner" or "custom".
	Kind string `json:"kind"`
	Code *Code  `json:"code,omitempty"`
}

// Filter is a predicate.
type Filter struct {
	Name string `json:"name"`
	Code *Code  `json:"code,omitempty"`
}

type unavailable struct {
	What   string `json:"what"`
	Reason string `json:"reason"`
}

// primaryState mirrors the queue's state for one key, because a queue cannot be enumerated.
type primaryState struct {
	queued, running bool
	// abandoned says that the last run failed with an error that is not retried.
	abandoned bool
	// wrote says that the last run wrote to the API server.
	wrote     bool
	failures  int
	nextRunAt int64
	lastRunAt int64
	lastError *failure
	causes    []cause
	dropped   int
}

func (s *primaryState) phase() string {
	switch {
	case s.running:
		return "running"
	case s.queued:
		return "queued"
	case s.abandoned:
		return "failed"
	case s.lastError != nil:
		return "retrying"
	}
	return "idle"
}

// AddController adds a controller. A name that is taken gets a number.
func (p *Probe) AddController(name string, code *Code) *Controller {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := &Controller{probe: p, name: name, code: code, primaries: map[string]*primaryState{}, busy: map[string]int{}}
	for n := 2; p.controller(c.name) != nil; n++ {
		c.name = fmt.Sprintf("%s#%d", name, n)
	}
	p.controllers = append(p.controllers, c)
	p.stateVersion++
	return c
}

func (p *Probe) controller(name string) *Controller {
	for _, c := range p.controllers {
		if c.name == name {
			return c
		}
	}
	return nil
}

func (c *Controller) configure(change func()) {
	c.probe.mu.Lock()
	defer c.probe.mu.Unlock()
	change()
	c.probe.stateVersion++
}

// SetRunning says whether the controller's workers take keys from its queue.
func (c *Controller) SetRunning(running bool) {
	c.configure(func() { c.running = running })
}

// SetUnavailable names a part of the controller that cannot be read.
func (c *Controller) SetUnavailable(what, reason string) {
	c.configure(func() { c.unavailable = append(c.unavailable, unavailable{what, reason}) })
}

// AddInput adds an input, unless the controller has an equal one. Only the first primary input keeps that role.
func (c *Controller) AddInput(input Input) {
	c.configure(func() {
		for _, known := range c.inputs {
			if known.Source == input.Source && reflect.DeepEqual(known.Mapper, input.Mapper) && reflect.DeepEqual(known.Filters, input.Filters) {
				return
			}
		}
		if c.primaryInput() != nil {
			input.Role = "secondary"
		}
		c.inputs = append(c.inputs, input)
	})
}

func (c *Controller) primaryInput() *Input {
	for at := range c.inputs {
		if c.inputs[at].Role == "primary" {
			return &c.inputs[at]
		}
	}
	return nil
}

func (c *Controller) update(key string, change func(*primaryState)) {
	c.probe.mu.Lock()
	defer c.probe.mu.Unlock()
	state := c.primaries[key]
	if state == nil {
		state = &primaryState{}
		c.primaries[key] = state
	}
	before := state.phase()
	change(state)
	if before != "idle" {
		c.busy[before]--
	}
	if after := state.phase(); after != "idle" && c.primaries[key] != nil {
		c.busy[after]++
	}
	c.version++
}

// Queued says that a key was added to the queue, to run at once or after a delay.
func (c *Controller) Queued(key string, delay time.Duration) {
	c.update(key, func(s *primaryState) {
		at := now() + int64(delay/time.Millisecond)
		if delay <= 0 {
			s.queued = true
		} else if s.nextRunAt == 0 || at < s.nextRunAt {
			s.nextRunAt = at
		}
	})
}

// forgetPrimary drops what is known of a deleted object. If a predicate drops the delete, no last run does that.
func (p *Probe) forgetPrimary(source, key string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.controllers {
		state, input := c.primaries[key], c.primaryInput()
		if state == nil || input == nil || input.Source != source || len(state.causes) > 0 || state.nextRunAt != 0 {
			continue
		}
		if phase := state.phase(); phase == "failed" {
			c.busy[phase]--
		} else if phase != "idle" {
			continue
		}
		delete(c.primaries, key)
	}
}

// cached finds a primary in the store. It must be called without the lock.
func (c *Controller) cached(key string) object {
	return c.primarySource().get(key)
}

func (c *Controller) primarySource() *source {
	c.probe.mu.Lock()
	defer c.probe.mu.Unlock()
	if input := c.primaryInput(); input != nil {
		return c.probe.source(input.Source)
	}
	return nil
}
