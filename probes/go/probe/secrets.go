package probe

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"hash/fnv"
	"reflect"
	"regexp"
	"strings"
	"sync"
)

const (
	redacted = "<redacted>"
	// shortestSecret keeps values such as "true" and "admin" from being taken out of every message.
	shortestSecret = 6
	// secretPrefix is how much of a value identifies it, so that one which is cut short is still recognised.
	secretPrefix    = 64
	maxFingerprints = 400000
)

// secretValues recognises the values of the Secrets that the operator has handled, so that they can be taken out
// of free text. It keeps fingerprints, never the values.
type secretValues struct {
	mu sync.RWMutex
	// lengths gives the length of a value by the hash of its start.
	lengths map[uint64]int
	// heads has the hashes of the first few bytes alone. It rules out most places in a text at once.
	heads map[uint64]bool
}

var secrets secretValues

func isSecret(t Type) bool {
	return t.Group == "" && t.Kind == "Secret"
}

func (s *secretValues) learnObject(o object) {
	if unstructured, ok := o.(interface{ UnstructuredContent() map[string]interface{} }); ok {
		data, _ := unstructured.UnstructuredContent()["data"].(map[string]interface{})
		for _, value := range data {
			encoded, _ := value.(string)
			if plain, err := base64.StdEncoding.DecodeString(encoded); err == nil {
				s.learn(plain)
			}
		}
	} else if data := reflect.Indirect(reflect.ValueOf(o)).FieldByName("Data"); data.IsValid() {
		values, _ := data.Interface().(map[string][]byte)
		for _, value := range values {
			s.learn(value)
		}
	}
}

// learnBody takes a Secret on its way to or from the API server.
func (s *secretValues) learnBody(body []byte) {
	if bytes.HasPrefix(body, protobufMagic) {
		eachField(field(body[len(protobufMagic):], 2), func(number, _ uint64, entry []byte) {
			if number == 2 || number == 4 {
				s.learn(field(entry, 2))
			}
		})
		return
	}
	var secret struct {
		Data       map[string][]byte
		StringData map[string]string
	}
	_ = json.Unmarshal(body, &secret) // What could be decoded is learnt.
	for _, value := range secret.Data {
		s.learn(value)
	}
	for _, value := range secret.StringData {
		s.learn([]byte(value))
	}
}

func (s *secretValues) learn(plain []byte) {
	start := plain
	if len(start) > secretPrefix {
		start = start[:secretPrefix]
	}
	s.add([]byte(base64.StdEncoding.EncodeToString(start)), base64.StdEncoding.EncodedLen(len(plain)))
	trimmed := bytes.TrimSpace(plain)
	s.add(trimmed, len(trimmed))
}

func (s *secretValues) add(start []byte, length int) {
	if len(start) < shortestSecret || length < shortestSecret {
		return
	}
	if len(start) > secretPrefix {
		start = start[:secretPrefix]
	}
	hash := fnv.New64a()
	hash.Write(start[:shortestSecret])
	head := hash.Sum64()
	hash.Write(start[shortestSecret:])
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lengths == nil {
		s.lengths, s.heads = map[uint64]int{}, map[uint64]bool{}
	}
	if len(s.lengths) < maxFingerprints && s.lengths[hash.Sum64()] < length {
		s.lengths[hash.Sum64()], s.heads[head] = length, true
	}
}

// scrub hides everything once the table is full, because a value may then have been missed.
func (s *secretValues) scrub(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if len(s.lengths) == 0 {
		return text
	}
	if len(s.lengths) == maxFingerprints {
		return redacted
	}
	var clean strings.Builder
	data, hash, hiddenUntil := []byte(text), fnv.New64a(), 0
	for at := range data {
		hash.Reset()
		longest := 0
		for end := at + 1; end <= len(data) && end-at <= secretPrefix; end++ {
			hash.Write(data[end-1 : end])
			if end-at < shortestSecret {
				continue
			}
			if end-at == shortestSecret && !s.heads[hash.Sum64()] {
				break
			}
			if length := s.lengths[hash.Sum64()]; length > longest {
				longest = length
			}
		}
		if at >= hiddenUntil && longest > 0 {
			clean.WriteString(redacted)
		} else if at >= hiddenUntil {
			clean.WriteByte(data[at])
		}
		if at+longest > hiddenUntil {
			hiddenUntil = at + longest
		}
	}
	return clean.String()
}

// printedSecret is the data of a Secret that was printed whole: as JSON, by its String method, or by fmt.
var printedSecret = regexp.MustCompile(`(?s)(\b(?i:data|stringData)(?:\\*"\s*:\s*|:)(?:\{|map\[)).*`)

// message is an error's text. It is scrubbed when it is sent, by which time the probe knows most.
type message string

func newMessage(text string) message {
	return message(cut(text, maxMessageLength+secretPrefix))
}

func (m message) MarshalJSON() ([]byte, error) {
	text := secrets.scrub(string(m))
	if strings.Contains(text, "Secret") || strings.Contains(text, "tringData") {
		text = printedSecret.ReplaceAllString(text, "${1}"+redacted)
	}
	// The end of a message that was cut may hold the start of a value, too short to recognise.
	if len(m) > maxMessageLength+secretPrefix && len(text) > 2*secretPrefix {
		text = cut(text, len(text)-secretPrefix-len("…"))
	}
	return encodeJSON(text)
}
