package ctrlprobe

import (
	goruntime "runtime"
	"strings"
	"time"

	"cacheglass.internal/probe"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
)

type newInformerFunc = func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer

// newInformer runs under the cache's lock, so it must never call the cache.
func (o *observer) newInformer(next newInformerFunc) newInformerFunc {
	if next == nil {
		next = toolscache.NewSharedIndexInformer
	}
	return func(lister toolscache.ListerWatcher, sample runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		t, ok := o.informerType(sample)
		if !ok {
			return next(lister, sample, resync, indexers)
		}
		informer := &observedInformer{observer: o, kind: t}
		informer.SharedIndexInformer = next(informer.bind(lister), sample, resync, indexers)
		informer.record = o.probe.Observe(informer.SharedIndexInformer, probe.InformerOptions{Type: t, Source: o.sourceID(t), Bound: true, UnseenReads: o.isAdded})
		informer.record.StartedBy(startingCall())
		return informer
	}
}

// startingCalls are the ways into the cache that make an informer, other than asking for one.
var startingCalls = map[string]string{
	"cache.(*informerCache).Get":         "get",
	"cache.(*informerCache).List":        "list",
	"cache.(*informerCache).IndexField":  "index",
	"internal/source.(*Kind[...]).Start": "watch",
}

// startingCall reads the stack, because an operator's own cache is not wrapped.
func startingCall() string {
	var counters [64]uintptr
	frames := goruntime.CallersFrames(counters[:goruntime.Callers(2, counters[:])])
	for more := true; more; {
		var frame goruntime.Frame
		frame, more = frames.Next()
		function, _, _ := strings.Cut(strings.TrimPrefix(frame.Function, "sigs.k8s.io/controller-runtime/pkg/"), ".func")
		if via, ok := startingCalls[function]; ok {
			return via
		}
	}
	return "informer"
}

func (o *observer) informerType(sample runtime.Object) (t probe.Type, ok bool) {
	defer o.probe.Contain()
	if t, ok = o.typeOf(sample); !ok {
		return t, false
	}
	// The cache has just resolved this mapping, so asking again makes no request.
	if mapping, err := o.mapper.RESTMapping(schema.GroupKind{Group: t.Group, Kind: t.Kind}, t.Version); err == nil {
		namespaced := mapping.Scope.Name() == meta.RESTScopeNameNamespace
		t.Plural, t.Namespaced = mapping.Resource.Resource, &namespaced
	}
	return t, true
}

type observedInformer struct {
	toolscache.SharedIndexInformer
	observer *observer
	kind     probe.Type
	record   *probe.Informer
}

func (i *observedInformer) Run(stop <-chan struct{}) {
	i.record.Running()
	defer i.record.Remove()
	i.SharedIndexInformer.Run(stop)
}

func (i *observedInformer) SetTransform(transform toolscache.TransformFunc) error {
	err := i.SharedIndexInformer.SetTransform(transform)
	if err == nil {
		i.record.SetTransform(transform)
	}
	return err
}

func (i *observedInformer) AddIndexers(indexers toolscache.Indexers) error {
	err := i.SharedIndexInformer.AddIndexers(indexers)
	if err == nil {
		for name := range indexers {
			i.record.AddIndex(name)
		}
	}
	return err
}

func (i *observedInformer) AddEventHandler(handler toolscache.ResourceEventHandler) (toolscache.ResourceEventHandlerRegistration, error) {
	return i.SharedIndexInformer.AddEventHandler(i.observeHandler(handler))
}

func (i *observedInformer) AddEventHandlerWithResyncPeriod(handler toolscache.ResourceEventHandler, resync time.Duration) (toolscache.ResourceEventHandlerRegistration, error) {
	return i.SharedIndexInformer.AddEventHandlerWithResyncPeriod(i.observeHandler(handler), resync)
}
