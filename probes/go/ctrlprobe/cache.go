package ctrlprobe

import (
	"context"
	"errors"

	"cacheglass.internal/probe"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// observedCache records the reads of a reconcile. The probe itself never reads through the cache.
type observedCache struct {
	cache.Cache
	observer *observer
}

func (c *observedCache) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	err := c.Cache.Get(ctx, key, into, options...)
	c.record(ctx, into, func(lookup *probe.Lookup) {
		lookup.Via, lookup.Tried = "key", []string{probe.Key(key.Namespace, key.Name)}
		if err == nil {
			lookup.Found, lookup.FoundCount = []string{probe.Key(into.GetNamespace(), into.GetName())}, 1
		} else if !apierrors.IsNotFound(err) {
			lookup.Err = err
		}
	})
	return err
}

var errEnough = errors.New("enough keys")

func (c *observedCache) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	err := c.Cache.List(ctx, into, options...)
	c.record(ctx, into, func(lookup *probe.Lookup) {
		asked := (&client.ListOptions{}).ApplyOptions(options)
		lookup.Via, lookup.Namespace, lookup.Err = "list", asked.Namespace, err
		if asked.LabelSelector != nil {
			lookup.LabelSelector = asked.LabelSelector.String()
		}
		if asked.FieldSelector != nil {
			lookup.FieldSelector = asked.FieldSelector.String()
			if terms := asked.FieldSelector.Requirements(); len(terms) > 0 {
				lookup.Via, lookup.Index = "index", terms[0].Field
			}
		}
		if err != nil {
			return
		}
		lookup.FoundCount = meta.LenList(into)
		_ = meta.EachListItem(into, func(item runtime.Object) error {
			if len(lookup.Found) == probe.MaxListed {
				return errEnough
			}
			if object, ok := item.(metav1.Object); ok {
				lookup.Found = append(lookup.Found, probe.Key(object.GetNamespace(), object.GetName()))
			}
			return nil
		})
	})
	return err
}

func (c *observedCache) record(ctx context.Context, sample runtime.Object, describe func(*probe.Lookup)) {
	defer c.observer.probe.Contain()
	if !probe.InRun(ctx) {
		return
	}
	if t, ok := c.observer.typeOf(sample); ok {
		lookup := probe.Lookup{Type: t, Source: c.observer.sourceID(t)}
		describe(&lookup)
		probe.RecordLookup(ctx, lookup)
	}
}
