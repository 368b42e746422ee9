package ctrlprobe

import (
	"context"
	"errors"

	"cacheglass.internal/probe"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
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
	lookup := c.begin(ctx, into)
	err := c.Cache.Get(ctx, key, into, options...)
	c.record(ctx, lookup, func(lookup *probe.Lookup) {
		lookup.Via, lookup.Tried = "key", []string{probe.Key(key.Namespace, key.Name)}
		if err == nil {
			lookup.Found, lookup.FoundCount = []string{probe.KeyOf(into)}, 1
		} else {
			lookup.Err, lookup.Missed = err, apierrors.IsNotFound(err)
		}
	})
	return err
}

var errEnough = errors.New("enough keys")

func (c *observedCache) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	lookup := c.begin(ctx, into)
	err := c.Cache.List(ctx, into, options...)
	c.record(ctx, lookup, func(lookup *probe.Lookup) {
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
			lookup.Found = append(lookup.Found, probe.KeyOf(item))
			return nil
		})
	})
	return err
}

// begin is nil outside a reconcile. It takes the type before the read, after which an unstructured object may share
// its maps with the cache.
func (c *observedCache) begin(ctx context.Context, sample runtime.Object) *probe.Lookup {
	defer c.observer.probe.Contain()
	if !probe.InRun(ctx) {
		return nil
	}
	t, ok := c.observer.typeOf(sample)
	if !ok {
		return nil
	}
	return &probe.Lookup{Type: t, Source: c.observer.sourceID(t)}
}

func (c *observedCache) record(ctx context.Context, lookup *probe.Lookup, describe func(*probe.Lookup)) {
	defer c.observer.probe.Contain()
	if lookup != nil {
		describe(lookup)
		probe.RecordLookup(ctx, *lookup)
	}
}
