package probe

import (
	"fmt"
	"reflect"
)

const (
	maxCauses        = 8
	maxRefusedFields = 20
)

type failure struct {
	Type     string    `json:"type"`
	Message  message   `json:"message,omitempty"`
	Code     int       `json:"code,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	Resource string    `json:"resource,omitempty"`
	Fields   []message `json:"fields,omitempty"`
	Panic    bool      `json:"panic,omitempty"`
	Frames   callSite  `json:"frames,omitempty"`
	Causes   []failure `json:"causes,omitempty"`
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	result := thrown(err)
	result.addCauses(causesOf(err))
	return &result
}

func (f *failure) addCauses(causes []error) {
	for ; len(causes) > 0 && len(f.Causes) < maxCauses; causes = append(causesOf(causes[0]), causes[1:]...) {
		f.Causes = append(f.Causes, thrown(causes[0]))
	}
}

// causesOf also opens errors.Join and Kubernetes's Aggregate. It gives a slice of its own.
func causesOf(err error) (causes []error) {
	survives(func() {
		var wrapped []error
		switch err := err.(type) {
		case interface{ Unwrap() error }:
			wrapped = []error{err.Unwrap()}
		case interface{ Unwrap() []error }:
			wrapped = err.Unwrap()
		case interface{ Errors() []error }:
			wrapped = err.Errors()
		}
		for _, each := range wrapped {
			if each != nil && len(causes) < maxCauses {
				causes = append(causes, each)
			}
		}
	})
	return causes
}

// thrown formats through fmt, which survives an Error method that panics on a nil receiver.
func thrown(err error) failure {
	result := failure{Type: reflect.TypeOf(err).String(), Message: newMessage(fmt.Sprint(err))}
	if value := reflect.Indirect(reflect.ValueOf(err)); value.Kind() == reflect.Struct && value.Type().Name() == "StatusError" {
		survives(func() { result.addStatus(value.FieldByName("ErrStatus")) })
	}
	return result
}

func (f *failure) addStatus(status reflect.Value) {
	f.Code, f.Reason = int(status.FieldByName("Code").Int()), status.FieldByName("Reason").String()
	details := status.FieldByName("Details").Elem()
	if !details.IsValid() {
		return
	}
	f.Resource = details.FieldByName("Kind").String()
	var paths []string
	causes := details.FieldByName("Causes")
	for at := 0; at < causes.Len() && len(paths) < maxRefusedFields; at++ {
		if path := causes.Index(at).FieldByName("Field").String(); path != "" && !has(paths, path) {
			paths, f.Fields = append(paths, path), append(f.Fields, newMessage(path))
		}
	}
}

// panicFailure must be called while the panic's frames are on the stack. The value is nil for runtime.Goexit.
func panicFailure(value interface{}) *failure {
	if value == nil {
		value = "the goroutine exited"
	}
	result := &failure{Type: "panic", Panic: true, Message: newMessage(fmt.Sprint(value)), Frames: here()}
	if err, ok := value.(error); ok {
		result.addCauses(causesOf(err))
	}
	return result
}

// abridged is for when the primaries' share of the budget runs short.
func (f *failure) abridged() *failure {
	const length = 120
	return &failure{Type: f.Type, Message: message(cut(scrub(string(f.Message)), length)), Code: f.Code, Reason: f.Reason, Panic: f.Panic}
}
