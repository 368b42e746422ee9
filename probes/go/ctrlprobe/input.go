package ctrlprobe

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"cacheglass.internal/probe"
)

func (o *observer) describeInput(t probe.Type, handler any, predicates reflect.Value) probe.Input {
	input := probe.Input{Source: o.sourceID(t), Type: t, Role: "secondary", Mapper: describeMapper(handler)}
	if input.Mapper.Kind == "self" {
		input.Role = "primary"
	}
	for at := range predicates.Len() {
		filter := describePredicate(predicates.Index(at).Interface())
		if slices.ContainsFunc(input.Filters, func(other probe.Filter) bool { return other.Name == filter.Name }) {
			filter.Name = fmt.Sprintf("%s #%d", filter.Name, at+1)
		}
		input.Filters = append(input.Filters, filter)
	}
	return input
}

func describeMapper(handler any) *probe.Mapper {
	if isFramework(handler, "handler.TypedEnqueueRequestForObject") {
		return &probe.Mapper{Kind: "self"}
	}
	if isFramework(handler, "handler.enqueueRequestsFromMapFunc") {
		return &probe.Mapper{Kind: "custom", Code: probe.FunctionCode(field(handler, "toRequests"))}
	}
	code := codeOf(handler)
	// EnqueueRequestForOwner keeps its owner type and options in a closure, so only its kind can be told.
	if strings.HasPrefix(code.Function, "sigs.k8s.io/controller-runtime/pkg/handler.") {
		return &probe.Mapper{Kind: "owner"}
	}
	return &probe.Mapper{Kind: "custom", Code: code}
}

func describePredicate(value any) probe.Filter {
	if named, ok := value.(observablePredicate); ok {
		name, inner := named.named()
		return probe.Filter{Name: name, Code: codeOf(inner)}
	}
	code := codeOf(value)
	name := code.GoType
	if code.Function != "" && !strings.HasPrefix(code.Function, "sigs.k8s.io/controller-runtime/") {
		name = code.Function
	}
	name = name[strings.LastIndexByte(name, '/')+1:]
	name = strings.TrimPrefix(name[strings.IndexByte(name, '.')+1:], "Typed")
	return probe.Filter{Name: name, Code: code}
}

// codeOf points at the type of a handler or predicate, or for a struct of functions at the first that is set.
func codeOf(value any) *probe.Code {
	if reflected := reflect.Indirect(reflect.ValueOf(value)); isFramework(value, "predicate.TypedFuncs") || isFramework(value, "handler.TypedFuncs") {
		for _, name := range []string{"UpdateFunc", "CreateFunc", "DeleteFunc", "GenericFunc"} {
			if code := probe.FunctionCode(reflected.FieldByName(name)); code != nil {
				code.GoType = probe.TypeName(reflected.Type())
				return code
			}
		}
	}
	return &probe.Code{GoType: probe.TypeName(reflect.TypeOf(value))}
}
