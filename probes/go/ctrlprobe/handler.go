package ctrlprobe

import (
	"reflect"

	"cacheglass.internal/probe"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

// observeHandler gives the informer a copy of a controller's handler whose queue and predicates report to the
// probe. Each informer of a multi-namespace cache gets its own copy, so a request belongs to exactly one event.
// Any other handler, or one whose shape has changed, is passed on untouched.
func (i *observedInformer) observeHandler(original toolscache.ResourceEventHandler) (result toolscache.ResourceEventHandler) {
	result = original
	defer i.observer.probe.Contain()
	if i.record == nil || !isFramework(original, "internal/source.EventHandler") || fieldOf[queue](original, "queue") == nil {
		return original
	}
	controller := controllerOf(*fieldOf[queue](original, "queue"))
	if controller == nil {
		return original
	}
	copied := reflect.New(reflect.TypeOf(original).Elem())
	copied.Elem().Set(reflect.ValueOf(original).Elem())
	handler := &observedHandler{inner: copied.Interface().(toolscache.ResourceEventHandler)}

	predicates := field(handler.inner, "predicates")
	input := i.observer.describeInput(i.kind, fieldValue(handler.inner, "handler"), predicates)
	handler.listener = i.record.Listen(controller, input, handler.observePredicates(predicates, input.Filters))
	target := fieldOf[queue](handler.inner, "queue")
	*target = tapQueue(*target, tap{added: handler.mapped})
	return handler
}

type observedHandler struct {
	inner    toolscache.ResourceEventHandler
	listener *probe.Listener
}

func (h *observedHandler) OnAdd(item any, initial bool) {
	h.listener.Deliver("add", nil, item, func() { h.inner.OnAdd(item, initial) })
}

func (h *observedHandler) OnUpdate(before, item any) {
	h.listener.Deliver("update", before, item, func() { h.inner.OnUpdate(before, item) })
}

func (h *observedHandler) OnDelete(item any) {
	h.listener.Deliver("delete", nil, item, func() { h.inner.OnDelete(item) })
}

func (h *observedHandler) mapped(key string, _ timing) {
	h.listener.Mapped(key)
}

// observePredicates says whether it could wrap them all.
func (h *observedHandler) observePredicates(predicates reflect.Value, filters []probe.Filter) bool {
	all := true
	observed := reflect.MakeSlice(predicates.Type(), predicates.Len(), predicates.Len())
	for at := range predicates.Len() {
		each := predicates.Index(at).Interface()
		if plain, ok := each.(predicate.Predicate); ok {
			each = Predicate("", plain)
		}
		if named, ok := each.(observablePredicate); ok {
			each = named.reportingTo(func() { h.listener.Refused(filters[at].Name) })
		} else {
			all = false
		}
		observed.Index(at).Set(reflect.ValueOf(each))
	}
	predicates.Set(observed)
	return all
}

// Predicate gives a predicate the name that Cacheglass shows when it drops an event. It is optional: without it a
// predicate is named after its type or function. The predicates of a typed source, such as
// source.Kind[*corev1.Pod], report their verdicts only when wrapped.
func Predicate[T client.Object](name string, inner predicate.TypedPredicate[T]) predicate.TypedPredicate[T] {
	return namedPredicate[T]{name: name, inner: inner}
}

type observablePredicate interface {
	named() (name string, inner any)
	reportingTo(refused func()) any
}

type namedPredicate[T client.Object] struct {
	name    string
	inner   predicate.TypedPredicate[T]
	refused func()
}

func (p namedPredicate[T]) named() (string, any) { return p.name, p.inner }

func (p namedPredicate[T]) reportingTo(refused func()) any {
	p.refused = refused
	return p
}

func (p namedPredicate[T]) verdict(passed bool) bool {
	if !passed && p.refused != nil {
		p.refused()
	}
	return passed
}

func (p namedPredicate[T]) Create(e event.TypedCreateEvent[T]) bool {
	return p.verdict(p.inner.Create(e))
}

func (p namedPredicate[T]) Update(e event.TypedUpdateEvent[T]) bool {
	return p.verdict(p.inner.Update(e))
}

func (p namedPredicate[T]) Delete(e event.TypedDeleteEvent[T]) bool {
	return p.verdict(p.inner.Delete(e))
}

func (p namedPredicate[T]) Generic(e event.TypedGenericEvent[T]) bool {
	return p.verdict(p.inner.Generic(e))
}
