package probe

import (
	"reflect"
	"sort"
	"strconv"
	"strings"
	"sync"
)

const (
	maxChanges     = 20
	maxChangeValue = 200
)

type fieldChange struct {
	Path   string      `json:"path"`
	Before interface{} `json:"before,omitempty"`
	After  interface{} `json:"after,omitempty"`
}

// versions holds both sides of an update. They are compared when a client asks, so an event costs the operator
// no serialisation.
type versions struct {
	before, after object
	secret        bool
	once          sync.Once
	found         []fieldChange
}

func (v *versions) changes() []fieldChange {
	v.once.Do(func() {
		before, beforeErr := bodyOf(v.before)
		after, afterErr := bodyOf(v.after)
		if beforeErr == nil && afterErr == nil {
			v.compare("", side{before, redact(before, v.secret)}, side{after, redact(after, v.secret)})
		}
		v.before, v.after = nil, nil
	})
	return v.found
}

var (
	pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")
	// bookkeeping changes with every write, and says nothing of why. A stored typed object may lack its kind.
	bookkeeping = []string{"/metadata/resourceVersion", "/metadata/managedFields", "/apiVersion", "/kind"}
)

// side pairs a value with its redacted twin, so that a changed Secret shows where it changed and no more.
type side struct{ real, shown interface{} }

func (s side) member(name string) side {
	return side{s.real.(record)[name], s.shown.(record)[name]}
}

func (s side) item(at int) side {
	if at >= len(s.real.([]interface{})) {
		return side{}
	}
	return side{s.real.([]interface{})[at], s.shown.([]interface{})[at]}
}

func (s side) brief() interface{} {
	if text, ok := s.shown.(string); ok {
		return cut(text, maxChangeValue)
	}
	if encoded, _ := encodeJSON(s.shown); len(encoded) > maxChangeValue {
		return cut(string(encoded), maxChangeValue)
	}
	return s.shown
}

func (v *versions) compare(path string, before, after side) {
	if len(v.found) == maxChanges || has(bookkeeping, path) || reflect.DeepEqual(before.real, after.real) {
		return
	}
	oldMap, wasMap := before.real.(record)
	newMap, isMap := after.real.(record)
	oldList, wasList := before.real.([]interface{})
	newList, isList := after.real.([]interface{})
	switch {
	case wasMap && isMap:
		for _, name := range memberNames(oldMap, newMap) {
			v.compare(path+"/"+pointerEscapes.Replace(name), before.member(name), after.member(name))
		}
	case wasList && isList:
		for at := 0; at < len(oldList) || at < len(newList); at++ {
			v.compare(path+"/"+strconv.Itoa(at), before.item(at), after.item(at))
		}
	default:
		v.found = append(v.found, fieldChange{path, before.brief(), after.brief()})
	}
}

func memberNames(first, second map[string]interface{}) []string {
	var names []string
	for name := range first {
		names = append(names, name)
	}
	for name := range second {
		if _, both := first[name]; !both {
			names = append(names, name)
		}
	}
	sort.Strings(names)
	return names
}
