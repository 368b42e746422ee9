// Package probe serves the Cacheglass debug endpoint from inside a Go operator.
//
// It needs only the standard library, so adding it upgrades nothing. A plain client-go controller uses Start,
// Transport and Observe. A controller-runtime operator uses package ctrlprobe, which is built on this one.
//
// The probe is off unless CACHEGLASS_ENABLE is 1. Start then returns nil, and Transport, Observe and Close
// do nothing on a nil probe.
package probe

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Probe is the debug endpoint of this process.
type Probe struct {
	// lost is first so that it is aligned for atomic access on 32-bit machines.
	lost int64
	// recording is 1 once events and reconciles go into the history.
	recording int32
	late      bool

	instance  string
	name      string
	startedAt int64
	endpoint  *endpoint
	closed    chan struct{}
	pauses    pauses
	dumps     dumps
	journal   journal
	// tasks lets one goroutine at a time read bodies. It is taken before mu.
	tasks sync.Mutex

	// mu guards everything below, and the informers, controllers and runs that the probe holds. It is never
	// held while calling the operator's code, reading a store or writing an answer.
	mu           sync.Mutex
	server       string
	leadership   string
	informers    []*Informer
	controllers  []*Controller
	budget       budget
	history      history
	spares       spares
	comparisons  comparisons
	requests     requestCounts
	stateVersion int64
	pulse        pulse
	// allAwaited is set by a read of what any change may outdate.
	allAwaited bool
	// news is closed by the pulse, or the next change of something that is awaited. It is nil unless a stream waits.
	news                               chan struct{}
	routinePaidUntil, routineSkippedAt int64
}

var shared struct {
	sync.Mutex
	probe *Probe
	users int
}

// Enabled says whether the environment asks for the probe.
func Enabled() bool {
	return os.Getenv("CACHEGLASS_ENABLE") == "1"
}

// Start opens the endpoint, or returns the one that is open already. It returns nil when the probe is off.
// When the endpoint cannot be opened it says why on standard error and returns nil: the operator runs on.
func Start() *Probe {
	if !Enabled() {
		return nil
	}
	shared.Lock()
	defer shared.Unlock()
	if shared.probe == nil {
		p, err := open()
		if err != nil {
			warn("the probe is off: %v", err)
			return nil
		}
		shared.probe = p
	}
	shared.users++
	return shared.probe
}

func open() (*Probe, error) {
	instance, err := randomHex(8)
	if err != nil {
		return nil, err
	}
	p := newProbe(newBudget(heapLimit()))
	p.instance, p.name = instance, operatorName()
	switch history := strings.TrimSpace(os.Getenv("CACHEGLASS_HISTORY")); history {
	case "", "always":
		p.startHistory()
	case "attached":
		p.late = true
	default:
		return nil, fmt.Errorf(`CACHEGLASS_HISTORY must be "always" or "attached", not %q`, history)
	}
	secrets.limitTo(p.budget.forFingerprints())
	secrets.learnEnvironment()
	if p.endpoint, err = listen(p); err != nil {
		return nil, err
	}
	go p.beat()
	return p, nil
}

func newProbe(b budget) *Probe {
	return &Probe{startedAt: now(), closed: make(chan struct{}), pulse: pulse{early: make(chan struct{}, 1)}, budget: b, history: newHistory(b.limit), requests: newRequestCounts()}
}

func (p *Probe) startHistory() {
	atomic.StoreInt32(&p.recording, 1)
}

func (p *Probe) recordsHistory() bool {
	return atomic.LoadInt32(&p.recording) == 1
}

// Close undoes one Start. The last one closes the endpoint and removes the discovery file.
func (p *Probe) Close() {
	p.Stopping()
	shared.Lock()
	defer shared.Unlock()
	if p == nil || p != shared.probe {
		return
	}
	if shared.users--; shared.users == 0 {
		shared.probe = nil
		close(p.closed)
		p.endpoint.close()
	}
}

// SetLeader says that the operator takes part in leader election, and whether it leads.
func (p *Probe) SetLeader(leader bool) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.leadership = "standby"
	if leader {
		p.leadership = "leader"
	}
	p.stateChanged()
}

// SetServer names the operator's own API server, unless one is known. Without it, that is the first that an
// informer asks.
func (p *Probe) SetServer(address *url.URL) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.server == "" {
		p.server = serverOf(address, strings.TrimSuffix(address.Path, "/"))
	}
}

// Contain is deferred by code that records a fact on one of the operator's goroutines. It turns a panic in
// that code into a count of lost facts. It must not be deferred around a call into the operator.
func (p *Probe) Contain() {
	if recover() != nil && p != nil {
		atomic.AddInt64(&p.lost, 1)
	}
}

// operatorName prefers the working folder when the program is called "main" or "manager", as most are.
func operatorName() string {
	if name := os.Getenv("CACHEGLASS_NAME"); name != "" {
		return name
	}
	program := filepath.Base(os.Args[0])
	if filepath.Ext(program) == ".exe" {
		program = program[:len(program)-len(".exe")]
	}
	if !genericProgramName.MatchString(program) {
		return program
	}
	if module := mainModuleName(); module != "" {
		return module
	}
	if cwd, err := os.Getwd(); err == nil && filepath.Dir(cwd) != cwd {
		return filepath.Base(cwd)
	}
	return program
}

func randomHex(length int) (string, error) {
	bytes := make([]byte, length)
	_, err := rand.Read(bytes)
	return hex.EncodeToString(bytes), err
}

func now() int64 {
	return time.Now().UnixNano() / int64(time.Millisecond)
}

func warn(format string, args ...interface{}) {
	fmt.Fprintf(os.Stderr, "[cacheglass] "+format+"\n", args...)
}
