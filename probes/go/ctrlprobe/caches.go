package ctrlprobe

import (
	"fmt"
	"net/http"
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
)

// addedCaches are those that the operator made with cache.New and gave to the manager's Add.
type addedCaches struct {
	mu        sync.Mutex
	observers map[any]*observer
}

// adoptCache observes the informers that such a cache makes from now on. It leaves any other runnable alone, and
// so a cache whose requests the probe does not see: only they tell what an informer selects.
func (o *observer) adoptCache(runnable any) {
	defer o.probe.Contain()
	factories := informerFactoriesOf(runnable)
	for _, each := range factories {
		client := fieldOf[*http.Client](each, "httpClient")
		if client == nil || *client == nil || !o.sees((*client).Transport) || fieldOf[newInformerFunc](each, "newInformer") == nil {
			return
		}
	}
	o.added.mu.Lock()
	defer o.added.mu.Unlock()
	if len(factories) == 0 || o.added.observers[runnable] != nil {
		return
	}
	adopted := &observer{
		probe:   o.probe,
		suffix:  fmt.Sprintf("%s+%d", o.suffix, len(o.added.observers)+1),
		scheme:  *fieldOf[*runtime.Scheme](factories[0], "scheme"),
		mapper:  *fieldOf[meta.RESTMapper](factories[0], "mapper"),
		isAdded: true,
	}
	for _, each := range factories {
		lock, newInformer := fieldOf[sync.RWMutex](each, "mu"), fieldOf[newInformerFunc](each, "newInformer")
		lock.Lock()
		*newInformer = adopted.newInformer(*newInformer)
		lock.Unlock()
	}
	if o.added.observers == nil {
		o.added.observers = map[any]*observer{}
	}
	o.added.observers[runnable] = adopted
}

// observerOf gives the observer of the cache that a watch names.
func (o *observer) observerOf(cache any) *observer {
	o.added.mu.Lock()
	defer o.added.mu.Unlock()
	for each, adopted := range o.added.observers {
		if each == cache {
			return adopted
		}
	}
	return o
}

// informerFactoriesOf gives the internal.Informers of a cache: one for each namespace, and for each kind with options.
func informerFactoriesOf(cache any) (factories []any) {
	var parts reflect.Value
	switch {
	case isFramework(cache, "cache.informerCache"):
		return []any{fieldValue(cache, "Informers")}
	case isFramework(cache, "cache.multiNamespaceCache"):
		factories, parts = informerFactoriesOf(fieldValue(cache, "clusterCache")), field(cache, "namespaceToCache")
	case isFramework(cache, "cache.delegatingByGVKCache"):
		factories, parts = informerFactoriesOf(fieldValue(cache, "defaultCache")), field(cache, "caches")
	default:
		return nil
	}
	for each := parts.MapRange(); each.Next(); {
		factories = append(factories, informerFactoriesOf(each.Value().Interface())...)
	}
	return factories
}

func (o *observer) sees(transport http.RoundTripper) bool {
	// The probe does not wrap its own transport again.
	for transport != nil && o.probe.Transport(transport) != transport {
		wrapper, ok := transport.(interface{ WrappedRoundTripper() http.RoundTripper })
		if !ok {
			return false
		}
		transport = wrapper.WrappedRoundTripper()
	}
	return transport != nil
}
