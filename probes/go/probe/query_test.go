package probe

import (
	"math/rand"
	"testing"
	"unicode/utf16"
)

func TestSelectors(t *testing.T) {
	labels := map[string]string{"app": "web", "n": "5", "blank": "", "x.test/tier": "front"}
	for text, wanted := range map[string]string{
		"": "yes", "app=web": "yes", " app == web , n ": "yes", "app!=web": "no", "other!=web": "yes", "!app": "no",
		"app in (db,web)": "yes", "app notin (web)": "no", "other notin (web)": "yes", "blank in ()": "yes", "blank=": "yes",
		"n>4,n<6": "yes", "app>1": "no", "x.test/tier=front": "yes", "in in (in)": "no",
		"a in (,,)": "malformed", "blank in (,,,)": "yes", "app=web,": "malformed", "a b": "malformed", "app:web": "malformed", "n>=5": "malformed", "n>-1": "malformed",
		"app in web": "malformed", "app in (web": "malformed", "!app=web": "malformed", "X.test/a": "malformed", "=": "malformed",
	} {
		actual := "malformed"
		if parsed, err := parseSelector(text); err == nil {
			actual = map[bool]string{true: "yes", false: "no"}[parsed.matches(labels)]
		}
		expect(t, text, actual, wanted)
	}
}

func TestKeysSortByUTF16(t *testing.T) {
	alphabet := []rune("a/é\uD7FF\uE000\uFFFD\U00010000\U0001F642")
	random := rand.New(rand.NewSource(3))
	word := func() []rune {
		runes := make([]rune, random.Intn(4))
		for at := range runes {
			runes[at] = alphabet[random.Intn(len(alphabet))]
		}
		return runes
	}
	units := func(runes []rune) (text string) {
		for _, unit := range utf16.Encode(runes) {
			text += string([]byte{byte(unit >> 8), byte(unit)})
		}
		return text
	}
	for round := 0; round < 5000; round++ {
		a, b := word(), word()
		expect(t, string(a)+" < "+string(b), lessUTF16(string(a), string(b)), units(a) < units(b))
	}
}
