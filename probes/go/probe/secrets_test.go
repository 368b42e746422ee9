package probe

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"
)

func sent(t *testing.T, text string) (shown string) {
	t.Helper()
	encoded, err := json.Marshal(newMessage(text))
	if err != nil || json.Unmarshal(encoded, &shown) != nil {
		t.Fatal(err)
	}
	return shown
}

func TestScrubbing(t *testing.T) {
	long := "0-" + strings.Repeat("123456789", 30) + "-end"
	secrets.learnBody([]byte(`{"stringData":{"a":"hunter-two\n","b":"admin","c":"` + long + `"}}`))
	secrets.learnBody([]byte("k8s\x00" + delimited(2, delimited(2, delimited(1, "key"), delimited(2, "from-protobuf")))))
	for text, wanted := range map[string]string{
		"login admin:hunter-two failed":                       "login admin:<redacted> failed",
		"é from-protobuf é":                                   "é <redacted> é",
		base64.StdEncoding.EncodeToString([]byte(long)) + "!": "<redacted>!",
		"key " + long + " refused":                            "key <redacted> refused",
		`bad &Secret{Data:map[string][]byte{p: [1 2 3],},}`:   "bad &Secret{Data:map[<redacted>",
		`bad {"kind":"Secret","data":{"p":"dW5zZWVu"}}`:       `bad {"kind":"Secret","data":{<redacted>`,
	} {
		expect(t, text, sent(t, text), wanted)
	}
	for length := maxMessageLength - 10; length < maxMessageLength+secretPrefix; length++ {
		if shown := sent(t, strings.Repeat(".", length)+long); strings.Contains(shown, "0") {
			t.Fatalf("the start of a value survives a cut at %d", length)
		}
	}
}
