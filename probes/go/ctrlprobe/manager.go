// Package ctrlprobe adds the Cacheglass debug endpoint to a controller-runtime operator (0.19 and later).
//
// Replace ctrl.NewManager with NewManager. Unless CACHEGLASS_ENABLE is 1, the two are the same.
package ctrlprobe

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"cacheglass.internal/probe"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// NewManager is ctrl.NewManager with the probe. The endpoint answers from now until the manager's Start returns.
func NewManager(config *rest.Config, options manager.Options) (manager.Manager, error) {
	if config == nil {
		return manager.New(config, options)
	}
	p := probe.Start()
	if p == nil {
		return manager.New(config, options)
	}
	o := &observer{probe: p}
	if n := managers.Add(1); n > 1 {
		o.suffix = fmt.Sprintf("#%d", n)
	}
	config = rest.CopyConfig(config)
	config.Wrap(o.transport)
	if server, _, err := rest.DefaultServerUrlFor(config); err == nil {
		p.SetServer(server)
	}
	if options.LeaderElectionConfig != nil {
		options.LeaderElectionConfig = rest.CopyConfig(options.LeaderElectionConfig)
		options.LeaderElectionConfig.Wrap(o.transport)
	}
	options.Cache.HTTPClient = o.observeHTTP(options.Cache.HTTPClient)
	options.Client.HTTPClient = o.observeHTTP(options.Client.HTTPClient)
	o.observeCache(&options)
	inner, err := manager.New(config, options)
	if err != nil {
		managers.Add(-1)
		p.Close()
		return nil, err
	}
	if options.LeaderElection {
		p.SetLeader(false)
	}
	return &observedManager{Manager: inner, observer: o, elects: options.LeaderElection}, nil
}

var managers atomic.Int32

// observer holds what the hooks of one manager share.
type observer struct {
	probe *probe.Probe
	// suffix keeps the caches of a second manager apart from those of the first.
	suffix string
	scheme *runtime.Scheme
	mapper meta.RESTMapper
	added  addedCaches
	// isAdded says that this is the observer of one of those, which the operator reads past the probe.
	isAdded bool
	// typedKinds has a *cachedKind for each reflect.Type that has been looked up.
	typedKinds sync.Map
}

func (o *observer) observeHTTP(preset *http.Client) *http.Client {
	if preset == nil {
		return nil
	}
	observed := *preset
	if observed.Transport == nil {
		observed.Transport = http.DefaultTransport
	}
	observed.Transport = o.transport(observed.Transport)
	return &observed
}

func (o *observer) observeCache(options *manager.Options) {
	o.observeInformers(&options.Cache)
	newCache, newClient := options.NewCache, options.NewClient
	options.NewCache = func(config *rest.Config, cacheOptions cache.Options) (cache.Cache, error) {
		o.scheme, o.mapper = cacheOptions.Scheme, cacheOptions.Mapper
		if newCache != nil {
			// The operator may assert its own type on GetCache, so only the client's view of it is wrapped.
			return newCache(config, cacheOptions)
		}
		inner, err := cache.New(config, cacheOptions)
		if err != nil {
			return nil, err
		}
		return &observedCache{inner, o}, nil
	}
	if newCache == nil || newClient != nil {
		return
	}
	options.NewClient = func(config *rest.Config, clientOptions client.Options) (client.Client, error) {
		if clientOptions.Cache != nil {
			if inner, ok := clientOptions.Cache.Reader.(cache.Cache); ok {
				reading := *clientOptions.Cache
				reading.Reader = &observedCache{inner, o}
				clientOptions.Cache = &reading
			}
		}
		return client.New(config, clientOptions)
	}
}

type observedManager struct {
	manager.Manager
	*observer
	elects  bool
	started atomic.Bool

	mu          sync.Mutex
	controllers []*observedController
}

// Add is where controller.New hands over a controller, before its queue exists, and the operator a cache of its own.
func (m *observedManager) Add(runnable manager.Runnable) error {
	m.adoptCache(runnable)
	if c := m.observeController(runnable); c != nil {
		m.mu.Lock()
		m.controllers = append(m.controllers, c)
		m.mu.Unlock()
	}
	return m.Manager.Add(runnable)
}

func (m *observedManager) Start(ctx context.Context) error {
	if m.started.Swap(true) {
		return m.Manager.Start(ctx)
	}
	defer m.probe.Close()
	m.mu.Lock()
	controllers := m.controllers
	m.mu.Unlock()
	for _, c := range controllers {
		m.declareInputs(c)
	}
	m.probe.Starting()
	if m.elects {
		stopped := make(chan struct{})
		defer close(stopped)
		go func() {
			select {
			case <-m.Elected():
				m.probe.SetLeader(true)
			case <-stopped:
			}
		}()
	}
	return m.Manager.Start(ctx)
}
