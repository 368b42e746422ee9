package probe

import (
	"reflect"
	"sync"
)

const (
	mapBytes = 48
	// A map has room for at least this many entries, and is on average two thirds full.
	minMapSlots = 8
)

// weight is roughly the memory of an object.
type weight struct{ text, structure int }

func (w weight) bytes() int {
	return w.text + w.structure
}

// work is what showing the object takes: a snapshot, its JSON, a decoder's buffer and the decoded values.
func (w weight) work() int {
	return 4*w.text + 2*w.structure
}

// weigh takes time by the number of an object's fields, not by their length. It fails on one that is being changed.
func weigh(shared interface{}) (w weight, ok bool) {
	ok = survives(func() { w.addPlain(shared, 0) })
	return w, ok && w.text >= 0 && w.structure >= 0
}

// addPlain spares the values of unstructured objects, and labels, the cost of reflection.
func (w *weight) addPlain(value interface{}, depth int) {
	if depth > maxDepth {
		panic(errTooDeep)
	}
	switch plain := value.(type) {
	case nil:
	case string:
		w.text, w.structure = w.text+len(plain), w.structure+stringBytes
	case map[string]string:
		view := viewOfStrings(plain)
		w.addSlots(len(view), 2*stringBytes)
		for key, each := range view {
			w.text += len(key) + len(each)
		}
	case record:
		view := viewOfRecord(plain)
		w.addSlots(len(view), stringBytes+interfaceBytes)
		for key, each := range view {
			w.text += len(key)
			w.addPlain(each, depth+1)
		}
	case []interface{}:
		w.structure += (cap(plain) + 2) * interfaceBytes
		for _, each := range plain {
			w.addPlain(each, depth+1)
		}
	default:
		w.add(reflect.ValueOf(value), depth+1)
	}
}

func (w *weight) addSlots(entries, bytesEach int) {
	if entries = entries * 3 / 2; entries < minMapSlots {
		entries = minMapSlots
	}
	w.structure += mapBytes + entries*(bytesEach+1)
}

// add counts what a value points at.
func (w *weight) add(value reflect.Value, depth int) {
	if depth > maxDepth {
		panic(errTooDeep)
	}
	switch value.Kind() {
	case reflect.String:
		w.text += value.Len()
	case reflect.Struct:
		for _, at := range serialisedFields(value.Type()) {
			w.add(value.Field(at), depth+1)
		}
	case reflect.Ptr:
		if !value.IsNil() {
			w.structure += int(value.Type().Elem().Size())
			w.add(value.Elem(), depth+1)
		}
	case reflect.Interface:
		w.addPlain(value.Interface(), depth+1)
	case reflect.Slice:
		if value.Type().Elem().Kind() == reflect.Uint8 {
			w.text += value.Cap()
			return
		}
		w.structure += value.Cap() * int(value.Type().Elem().Size())
		for at := 0; at < value.Len(); at++ {
			w.add(value.Index(at), depth+1)
		}
	case reflect.Map:
		w.addMap(value, depth)
	}
}

func (w *weight) addMap(value reflect.Value, depth int) {
	if value.IsNil() {
		return
	}
	switch plain := value.Interface().(type) {
	case map[string]string, record:
		w.addPlain(plain, depth+1)
		return
	}
	view := viewOfMap(value)
	w.addSlots(view.Len(), int(value.Type().Key().Size()+value.Type().Elem().Size()))
	for entries := view.MapRange(); entries.Next(); {
		w.add(entries.Key(), depth+1)
		w.add(entries.Value(), depth+1)
	}
}

var fieldsByType sync.Map

// serialisedFields gives the fields that an encoder can reach and that may point at something. Those tagged "-"
// are among them, since RawExtension and its like write them in MarshalJSON.
func serialisedFields(t reflect.Type) []int {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]int)
	}
	var fields []int
	for at := 0; at < t.NumField(); at++ {
		field := t.Field(at)
		kind := field.Type.Kind()
		if kind > reflect.Complex128 && (field.PkgPath == "" || field.Anonymous && kind == reflect.Struct) {
			fields = append(fields, at)
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}
