package probe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

const (
	maxBodyBytes = 8 << 20
	lastApplied  = "kubectl.kubernetes.io/last-applied-configuration"
)

var publicSecretFields = []string{"apiVersion", "kind", "metadata", "type", "immutable"}

// redact gives a copy of the same shape that holds no value of a Secret.
func redact(body record, secret bool) record {
	shown := record{}
	for name, value := range body {
		switch {
		case secret && !has(publicSecretFields, name):
			value = mapText(value, func(string) string { return redacted })
		case secret && name == "metadata":
			value = redactAnnotations(value)
		case name == "status":
			// Operators copy error messages into the status, and a message may quote a Secret.
			value = mapText(value, secrets.scrub)
		}
		shown[name] = value
	}
	return shown
}

func redactAnnotations(metadata interface{}) interface{} {
	copied, _ := mapText(metadata, func(text string) string { return text }).(record)
	annotations, _ := copied["annotations"].(record)
	for name, value := range annotations {
		// Tools other than kubectl keep copies of the object too, under names of their own.
		if text, _ := value.(string); name == lastApplied || strings.Contains(text, `ata"`) {
			annotations[name] = redacted
		} else {
			annotations[name] = secrets.scrub(text)
		}
	}
	return copied
}

func mapText(value interface{}, change func(string) string) interface{} {
	switch value := value.(type) {
	case string:
		return change(value)
	case record:
		copied := record{}
		for name, each := range value {
			copied[name] = mapText(each, change)
		}
		return copied
	case []interface{}:
		copied := make([]interface{}, len(value))
		for at, each := range value {
			copied[at] = mapText(each, change)
		}
		return copied
	}
	return value
}

// bodyOf makes a copy as plain JSON values. The stored object is shared with the operator and is never changed.
func bodyOf(o object) (record, error) {
	encoded, ok := marshal(o)
	if !ok {
		// The encoder's message may quote a value.
		return nil, fmt.Errorf("a %T cannot be written as JSON", o)
	}
	if len(encoded) > maxBodyBytes {
		return nil, fmt.Errorf("it is over %d MiB as JSON", maxBodyBytes>>20)
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var body record
	if err := decoder.Decode(&body); err != nil || body == nil {
		return nil, fmt.Errorf("a %T is not a JSON object", o)
	}
	return body, nil
}

// marshal runs the object's own MarshalJSON methods, which may fail or panic.
func marshal(o object) (encoded []byte, ok bool) {
	var err error
	ok = survives(func() { encoded, err = json.Marshal(o) }) && err == nil
	return encoded, ok
}

func encodeJSON(value interface{}) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}
