package probe

import (
	"io/ioutil"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

// configure sets the probe's environment, and gives its discovery folder and a function that undoes it all.
func configure(t *testing.T, settings map[string]string) (string, func()) {
	folder, err := ioutil.TempDir("", "cacheglass-probe-")
	if err != nil {
		t.Fatal(err)
	}
	settings["CACHEGLASS_DISCOVERY_DIR"] = folder
	for name, value := range settings {
		os.Setenv(name, value)
	}
	return folder, func() {
		for name := range settings {
			os.Unsetenv(name)
		}
		os.RemoveAll(folder)
	}
}

func announcements(folder string) int {
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	return len(files)
}

func TestOffUnlessEnabledAndValid(t *testing.T) {
	for _, settings := range []map[string]string{
		{"CACHEGLASS_ENABLE": ""},
		{"CACHEGLASS_ENABLE": "0"},
		{"CACHEGLASS_ENABLE": "1", "CACHEGLASS_PORT": "70000"},
	} {
		folder, undo := configure(t, settings)
		p := Start()
		expect(t, "probe", p == nil, true)
		expect(t, "transport", p.Transport(http.DefaultTransport) == http.DefaultTransport, true)
		p.Observe(nil, InformerOptions{}).AddIndex("ignored")
		p.Close()
		expect(t, "files", announcements(folder), 0)
		undo()
	}
}

type notAnInformer struct{}

func (notAnInformer) HasSynced() bool                 { return true }
func (notAnInformer) LastSyncResourceVersion() string { return "" }

func TestTheLastCloseEndsIt(t *testing.T) {
	folder, undo := configure(t, map[string]string{"CACHEGLASS_ENABLE": "1", "CACHEGLASS_PORT": ""})
	defer undo()
	first, second := Start(), Start()
	expect(t, "shared", first == second, true)
	options := InformerOptions{Type: Type{Version: "v1", Kind: "Pod", Plural: "pods"}}
	expect(t, "a wrong informer is left out", first.Observe(notAnInformer{}, options) == nil, true)
	first.Close()
	expect(t, "files while in use", announcements(folder), 1)
	second.Close()
	expect(t, "files at the end", announcements(folder), 0)
}
