package probe

import (
	"bytes"
	"errors"
	"reflect"
	"unsafe"
)

const (
	snapshotAttempts = 3
	// maxDepth is above what the API server decodes into real objects, and ends a cycle of pointers.
	maxDepth = 500
)

var errTooDeep = errors.New("it is nested too deeply")

// snapshot copies a value that is shared with the operator, down to its strings, which cannot change. No method
// of the operator's runs. Each part is compared with the original before it is followed, so a write that is under
// way gives errChanging. A writer that is paused between the two words of a string or an interface passes that test,
// so the copy must be read inside survives, and that one value may be garbled.
func snapshot(shared interface{}) (copied interface{}, err error) {
	for attempt := 0; attempt < snapshotAttempts; attempt++ {
		problem := panicOf(func() {
			value := addressable(reflect.ValueOf(shared))
			unshare(value, 0)
			copied = value.Interface()
		})
		if problem == nil {
			return copied, nil
		} else if problem == errTooDeep {
			return nil, errTooDeep
		}
	}
	return nil, errChanging
}

// unshare replaces what a private variable points at with copies.
func unshare(value reflect.Value, depth int) {
	if depth > maxDepth {
		panic(errTooDeep)
	}
	switch value.Kind() {
	case reflect.Struct:
		for _, at := range serialisedFields(value.Type()) {
			unshare(value.Field(at), depth+1)
		}
	case reflect.Ptr:
		if !value.IsNil() && value.CanSet() {
			copied := addressable(value.Elem())
			requireSame(copied, value.Elem())
			unshare(copied, depth+1)
			value.Set(copied.Addr())
		}
	case reflect.Interface:
		if !value.IsNil() && value.Elem().Kind() != reflect.String {
			copied := addressable(value.Elem())
			unshare(copied, depth+1)
			value.Set(copied)
		}
	case reflect.Slice:
		// A length from half a write must not become an allocation that fails.
		if value.Len() < 0 || value.Len() > value.Cap() || value.Len() > maxBodyBytes {
			panic(errChanging)
		}
		if value.Len() > 0 && value.Type().Elem().Kind() != reflect.Uint8 {
			copied := reflect.MakeSlice(value.Type(), value.Len(), value.Len())
			reflect.Copy(copied, value)
			for at := 0; at < copied.Len(); at++ {
				requireSame(copied.Index(at), value.Index(at))
				unshare(copied.Index(at), depth+1)
			}
			value.Set(copied)
		}
	case reflect.Map:
		if !value.IsNil() {
			value.Set(copyOfMap(value, depth))
		}
	}
}

func copyOfMap(shared reflect.Value, depth int) reflect.Value {
	var keys, values []reflect.Value
	for entries := viewOfMap(shared).MapRange(); entries.Next(); {
		keys, values = append(keys, entries.Key()), append(values, addressable(entries.Value()))
	}
	again := viewOfMap(shared)
	if again.Len() != len(keys) {
		panic(errChanging)
	}
	for at, key := range keys {
		current := again.MapIndex(key)
		if !current.IsValid() {
			panic(errChanging)
		}
		requireSame(values[at], addressable(current))
	}
	copied := reflect.MakeMapWithSize(shared.Type(), len(keys))
	for at, key := range keys {
		unshare(values[at], depth+1)
		copied.SetMapIndex(key, values[at])
	}
	return copied
}

// requireSame compares two variables as memory, without following any pointer in them.
func requireSame(a, b reflect.Value) {
	memory := func(value reflect.Value) []byte {
		size := value.Type().Size()
		return (*[1 << 30]byte)(unsafe.Pointer(value.UnsafeAddr()))[:size:size]
	}
	if !bytes.Equal(memory(a), memory(b)) {
		panic(errChanging)
	}
}
