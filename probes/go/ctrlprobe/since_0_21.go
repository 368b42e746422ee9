//go:build !controller_runtime_before_0_21

package ctrlprobe

import (
	"context"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
)

func (o *observer) observeInformers(options *cache.Options) {
	options.NewInformer = o.newInformer(options.NewInformer)
}

func (o *observer) transport(next http.RoundTripper) http.RoundTripper {
	return o.probe.Transport(next)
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

func (i *observedInformer) RunWithContext(ctx context.Context) {
	i.record.Running()
	defer i.record.Remove()
	i.SharedIndexInformer.RunWithContext(ctx)
}

func (i *observedInformer) AddEventHandlerWithOptions(handler toolscache.ResourceEventHandler, options toolscache.HandlerOptions) (toolscache.ResourceEventHandlerRegistration, error) {
	return i.SharedIndexInformer.AddEventHandlerWithOptions(i.observeHandler(handler), options)
}
