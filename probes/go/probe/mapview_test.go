//go:build !race && ((go1.24 && goexperiment.swissmap) || (go1.26 && !go1.28))

package probe

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// The race is the point here, so the race detector must be off. Reading these maps plainly ends the process at once.
func TestObjectsAreReadWhileTheyAreChanged(t *testing.T) {
	values := []interface{}{"short", strings.Repeat("long", 100), record{"a": "short"}, []interface{}{"short"}, int64(7), nil}
	typed := &thing{ObjectMeta: objectMeta{Name: "typed", Labels: map[string]string{}}}
	metadata := record{"name": "plain"}
	plain, _ := asObject(&plainThing{Content: record{"metadata": metadata}})
	var stopped int32
	defer atomic.StoreInt32(&stopped, 1)
	go func() {
		labels := typed.ObjectMeta.Labels
		for step := 0; atomic.LoadInt32(&stopped) == 0; step++ {
			// Each map is emptied, and grows through every form that the runtime has.
			size, key := []int{1, 6, 40, 3000}[step>>14&3], fmt.Sprint("key", step)
			if len(labels) > size {
				labels = map[string]string{}
				typed.ObjectMeta.Labels = labels
			}
			labels[key], labels["flips"] = "short", textOf(values[step&1])
			if metadata["flips"] = values[step%len(values)]; step%3 == 0 {
				delete(labels, key)
			}
			if step%5000 == 0 {
				time.Sleep(time.Millisecond)
			}
		}
	}()
	read := 0
	for began := time.Now(); time.Since(began) < 3*time.Second || read == 0; {
		for _, o := range []object{typed, plain} {
			weigh(stored(o))
			summarize("source", "key", o)
			body, err := bodyOf(stored(o))
			if err != nil {
				continue
			}
			read++
			if name := textOf(recordOf(body["ObjectMeta"])["Name"]) + textOf(recordOf(recordOf(body["Content"])["metadata"])["name"]); name != "typed" && name != "plain" {
				t.Fatalf("the name, which nobody changes, is %q", name)
			}
		}
	}
}
