package ctrlprobe

import (
	"context"
	"time"

	"cacheglass.internal/probe"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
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
		informer.record = o.probe.Observe(informer.SharedIndexInformer, probe.InformerOptions{Type: t, Source: o.sourceID(t), Bound: true})
		return informer
	}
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

// bind marks the informer's requests. Its namespace and selectors are applied further in, and show only in the URL.
func (i *observedInformer) bind(lister toolscache.ListerWatcher) toolscache.ListerWatcher {
	plain, ok := lister.(*toolscache.ListWatch)
	inner := toolscache.ToListerWatcherWithContext(lister)
	bound := &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (list runtime.Object, err error) {
			i.record.List(options.ResourceVersion, func() error {
				list, err = inner.ListWithContext(i.record.Context(ctx), options)
				return err
			})
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return inner.WatchWithContext(i.record.Context(ctx), options)
		},
	}
	if ok {
		bound.DisableChunking = plain.DisableChunking
		return bound
	}
	return &forwardingLister{bound, lister}
}

type forwardingLister struct {
	*toolscache.ListWatch
	original toolscache.ListerWatcher
}

// IsWatchListSemanticsUnSupported is what the reflector asks before it tries a streaming list.
func (l *forwardingLister) IsWatchListSemanticsUnSupported() bool {
	original, ok := l.original.(interface{ IsWatchListSemanticsUnSupported() bool })
	return ok && original.IsWatchListSemanticsUnSupported()
}

func (i *observedInformer) Run(stop <-chan struct{}) {
	i.record.Running()
	defer i.record.Remove()
	i.SharedIndexInformer.Run(stop)
}

func (i *observedInformer) RunWithContext(ctx context.Context) {
	i.record.Running()
	defer i.record.Remove()
	i.SharedIndexInformer.RunWithContext(ctx)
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

func (i *observedInformer) AddEventHandlerWithOptions(handler toolscache.ResourceEventHandler, options toolscache.HandlerOptions) (toolscache.ResourceEventHandlerRegistration, error) {
	return i.SharedIndexInformer.AddEventHandlerWithOptions(i.observeHandler(handler), options)
}
