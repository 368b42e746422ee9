package probe

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"
	"time"
)

type objectMeta struct {
	Name, Namespace, ResourceVersion, UID string
	Labels                                map[string]string
	OwnerReferences                       []owner
}

type thing struct {
	ObjectMeta objectMeta
	When       time.Time
	Count      *int
	Data       map[string][]byte
	Nested     []map[string]*objectMeta
	Plain      interface{}
}

func (t *thing) GetNamespace() string                             { return t.ObjectMeta.Namespace }
func (t *thing) GetName() string                                  { return t.ObjectMeta.Name }
func (t *thing) GetResourceVersion() string                       { return t.ObjectMeta.ResourceVersion }
func (t *thing) GetGeneration() int64                             { return 0 }
func (t *thing) GetLabels() map[string]string                     { return t.ObjectMeta.Labels }
func (t *thing) GetFinalizers() []string                          { return nil }
func (t *plainThing) UnstructuredContent() map[string]interface{} { return t.Content }

type plainThing struct {
	thing
	Content record
}

func TestASnapshotIsEqualAndSharesNoMap(t *testing.T) {
	count, large := 3, map[string]string{}
	for len(large) < 5000 {
		large[fmt.Sprint(len(large))] = "value"
	}
	original := &thing{
		ObjectMeta: objectMeta{Name: "a", Labels: large}, When: time.Now(), Count: &count, Data: map[string][]byte{"a": {1}},
		Nested: []map[string]*objectMeta{{"b": {Labels: map[string]string{"c": "d"}}}, nil, {}},
		Plain:  record{"list": []interface{}{record{"e": int64(1)}, nil, "f"}},
	}
	copied, err := snapshot(original)
	expect(t, "error", err, nil)
	expect(t, "equal", reflect.DeepEqual(copied, original), true)
	before, _ := json.Marshal(copied)
	count, large["0"], original.Nested[0]["b"].Labels["c"] = 4, "changed", "changed"
	recordOf(listOf(recordOf(original.Plain)["list"])[0])["e"] = "changed"
	after, _ := json.Marshal(copied)
	expect(t, "unchanged", string(before) == string(after), true)
}

func TestACycleIsRefused(t *testing.T) {
	cyclic := &thing{}
	cyclic.Plain = cyclic
	_, err := snapshot(cyclic)
	_, weighed := weigh(cyclic)
	expect(t, "outcome", []interface{}{err, weighed}, []interface{}{errTooDeep, false})
}
