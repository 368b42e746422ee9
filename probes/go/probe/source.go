package probe

import (
	"sort"
	"strings"
)

// source is a view of the informers that share an id: one for each namespace that is watched.
// It is made under the lock and read without it. Its methods take nil for a cache that does not exist.
type source struct {
	id        string
	kind      Type
	informers []*Informer
	indexes   []string
}

func (p *Probe) source(id string) *source {
	var s *source
	for _, i := range p.informers {
		if i.options.Source != id {
			continue
		}
		if s == nil {
			s = &source{id: id, kind: i.options.Type, indexes: i.indexes}
		}
		s.informers = append(s.informers, i)
	}
	return s
}

// informerIn gives the first informer of a source, or nil.
func (p *Probe) informerIn(id string) *Informer {
	for _, i := range p.informers {
		if i.options.Source == id {
			return i
		}
	}
	return nil
}

func (p *Probe) sources() []*source {
	var ids []string
	for _, i := range p.informers {
		if !has(ids, i.options.Source) {
			ids = append(ids, i.options.Source)
		}
	}
	sort.Strings(ids)
	all := make([]*source, len(ids))
	for at, id := range ids {
		all[at] = p.source(id)
	}
	return all
}

func (s *source) get(key string) object {
	if s == nil {
		return nil
	}
	for _, i := range s.informers {
		if item, found, err := i.store.GetByKey(key); found && err == nil {
			o, _ := asObject(item)
			return o
		}
	}
	return nil
}

func (s *source) keys() []string {
	if s == nil {
		return nil
	}
	var keys []string
	for _, i := range s.informers {
		keys = append(keys, i.store.ListKeys()...)
	}
	return keys
}

func (s *source) name() string {
	if s.kind.Form == "unstructured" || s.kind.Form == "metadata" {
		return s.kind.Kind + " (" + s.kind.Form + ")"
	}
	return s.kind.Kind
}

// controller-runtime calls the index of a field "field:<name>", and files each value twice: under the object's
// namespace and under all namespaces. The probe shows the name and the values that the operator gave.
const (
	fieldIndexPrefix   = "field:"
	allNamespacesValue = "__all_namespaces/"
)

type index struct {
	source      *source
	stored      string
	name        string
	valuePrefix string
}

func (s *source) allIndexes() []index {
	all := make([]index, len(s.indexes))
	for at, stored := range s.indexes {
		all[at] = index{source: s, stored: stored, name: stored}
		if name := strings.TrimPrefix(stored, fieldIndexPrefix); name != stored && s.informers[0].options.Bound {
			all[at].valuePrefix = allNamespacesValue
			if !has(s.indexes, name) {
				all[at].name = name
			}
		}
	}
	return all
}

func (x index) builtin() bool {
	return x.stored == "namespace"
}

func (x index) values() []string {
	var values []string
	seen := map[string]bool{}
	for _, i := range x.source.informers {
		for _, stored := range i.store.ListIndexFuncValues(x.stored) {
			if strings.HasPrefix(stored, x.valuePrefix) && !seen[stored] {
				seen[stored] = true
				values = append(values, stored[len(x.valuePrefix):])
			}
		}
	}
	return values
}

func (x index) members(value string) []string {
	var members []string
	for _, i := range x.source.informers {
		// A namespace's informer lacks an index for a moment, while the index is being added to the others.
		if keys, err := i.store.IndexKeys(x.stored, x.valuePrefix+value); err == nil {
			members = append(members, keys...)
		}
	}
	return members
}
