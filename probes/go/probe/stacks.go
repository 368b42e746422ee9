package probe

import (
	"bytes"
	"fmt"
	"net/http"
	"runtime"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// A dump stops every goroutine, so the next waits for a second, and for a hundred times as long as it took.
	dumpInterval   = time.Second
	dumpRestFactor = 100
	maxGoroutines  = 10000
	// goroutineDumpBytes is a first guess, which doubles for as long as dumps are cut short.
	goroutineDumpBytes = 2 << 10
	// Below the innermost frames, only the operator's own are given.
	maxStackFrames = 2 * maxFrames
)

type goroutineStack struct {
	State  string `json:"state"`
	Frames []Code `json:"frames"`
}

type runStacks struct {
	Primary string           `json:"primary"`
	At      int64            `json:"at"`
	HeldMs  int64            `json:"heldMs,omitempty"`
	Stacks  []goroutineStack `json:"stacks"`
}

// dumps has the stacks of the runs in the latest dump of all goroutines, which is the only way in Go to see
// another's stack.
type dumps struct {
	mu       sync.Mutex
	at       int64
	next     time.Time
	doubling uint
	byRun    map[*Run]goroutineStack
}

// runs gives the reconciles in progress, of one controller or of all.
func (p *Probe) runs(of *Controller) (runs []*Run) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.controllers {
		for _, state := range c.active {
			if state.run != nil && (of == nil || of == c) {
				runs = append(runs, state.run)
			}
		}
	}
	return runs
}

func (p *Probe) readStacks(q *query) interface{} {
	c, wanted := p.requiredController(q), q.keyFilter()
	asked := func() (runs []*Run) {
		for _, run := range p.runs(c) {
			if wanted(run.primary) {
				runs = append(runs, run)
			}
		}
		return runs
	}
	d := &p.dumps
	d.mu.Lock()
	defer d.mu.Unlock()
	runs, unseen := asked(), false
	for _, run := range runs {
		_, seen := d.byRun[run]
		unseen = unseen || !seen
	}
	if wait := time.Until(d.next); len(runs) > 0 && (wait <= 0 || unseen && wait <= dumpInterval) {
		time.Sleep(wait)
		p.dump()
		runs = asked()
	}
	sort.Slice(runs, func(a, b int) bool { return lessUTF16(runs[a].primary, runs[b].primary) })
	items, held := []runStacks{}, p.pauses.total()
	for _, run := range runs {
		item := runStacks{Primary: run.primary, At: d.at, HeldMs: held - run.heldBefore, Stacks: []goroutineStack{}}
		if stack, seen := d.byRun[run]; seen {
			item.Stacks = append(item.Stacks, stack)
		}
		items = append(items, item)
	}
	return record{"items": items}
}

// dump needs the lock of the dumps.
func (p *Probe) dump() {
	d, goroutines := &p.dumps, runtime.NumGoroutine()
	if goroutines > maxGoroutines {
		panic(refusal{http.StatusServiceUnavailable, "unavailable", fmt.Sprintf("The operator has over %d goroutines, and taking their stacks would stop it for too long.", maxGoroutines)})
	}
	size := lesser((goroutines+32)*goroutineDumpBytes<<d.doubling, p.budget.forOneTask())
	p.task(size, func() {
		// Holding the runs keeps their addresses from being given to others.
		runs, buffer, began := p.runs(nil), make([]byte, size), time.Now()
		text := buffer[:runtime.Stack(buffer, true)]
		rest := dumpRestFactor * time.Since(began)
		if rest < dumpInterval {
			rest = dumpInterval
		}
		if len(text) == size && size < p.budget.forOneTask() {
			d.doubling++
		}
		d.at, d.next, d.byRun = now(), time.Now().Add(rest), stacksOf(runs, text)
	})
}

var followFrame = ownPackage + ".(*Run).follow("

func stacksOf(runs []*Run, dump []byte) map[*Run]goroutineStack {
	byAddress := map[string]*Run{}
	for _, run := range runs {
		byAddress[fmt.Sprintf("%p", run)] = run
	}
	stacks := map[*Run]goroutineStack{}
	for _, goroutine := range bytes.Split(dump, []byte("\n\n")) {
		at := bytes.Index(goroutine, []byte(followFrame))
		if at < 0 {
			continue
		}
		arguments := goroutine[at+len(followFrame):]
		if end := bytes.IndexAny(arguments, "?,"); end > 0 && byAddress[string(arguments[:end])] != nil {
			stacks[byAddress[string(arguments[:end])]] = parseStack(string(goroutine[:at]))
		}
	}
	return stacks
}

// parseStack takes a line such as "goroutine 7 [select, 2 minutes]:", and then two lines for each frame.
func parseStack(text string) goroutineStack {
	lines := strings.Split(text, "\n")
	stack := goroutineStack{State: "waiting", Frames: []Code{}}
	switch state := lines[0][strings.IndexByte(lines[0], '[')+1:]; {
	case strings.HasPrefix(state, "runn"), strings.HasPrefix(state, "preempted"), strings.HasPrefix(state, "GC assist"):
		stack.State = "running"
	case strings.HasPrefix(state, "sync.Mutex"), strings.HasPrefix(state, "sync.RWMutex"):
		stack.State = "blocked"
	}
	for at := 2; at < len(lines) && len(stack.Frames) < maxStackFrames; at++ {
		call, place := lines[at-1], strings.SplitN(lines[at], " +0x", 2)[0]
		arguments, colon := strings.LastIndexByte(call, '('), strings.LastIndexByte(place, ':')
		if !strings.HasPrefix(place, "\t") || arguments < 0 || colon < 0 {
			continue
		}
		frame := Code{Function: call[:arguments], File: place[1:colon]}
		frame.Line, _ = strconv.Atoi(place[colon+1:])
		if !inProbe(frame.Function) && (len(stack.Frames) < maxFrames || inOperator(frame.Function)) {
			stack.Frames = append(stack.Frames, frame)
		}
	}
	return stack
}
