package probe

import (
	"strings"
	"unicode/utf8"
)

const maxListed = 100

// Type names a kind of Kubernetes object.
type Type struct {
	// Group is empty for the core group.
	Group   string `json:"group"`
	Version string `json:"version,omitempty"`
	Kind    string `json:"kind"`
	Plural  string `json:"plural,omitempty"`
	// Namespaced is nil when the scope is not known.
	Namespaced *bool `json:"namespaced,omitempty"`
	// GoType is "import/path.Type".
	GoType string `json:"className,omitempty"`
	// Form is "typed", "unstructured" or "metadata".
	Form string `json:"form,omitempty"`
}

func (t Type) apiVersion() string {
	if t.Group == "" {
		return t.Version
	}
	return t.Group + "/" + t.Version
}

// SourceID names the cache of this type. Informers with one id are shown as one cache.
func (t Type) SourceID() string {
	id := strings.TrimSuffix(t.Kind+"."+t.Version+"."+t.Group, ".")
	if t.Form == "unstructured" || t.Form == "metadata" {
		id += ":" + t.Form
	}
	return id
}

func cut(text string, length int) string {
	if len(text) <= length {
		return text
	}
	for length > 0 && !utf8.RuneStart(text[length]) {
		length--
	}
	return text[:length] + "…"
}

// Key gives "namespace/name", or the name of an object that has no namespace.
func Key(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "/" + name
}

func splitKey(key string) (namespace, name string) {
	if slash := strings.IndexByte(key, '/'); slash >= 0 {
		return key[:slash], key[slash+1:]
	}
	return "", key
}

func lesser(a, b int) int {
	if a < b {
		return a
	}
	return b
}

func greater(a, b int) int {
	if a > b {
		return a
	}
	return b
}

func has(list []string, wanted string) bool {
	for _, each := range list {
		if each == wanted {
			return true
		}
	}
	return false
}
