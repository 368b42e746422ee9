package probe

import (
	"regexp"
	"strings"
)

const (
	secretName = `(?:passw(?:or)?d|secret|token|(?:api|access|secret|private)[_.-]?key)`
	// A closing quote is missing where a text was cut.
	doubleQuoted = `"((?:[^"\\]|\\.)*)`
	quoted       = doubleQuoted + `|'([^']*)`
)

// shape is a pattern for a text in small letters. Its last group that matches is the credential.
type shape struct {
	// hints spare most texts the pattern, which needs one of them.
	hints   []string
	pattern *regexp.Regexp
}

var (
	secretHints = []string{"passw", "secret", "token", "key"}
	shapes      = []shape{
		{[]string{"-----begin "}, regexp.MustCompile(`(?s)(-----begin [a-z0-9 ]+-----.*?(?:-----end [a-z0-9 ]+-----|$))`)},
		{[]string{"@"}, regexp.MustCompile(`://[^\s/:@"]*:([^\s/"]+)@`)},
		{[]string{"authorization"}, regexp.MustCompile(`authorization["']?[ \t]*[:=][ \t]*(?:\[\]string\{|\[)?["']?(?:(?:basic|bearer|digest|negotiate|token) +)?([^\s"'\\,\[\]{}]+)`)},
		{[]string{"bearer "}, regexp.MustCompile(`bearer +([\w.~+/=-]{16,})`)},
		{secretHints, regexp.MustCompile(secretName + `=(?:` + quoted + `|([^\s&;"']*[^\s&;"',)\]}\\]))`)},
		{secretHints, regexp.MustCompile(secretName + `"\s*:\s*` + doubleQuoted)},
		{[]string{"passw"}, regexp.MustCompile(`passw(?:or)?d:[ \t]*(?:` + quoted + `|([^\s"']*[^\s"',)\]}\\]))`)},
	}
	namedValue = shape{[]string{"value"}, regexp.MustCompile(
		`name"?[:=] *"?([\w.-]+)"?[,\s]\s*"?value"?[:=] *(?:` + quoted + `|([^\s"',)\]}]+))`)}

	// A Secret may be printed as JSON, by its String method, or by fmt.
	printedSecret = shape{[]string{"secret", "opaque", "stringdata"}, regexp.MustCompile(
		`\b(?:data|stringdata|annotations)"?\s*[:=]\s*(map\[string\][\w\[\] ]*(?:\{\})?\{|map\[|\{)`)}
	mentionsSecret = regexp.MustCompile(`\b(Secret|Opaque)\b|tringData`)

	credentialName = regexp.MustCompile(`(?i)passw(or)?d|_pwd|_pass|secret|token|credential|(api|access|private)[_.-]?key`)
	harmlessEnding = regexp.MustCompile(`(?i)(name|namespace|file|path|dir|url|uri|endpoint|id|ttl)$`)
)

func namesCredential(name string) bool {
	return credentialName.MatchString(name) && !harmlessEnding.MatchString(name)
}

func namesPassword(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "password") || strings.HasSuffix(name, "passwd")
}

// shapesIn finds what looks like a credential, whatever its value.
func shapesIn(text string) (found []span) {
	if !strings.ContainsAny(text, ":= ") {
		return nil
	}
	small := inSmallLetters(text)
	for _, each := range shapes {
		for _, match := range each.matches(small) {
			found = append(found, lastGroup(match))
		}
	}
	for _, match := range namedValue.matches(small) {
		if namesCredential(small[match[2]:match[3]]) {
			found = append(found, lastGroup(match))
		}
	}
	if matches := printedSecret.matches(small); len(matches) > 0 && mentionsSecret.MatchString(text) {
		end := 0
		for _, match := range matches {
			if opening := lastGroup(match); opening.start >= end {
				if end = closingEnd(text, opening.end); end > opening.end+1 {
					found = append(found, span{opening.start, end})
				}
			}
		}
	}
	return found
}

func (s shape) matches(small string) [][]int {
	for _, hint := range s.hints {
		if strings.Contains(small, hint) {
			return s.pattern.FindAllStringSubmatchIndex(small, -1)
		}
	}
	return nil
}

func lastGroup(match []int) span {
	at := len(match) - 2
	for match[at] < 0 {
		at -= 2
	}
	return span{match[at], match[at+1]}
}

// inSmallLetters keeps every byte in its place, which strings.ToLower does not.
func inSmallLetters(text string) string {
	var small strings.Builder
	small.Grow(len(text))
	for at := 0; at < len(text); at++ {
		letter := text[at]
		if 'A' <= letter && letter <= 'Z' {
			letter += 'a' - 'A'
		}
		small.WriteByte(letter)
	}
	return small.String()
}

// closingEnd gives the place after the bracket that closes the one before a place, or else the end of the text.
func closingEnd(text string, at int) int {
	depth, inQuotes := 1, false
	for ; at < len(text) && depth > 0; at++ {
		switch letter := text[at]; {
		case letter == '\\':
			at++
		case letter == '"':
			inQuotes = !inQuotes
		case inQuotes:
		case letter == '{' || letter == '[':
			depth++
		case letter == '}' || letter == ']':
			depth--
		}
	}
	return lesser(at, len(text))
}
