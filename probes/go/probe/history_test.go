package probe

import (
	"math/rand"
	"reflect"
	"testing"
)

func TestHistoryPagesEqualAFullScan(t *testing.T) {
	random := rand.New(rand.NewSource(8))
	h := &history{}
	for h.latest < historyLength+500 {
		h.add("event", &eventEntry{Key: string(rune('a' + random.Intn(3)))})
	}
	// Each bound is absent, near an end of what the ring holds, or past it.
	bound := func() int64 {
		return []int64{-1, h.dropped - 20 + random.Int63n(40), h.latest - 20 + random.Int63n(40)}[random.Intn(3)]
	}
	for round := 0; round < 300; round++ {
		after, before, limit, filter := bound(), bound(), random.Intn(12), &historyFilter{key: "a"}
		want := []entry{}
		for seq := h.dropped + 1; seq <= h.latest; seq++ {
			if e := h.ring[seq%historyLength]; seq > after && (before < 0 || seq < before) && filter.matches(e) {
				want = append(want, e)
			}
		}
		wantMore := len(want) > limit
		if wantMore && after >= 0 {
			want = want[:limit]
		} else if wantMore {
			want = want[len(want)-limit:]
		}
		if got, more := h.page(after, before, limit, filter); more != wantMore || !reflect.DeepEqual(got, want) {
			t.Fatalf("after %d, before %d, limit %d: %d entries and more=%v, not %d and %v", after, before, limit, len(got), more, len(want), wantMore)
		}
	}
}
