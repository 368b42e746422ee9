package probe

import (
	"encoding/base64"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	redacted = "<redacted>"
	// maxEscapes is how many times over a text may have been quoted.
	maxEscapes = 3
	// shortestBase64 is the shortest secret, encoded.
	shortestBase64 = 7

	digits       = "0123456789"
	smallLetters = "abcdefghijklmnopqrstuvwxyz"
	alphanumeric = digits + smallLetters + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	isAlphanumeric = byteSet(alphanumeric)
	isBase64       = byteSet(alphanumeric + "+/-_")
	fromBase64URL  = strings.NewReplacer("-", "+", "_", "/")
)

func byteSet(members string) (set [256]bool) {
	for at := 0; at < len(members); at++ {
		set[members[at]] = true
	}
	return set
}

type span struct{ start, end int }

func scrub(text string) string {
	return secrets.scrub(text)
}

// scrub masks known values and the shapes of credentials. It looks for them in each decoding of the text, which
// finds a value however an encoder chose to escape it. Once the table is full, a value may have been missed, so
// it hides everything.
func (f *fingerprints) scrub(text string) string {
	if len(text) < shortestSecret {
		return text
	}
	f.mu.RLock()
	defer f.mu.RUnlock()
	if f.full {
		return redacted
	}
	found := f.findEscaped(text, maxEscapes)
	if len(found) == 0 {
		return text
	}
	var clean strings.Builder
	copied := 0
	for _, each := range merged(found) {
		clean.WriteString(text[copied:each.start])
		clean.WriteString(redacted)
		copied = each.end
	}
	return clean.String() + text[copied:]
}

func (f *fingerprints) findEscaped(text string, escapes int) []span {
	found := f.findPlain(text)
	if strings.Contains(text, "%") {
		found = append(found, findDecoded(text, percentEscape, f.findPlain)...)
	}
	if strings.Contains(text, "+") {
		found = append(found, findDecoded(text, formEscape, f.find)...)
	}
	if escapes > 0 && strings.Contains(text, `\`) {
		found = append(found, findDecoded(text, backslashEscape, func(decoded string) []span { return f.findEscaped(decoded, escapes-1) })...)
	}
	return found
}

func (f *fingerprints) findPlain(text string) []span {
	found := append(f.find(text), shapesIn(text)...)
	for at := 0; at < len(text) && f.used > 0; at++ {
		run := span{at, at}
		for run.end < len(text) && isBase64[text[run.end]] {
			run.end++
		}
		if at = run.end; run.end-run.start >= shortestBase64 && f.isInBase64(text[run.start:run.end]) {
			for run.end < len(text) && run.end < at+2 && text[run.end] == '=' {
				run.end++
			}
			found = append(found, run)
		}
	}
	return found
}

// isInBase64 tries each alignment, since the encoded text may begin anywhere in the run.
func (f *fingerprints) isInBase64(run string) bool {
	run = fromBase64URL.Replace(run)
	for skipped := 0; skipped < 4 && len(run)-skipped >= shortestBase64; skipped++ {
		aligned := run[skipped:]
		if len(aligned)%4 == 1 {
			aligned = aligned[:len(aligned)-1]
		}
		if decoded, _ := base64.RawStdEncoding.DecodeString(aligned); len(f.find(string(decoded))) > 0 {
			return true
		}
	}
	return false
}

// An escape decodes what a text starts with, and says how many bytes that took.
type escape func(text string) (decoded string, width int)

// findDecoded looks in the decoded text, and gives the places in the original.
func findDecoded(text string, next escape, find func(string) []span) []span {
	var decoded strings.Builder
	decoded.Grow(len(text))
	for at := 0; at < len(text); {
		part, width := next(text[at:])
		decoded.WriteString(part)
		at += width
	}
	if decoded.String() == text {
		return nil
	}
	found := merged(find(decoded.String()))
	at, decodedAt := 0, 0
	original := func(wanted int) int {
		for decodedAt < wanted {
			part, width := next(text[at:])
			at, decodedAt = at+width, decodedAt+len(part)
		}
		return at
	}
	for index, each := range found {
		found[index] = span{original(each.start), original(each.end)}
	}
	return found
}

func percentEscape(text string) (string, int) {
	if text[0] == '%' && len(text) >= 3 {
		if value, err := strconv.ParseUint(text[1:3], 16, 8); err == nil {
			return string([]byte{byte(value)}), 3
		}
	}
	return text[:1], 1
}

func formEscape(text string) (string, int) {
	if text[0] == '+' {
		return " ", 1
	}
	return percentEscape(text)
}

// backslashEscape takes Go's escapes, and those that only JSON has.
func backslashEscape(text string) (string, int) {
	const unit = len(`\u0000`)
	if text[0] != '\\' || len(text) == 1 {
		return text[:1], 1
	}
	if text[1] == '/' || text[1] == '\'' {
		return text[1:2], 2
	}
	if len(text) >= 2*unit && text[1] == 'u' && text[unit:unit+2] == `\u` {
		high, _ := strconv.ParseUint(text[2:unit], 16, 16)
		low, _ := strconv.ParseUint(text[unit+2:2*unit], 16, 16)
		if pair := utf16.DecodeRune(rune(high), rune(low)); pair != utf8.RuneError {
			return string(pair), 2 * unit
		}
	}
	value, multibyte, rest, err := strconv.UnquoteChar(text, '"')
	if err != nil {
		return text[:1], 1
	} else if multibyte {
		return string(value), len(text) - len(rest)
	}
	return string([]byte{byte(value)}), len(text) - len(rest)
}

// merged sorts spans, and joins those that touch.
func merged(spans []span) (joined []span) {
	sort.Slice(spans, func(a, b int) bool { return spans[a].start < spans[b].start })
	for _, each := range spans {
		if last := len(joined) - 1; last >= 0 && each.start <= joined[last].end {
			joined[last].end = greater(joined[last].end, each.end)
		} else if each.end > each.start {
			joined = append(joined, each)
		}
	}
	return joined
}
