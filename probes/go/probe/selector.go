package probe

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// selector is a Kubernetes label selector. The empty one selects everything.
type selector []requirement

type requirement struct {
	key, operator string
	values        []string
}

var (
	selectorToken = regexp.MustCompile(`==|!=|[=!<>(),]|[^=!<>(), \t\r\n]+`)
	labelName     = regexp.MustCompile(`^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`)
	labelPrefix   = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`)
)

type tokens []string

func (t tokens) peek() string {
	if len(t) == 0 {
		return ""
	}
	return t[0]
}

func (t *tokens) take() string {
	token := t.peek()
	if token != "" {
		*t = (*t)[1:]
	}
	return token
}

// value takes a label value, which may be empty.
func (t *tokens) value() string {
	if next := t.peek(); next == "," || next == ")" {
		return ""
	}
	return t.take()
}

func parseSelector(text string) (selector, error) {
	rest := tokens(selectorToken.FindAllString(text, -1))
	var parsed selector
	for more := len(rest) > 0; more; {
		r, err := parseRequirement(&rest)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, r)
		next := rest.take()
		if more = next == ","; !more && next != "" {
			return nil, fmt.Errorf("expected a comma, found %q", next)
		}
	}
	return parsed, nil
}

func parseRequirement(rest *tokens) (r requirement, err error) {
	if rest.peek() == "!" {
		r.operator = rest.take()
	}
	if r.key = rest.take(); !validLabelKey(r.key) {
		return r, fmt.Errorf("%q is not a label key", r.key)
	}
	if r.operator == "!" || rest.peek() == "" || rest.peek() == "," {
		return r, nil
	}
	switch r.operator = rest.take(); r.operator {
	case "=", "==", "!=":
		r.values = []string{rest.value()}
	case "<", ">":
		r.values = []string{rest.value()}
		if _, err := strconv.ParseInt(r.values[0], 10, 64); err != nil {
			return r, fmt.Errorf("%q is not a whole number", r.values[0])
		}
	case "in", "notin":
		next := rest.take()
		if next != "(" {
			return r, fmt.Errorf("expected ( after %s", r.operator)
		}
		for next = ","; next == ","; next = rest.take() {
			r.values = append(r.values, rest.value())
		}
		if next != ")" {
			return r, fmt.Errorf("expected ) after the values of %s", r.key)
		}
		// The API server takes commas in pairs, and wants a value after a pair.
		list := strings.Join(r.values, ",")
		if commas := len(list) - len(strings.TrimRight(list, ",")); commas > 0 && commas%2 == 0 {
			return r, fmt.Errorf("expected a value after the last comma for %s", r.key)
		}
	default:
		return r, fmt.Errorf("%q is not an operator", r.operator)
	}
	for _, value := range r.values {
		if value != "" && !labelName.MatchString(value) {
			return r, fmt.Errorf("%q is not a label value", value)
		}
	}
	return r, nil
}

func validLabelKey(key string) bool {
	const maxPrefix = 253
	slash := strings.IndexByte(key, '/')
	return labelName.MatchString(key[slash+1:]) && (slash < 0 || slash <= maxPrefix && labelPrefix.MatchString(key[:slash]))
}

// selects reads the object only when it has to.
func (s selector) selects(cache *source, key string) bool {
	if len(s) == 0 {
		return true
	}
	o := cache.get(key)
	matches := false
	return o != nil && survives(func() { matches = s.matches(viewOfStrings(o.GetLabels())) }) && matches
}

func (s selector) matches(labels map[string]string) bool {
	for _, r := range s {
		if !r.matches(labels) {
			return false
		}
	}
	return true
}

func (r requirement) matches(labels map[string]string) bool {
	value, present := labels[r.key]
	switch r.operator {
	case "":
		return present
	case "!":
		return !present
	case "!=", "notin":
		return !present || !has(r.values, value)
	case "<", ">":
		actual, err := strconv.ParseInt(value, 10, 64)
		bound, _ := strconv.ParseInt(r.values[0], 10, 64) // The parser has checked it.
		return err == nil && (r.operator == "<" && actual < bound || r.operator == ">" && actual > bound)
	}
	return present && has(r.values, value)
}
