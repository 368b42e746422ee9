package probe

import (
	"regexp"
	"strings"
)

// exposure says how much of the value at one place in a body may be shown.
type exposure int

const (
	// inBody is scrubbed, but for the members that name something.
	inBody exposure = iota
	// inData is scrubbed, whatever the member is called.
	inData
	inMetadata
	shown
	hidden
	inSecret
	inSecretMetadata
	inSecretAnnotations
)

var (
	publicSecretFields = []string{"apiVersion", "kind", "type", "immutable"}
	dataMembers        = []string{"data", "stringData", "binaryData", "annotations"}
	namingMembers      = []string{"apiVersion", "kind", "name", "namespace", "image"}
	labelMembers       = []string{"labels", "matchLabels", "selector"}
	harmlessAnnotation = regexp.MustCompile(`^(kubernetes\.io/service-account\.|meta\.helm\.sh/|cert-manager\.io/|` +
		`argocd\.argoproj\.io/tracking-id$|io\.javaoperatorsdk/primary-|javaoperatorsdk\.io/previous$|operator-sdk/primary-resource)`)
)

func exposureOf(secret bool) exposure {
	if secret {
		return inSecret
	}
	return inBody
}

// member steps into a member. The parents are the versions of the object that has it.
func (e exposure) member(name string, parents ...record) exposure {
	switch e {
	case shown, hidden:
		return e
	case inSecret:
		if name == "metadata" {
			return inSecretMetadata
		} else if has(publicSecretFields, name) {
			return shown
		}
		return hidden
	case inSecretMetadata:
		if name == "annotations" {
			return inSecretAnnotations
		}
		return shown
	case inSecretAnnotations:
		if harmlessAnnotation.MatchString(name) {
			return inData
		}
		return hidden
	case inMetadata:
		if name == "annotations" {
			return inData
		}
		return shown
	}
	allText := true
	for _, parent := range parents {
		_, isText := parent[name].(string)
		if isText && (namesPassword(name) || name == "value" && namesCredential(textOf(parent["name"]))) {
			return hidden
		}
		allText = allText && (isText || parent[name] == nil)
	}
	switch {
	case e == inData || has(dataMembers, name):
		return inData
	case name == "metadata":
		return inMetadata
	case has(labelMembers, name), allText && (has(namingMembers, name) || strings.HasSuffix(name, "Name")):
		return shown
	}
	return inBody
}

// show gives a value of the same shape that may leave the probe.
func (e exposure) show(value interface{}) interface{} {
	if e == shown {
		return value
	}
	switch value := value.(type) {
	case string:
		if e == inBody || e == inData || e == inMetadata {
			return scrub(value)
		}
		return redacted
	case record:
		copied := make(record, len(value))
		for name, each := range value {
			copied[name] = e.member(name, value).show(each)
		}
		return copied
	case []interface{}:
		copied := make([]interface{}, len(value))
		for at, each := range value {
			copied[at] = e.show(each)
		}
		return copied
	}
	return value
}

// brief is show, cut for a list of changes.
func (e exposure) brief(value interface{}) interface{} {
	value = e.show(value)
	if text, ok := value.(string); ok {
		return cut(text, maxChangeValue)
	}
	if encoded, _ := encodeJSON(value); len(encoded) > maxChangeValue {
		return cut(string(encoded), maxChangeValue)
	}
	return value
}
