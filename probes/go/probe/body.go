package probe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

const maxBodyBytes = 8 << 20

var errTooLarge = errors.New("it is too large for the probe's share of the operator's memory")

// withBody gives a cached object as plain JSON values, unmasked, for as long as there is room for it.
func (p *Probe) withBody(o object, use func(body record)) (err error) {
	w, ok := weigh(stored(o))
	if !ok {
		return errChanging
	}
	fits := p.task(w.work(), func() {
		var body record
		if body, err = bodyOf(stored(o)); err == nil {
			use(body)
		}
	})
	if !fits {
		return errTooLarge
	}
	return err
}

// bodyOf must run in a task.
func bodyOf(shared interface{}) (record, error) {
	copied, err := snapshot(shared)
	if err != nil {
		return nil, err
	}
	// The object's own MarshalJSON methods may fail or panic, and the message may quote a value.
	var encoded []byte
	if !survives(func() { encoded, err = json.Marshal(copied) }) || err != nil {
		return nil, fmt.Errorf("a %T cannot be written as JSON", shared)
	}
	if len(encoded) > maxBodyBytes {
		return nil, fmt.Errorf("it is over %d MiB as JSON", maxBodyBytes>>20)
	}
	body := recordOf(decodeJSON(encoded))
	if body == nil {
		return nil, fmt.Errorf("a %T is not a JSON object", shared)
	}
	return body, nil
}

// decodeJSON is nil for anything but whole JSON.
func decodeJSON(encoded []byte) (value interface{}) {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

func encodeJSON(value interface{}) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}
