//go:build controller_runtime_before_0_21

package ctrlprobe

import (
	"bytes"
	"net/http"
	goruntime "runtime"
	"sync"

	"cacheglass.internal/probe"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
)

// observeInformers sets an option that was private at first.
func (o *observer) observeInformers(options *cache.Options) {
	if public := fieldOf[newInformerFunc](options, "NewInformer"); public != nil {
		*public = o.newInformer(*public)
	} else if private := fieldOf[*newInformerFunc](options, "newInformer"); private != nil {
		observed := o.newInformer(nil)
		*private = &observed
	}
}

// requesting has the informer for which a goroutine is making a request. A lister of this age takes no context,
// and sends its request on the goroutine that calls it.
var requesting sync.Map

func goroutineID() string {
	var header [32]byte
	return string(bytes.Fields(header[:goruntime.Stack(header[:], false)])[1])
}

// bind marks the informer's requests. Its namespace and selectors are applied further in, and show only in the URL.
func (i *observedInformer) bind(lister toolscache.ListerWatcher) toolscache.ListerWatcher {
	mark := func() (unmark func()) {
		id := goroutineID()
		requesting.Store(id, i.record)
		return func() { requesting.Delete(id) }
	}
	return &toolscache.ListWatch{
		ListFunc: func(options metav1.ListOptions) (list runtime.Object, err error) {
			defer mark()()
			i.record.List(options.ResourceVersion, func() error {
				list, err = lister.List(options)
				return err
			})
			return list, err
		},
		WatchFunc: func(options metav1.ListOptions) (watch.Interface, error) {
			defer mark()()
			return lister.Watch(options)
		},
	}
}

func (o *observer) transport(next http.RoundTripper) http.RoundTripper {
	return bindingTransport{o.probe.Transport(next)}
}

type bindingTransport struct{ next http.RoundTripper }

func (t bindingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet {
		if informer, ok := requesting.Load(goroutineID()); ok {
			request = request.WithContext(informer.(*probe.Informer).Context(request.Context()))
		}
	}
	return t.next.RoundTrip(request)
}

// WrappedRoundTripper lets client-go reach the transport, to close its idle connections.
func (t bindingTransport) WrappedRoundTripper() http.RoundTripper {
	return t.next
}
