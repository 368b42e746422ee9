package probe

import (
	"errors"
	"reflect"
	"runtime"
	"unsafe"
)

// A cached object is shared with the operator, and a faulty operator changes it in place. Go ends the process when
// a map is read during a write, which it tells by a flag in the map's header. The operator takes no lock that the
// probe could take too. So the probe never reads a shared map itself, only a view: a private copy of the header,
// taken between writes, that points at the same entries. A view of a map that nobody writes is that map. One that
// is written meanwhile may give an entry half made, so what is shown to a client is read twice; see snapshot.

// mapHeader mirrors Map of internal/runtime/maps. mapsHaveViews says whether this runtime has it.
//
//lint:ignore U1000 Only the runtime reads some of the fields.
type mapHeader struct {
	used        uint64
	seed        uintptr
	directory   unsafe.Pointer
	tables      int
	depth       uint8
	shift       uint8
	writing     uint8
	_           bool
	clearedRuns uint64
}

const viewAttempts = 1000

var errChanging = errors.New("the operator keeps changing it in the cache")

// readHeader is a call, so that the compiler cannot merge two reads.
//
//go:noinline
func readHeader(shared *mapHeader) mapHeader {
	return *shared
}

func (h mapHeader) atRest() bool {
	const smallMap = 8
	return h.writing == 0 && (h.tables == 0 && h.used <= smallMap || h.tables == 1<<h.depth)
}

// detach replaces the map in a variable with a view of it. It panics with errChanging if the writes never pause.
func detach(variable unsafe.Pointer) {
	shared := *(**mapHeader)(variable)
	if !mapsHaveViews || shared == nil {
		return
	}
	for attempt := 0; attempt < viewAttempts; attempt++ {
		if header := readHeader(shared); header.atRest() && header == readHeader(shared) {
			*(**mapHeader)(variable) = &header
			return
		}
		runtime.Gosched()
	}
	panic(errChanging)
}

func viewOfStrings(shared map[string]string) map[string]string {
	detach(unsafe.Pointer(&shared))
	return shared
}

// viewOfRecord is nil for anything but a JSON object.
func viewOfRecord(value interface{}) record {
	shared, _ := value.(record)
	detach(unsafe.Pointer(&shared))
	return shared
}

func viewOfMap(shared reflect.Value) reflect.Value {
	view := addressable(shared)
	detach(unsafe.Pointer(view.UnsafeAddr()))
	return view
}

func addressable(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	return copied
}
