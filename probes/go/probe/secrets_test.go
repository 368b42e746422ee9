package probe

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand"
	"net/url"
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

func TestLearningFromBodies(t *testing.T) {
	f, target := &fingerprints{maxSlots: 1 << 12}, &apiRequest{namespace: "shop-prod"}
	entry := func(value string) string { return delimited(2, delimited(1, "key"), delimited(2, value)) }
	f.learnBody([]byte(`{"metadata":{"labels":{"app":"billing"}},"stringData":{"a":"hunter-two\n","b":"billing","c":"shop-prod"}}`), target, false)
	f.learnBody([]byte(`{"kind":"SecretList","items":[{"data":{"a":"TGlzdGVkLTE="}},{"data":{"a":"TGlzdGVkLTI="}},{"data":{"a":"cut`), target, true)
	f.learnBody([]byte("k8s\x00"+delimited(2, entry("From-protobuf"))), target, false)
	f.learnBody([]byte("k8s\x00"+delimited(2, delimited(2, entry("Listed-3")))), target, true)
	for text, wanted := range map[string]string{
		"login admin:hunter-two failed": "login admin:<redacted> failed",
		"é From-protobuf é":             "é <redacted> é",
		"Listed-1, Listed-2, Listed-3":  "<redacted>, <redacted>, <redacted>",
		"billing in shop-prod":          "billing in shop-prod",
	} {
		expect(t, text, f.scrub(text), wanted)
	}
}

func TestAValueIsMaskedInEveryEncoding(t *testing.T) {
	alphabet := []rune("abcXYZ019 \"\\/%+&<>=\né😀")
	random := rand.New(rand.NewSource(4))
	inJSON := func(text string) string { quoted, _ := json.Marshal(text); return string(quoted[1 : len(quoted)-1]) }
	inGo := func(text string) string { quoted := fmt.Sprintf("%+q", text); return quoted[1 : len(quoted)-1] }
	inBase64 := func(text string) string {
		return base64.StdEncoding.EncodeToString([]byte("user:"[random.Intn(5):] + text))
	}
	encodings := []func(string) string{
		strings.TrimSpace, url.QueryEscape, url.PathEscape, inJSON, inGo, inBase64,
		func(text string) string { return inGo(inJSON(inJSON(text))) },
		func(text string) string { return url.QueryEscape(inBase64(text)) },
	}
	for round := 0; round < 400; round++ {
		runes := make([]rune, 3+random.Intn(90))
		for at := range runes {
			runes[at] = alphabet[random.Intn(len(alphabet))]
		}
		f, value := &fingerprints{maxSlots: 1 << 12}, "Q"+string(runes)+"Q"
		f.learnValue([]byte(value), secretIdentity{})
		for index, encode := range encodings {
			// A value that is identified by its start is masked for its own length, in whichever decoding has that start.
			if shown := f.scrub("got (" + encode(value) + ")"); strings.TrimSuffix(shown, ")") != "got (<redacted>" {
				t.Fatalf("encoding %d of %q gives %q", index, value, shown)
			}
		}
	}
}

func TestScrubbingSurvivesAnyText(t *testing.T) {
	pieces := []string{`\`, `\u`, "d83d", "%", "4", "+", `"`, "'", "password", "=", ":", "Secret", "data", "{", "map[", "Known-1", "\xff", " ", "name", "value"}
	f, random := &fingerprints{maxSlots: 1 << 12}, rand.New(rand.NewSource(5))
	f.learnValue([]byte("Known-1"), secretIdentity{})
	for round := 0; round < 5000; round++ {
		text := ""
		for length := random.Intn(14); length > 0; length-- {
			text += pieces[random.Intn(len(pieces))]
		}
		if shown := f.scrub(text); strings.Contains(shown, "Known-1") {
			t.Fatalf("%q gives %q", text, shown)
		}
	}
}

func TestAFullTableWithholdsAllText(t *testing.T) {
	f := &fingerprints{maxSlots: 1 << 10}
	for count := 0; !f.full; count++ {
		expect(t, "text while there is room", f.scrub("harmless"), "harmless")
		f.learnValue([]byte(fmt.Sprintf("Value-%d", count)), secretIdentity{})
	}
	expect(t, "text", f.scrub("harmless"), redacted)
	expect(t, "bytes", f.bytes(), slotBytes<<10)
}

func TestAMessageIsMaskedBeforeItIsCut(t *testing.T) {
	long := "0-" + strings.Repeat("123456789", 30) + "-end"
	secrets.learnValue([]byte(long), secretIdentity{})
	for length := maxMessageLength - 10; length < keptMessageLength; length++ {
		if shown := sent(t, strings.Repeat(".", length)+long); strings.Contains(shown, "0") {
			t.Fatalf("the start of a value survives a cut at %d", length)
		}
	}
	printed := "bad &Secret{Data:map[string][]byte{p: [" + strings.Repeat("1 ", 5000) + "],},Type:Opaque,} is stale"
	expect(t, "the rest", sent(t, printed), "bad &Secret{Data:<redacted>,Type:Opaque,} is stale")
}
