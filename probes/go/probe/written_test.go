package probe

import (
	"strings"
	"testing"
)

func TestWrittenFields(t *testing.T) {
	parse := func(text string) interface{} { return decodeJSON([]byte(strings.ReplaceAll(text, "'", `"`))) }
	for label, each := range map[string]struct {
		extent                       extent
		secret                       bool
		before, sent, stored, wanted string
	}{
		"an update that leaves out a default": {whole, false,
			`{'spec':{'replicas':1,'image':'a'}}`, `{'spec':{'image':'b','resources':{}},'status':{}}`, `{'spec':{'replicas':1,'image':'b'}}`,
			`[{'path':'/spec/replicas','before':1,'stored':1},{'path':'/spec/image','before':'a','sent':'b','stored':'b'}]`},
		"a status at the wrong endpoint": {whole, false,
			`{'metadata':{'generation':1}}`, `{'status':{'phase':'Ready'}}`, `{'metadata':{'generation':2}}`, `[{'path':'/status/phase','sent':'Ready'}]`},
		"a field that the operator's type lacks": {whole, false, `{'spec':{}}`, `{'spec':{}}`, `{'spec':{'newer':1}}`, `[]`},
		"a merge patch": {mergesMembers, false,
			`{'a':1,'b':2,'c':3}`, `{'a':null,'b':2}`, `{'b':2,'c':3}`, `[{'path':'/a','before':1}]`},
		"a create, with defaults and an item put in front": {mergesLists, false,
			`null`, `{'items':[{'name':'b','x':1}],'new':true}`, `{'items':[{'name':'a'},{'name':'b','x':2,'y':3}],'z':4}`,
			`[{'path':'/items/1/x','sent':1,'stored':2},{'path':'/new','sent':true}]`},
		"an apply beside another's finalizer": {mergesLists, false,
			`{'f':['theirs','ours']}`, `{'f':['ours']}`, `{'f':['theirs','ours']}`, `[]`},
		"a strategic merge patch": {mergesLists, false,
			`{'l':[{'name':'a'},{'name':'b'}]}`, `{'$setElementOrder/l':[{'name':'b'}],'l':[{'name':'a','$patch':'delete'}]}`, `{'l':[{'name':'b'}]}`,
			`[{'path':'/l/0','before':{'name':'a'}}]`},
		"a JSON patch": {mergesLists, false,
			`{'a/b':[1,2]}`, `[{'op':'replace','path':'/a~1b/1','value':3},{'op':'add','path':'/c','value':4},{'op':'test','path':'/d','value':5}]`, `{'a/b':[1,3]}`,
			`[{'path':'/c','sent':4},{'path':'/a~1b/1','before':2,'sent':3,'stored':3}]`},
		"stringData": {mergesLists, true,
			`{'data':{'a':'b2xk'}}`, `{'stringData':{'a':'new'}}`, `{'data':{'a':'bmV3'}}`,
			`[{'path':'/data/a','before':'<redacted>','sent':'<redacted>','stored':'<redacted>'}]`},
		"a credential in env": {whole, false,
			`{'env':[{'name':'DB_TOKEN','value':'a'}]}`, `{'env':[{'name':'DB_TOKEN','value':'b'}]}`, `{'env':[{'name':'DB_TOKEN','value':'b'}]}`,
			`[{'path':'/env/0/value','before':'<redacted>','sent':'<redacted>','stored':'<redacted>'}]`},
	} {
		fields, _ := encodeJSON(writtenFields(each.extent, each.secret, recordOf(parse(each.before)), parse(each.sent), recordOf(parse(each.stored))))
		expect(t, label, strings.ReplaceAll(string(fields), `"`, "'"), each.wanted)
	}
}

func TestManagerOf(t *testing.T) {
	// Each entry is a manager, a second and its fields.
	version := func(entries string) object {
		var managed []interface{}
		for _, entry := range strings.Fields(entries) {
			parts := strings.Split(entry, ",")
			managed = append(managed, record{"manager": parts[0], "time": "2030-01-01T00:00:0" + parts[1] + "Z", "fieldsV1": record{parts[2]: record{}}})
		}
		o, _ := asObject(&plainThing{Content: record{"metadata": record{"managedFields": managed}}})
		return o
	}
	for _, each := range [][3]string{
		{"red,1,a", "red,1,a blue,1,b", "blue"},
		{"red,1,a blue,2,b", "red,3,a blue,2,b", "red"},
		{"red,1,a blue,1,bc", "red,1,ac blue,1,b", "red"},
		{"red,1,a blue,2,b", "red,1,a blue,2,b", "blue"},
		{"red,2,a blue,2,b", "red,2,a blue,2,b", ""},
		{"red,1,ab blue,2,c", "red,1,a blue,2,c", ""},
		{"red,1,a blue,1,b", "red,2,a blue,3,b", ""},
		{"", "", ""},
	} {
		expect(t, each[0]+" to "+each[1], managerOf(version(each[0]), version(each[1])), each[2])
	}
}

func TestManagerOfScaling(t *testing.T) {
	operator := record{"manager": "operator", "time": "2030-01-01T00:00:01Z"}
	scaler := record{"manager": "autoscaler", "subresource": "scale"}
	between := func(from, to int64, managed ...interface{}) string {
		version := func(replicas int64) object {
			o, _ := asObject(&plainThing{Content: record{"metadata": record{"managedFields": managed}, "spec": record{"replicas": replicas}}})
			return o
		}
		return managerOf(version(from), version(to))
	}
	expect(t, "scaled again", between(3, 4, operator, scaler), "autoscaler")
	expect(t, "scaled without an entry", between(3, 4, operator), "")
	expect(t, "not scaled", between(3, 3, operator, scaler), "operator")
}
