package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand"
	"strings"
	"sync"
	"testing"
)

func TestAReaderFindsEveryEntryThatHasHappenedInOrder(t *testing.T) {
	const each = 400
	p := newProbe(newBudget(0))
	p.startHistory()
	informer, c := &Informer{probe: p, longestEvent: 100}, p.AddController("c", ControllerOptions{Workers: 1})
	var writers sync.WaitGroup
	writers.Add(2)
	go func() {
		defer writers.Done()
		for version := 0; version < each; version++ {
			updated(informer, version, 10)
		}
	}()
	go func() {
		defer writers.Done()
		random := rand.New(rand.NewSource(4))
		for run := 1; run <= each; run++ {
			c.Reconcile(context.Background(), fmt.Sprint(run), func(context.Context) Outcome { return Outcome{} })
			if random.Intn(50) == 0 {
				latest := listOf(ask(t, p, "history", "type=reconcile&limit=1")["items"])
				expect(t, "the latest run", recordOf(latest[0])["primary"], fmt.Sprint(run))
			}
		}
	}()
	writers.Wait()
	expect(t, "the tally", recordOf(ask(t, p, "state", "")["tallies"])["history"], json.Number(fmt.Sprint(2*each)))
	seen := map[interface{}]int{}
	for _, item := range listOf(ask(t, p, "history", "after=0&limit=5000")["items"]) {
		e := recordOf(item)
		if seen[e["type"]]++; e["type"] == "event" {
			version, changes := fmt.Sprint(seen["event"]), listOf(e["changes"])
			expect(t, "an update", []interface{}{e["resourceVersion"], recordOf(changes[len(changes)-1])["after"]}, []interface{}{version, json.Number(version)})
		} else {
			expect(t, "a run", e["primary"], fmt.Sprint(seen["reconcile"]))
		}
	}
	expect(t, "entries", seen, map[interface{}]int{"event": each, "reconcile": each})
}

func TestTheJournalHoldsFewerObjectsTheLargerTheyAre(t *testing.T) {
	for length, wanted := range map[int]int{0: 0, 100: batchLength - 1, 20000: 4, 1 << 20: 0} {
		p := newProbe(newBudget(0))
		informer, most := &Informer{probe: p, longestEvent: length}, 0
		for version := 0; version < 2*batchLength; version++ {
			updated(informer, version, length)
			most = greater(most, len(p.journal.entries))
		}
		expect(t, fmt.Sprint("waiting events of length ", length), most, wanted)
	}
}

func TestOnlyABriefReaderIsSparedTheSampleOfRoutineWrites(t *testing.T) {
	p, at := newProbe(newBudget(0)), now()
	var kinds []string
	for step := 0; step < 3*routineBurst; step++ {
		sampled, busy := p.samplesRoutine(at + int64(step*routineIntervalMs/20))
		if kind := fmt.Sprint(sampled, busy); len(kinds) == 0 || kind != kinds[len(kinds)-1] {
			kinds = append(kinds, kind)
		}
	}
	expect(t, "sampled and busy", kinds[:4], []string{"true false", "false true", "true true", "false true"})
	sampled, busy := p.samplesRoutine(at + 60000)
	expect(t, "after a lull", []bool{sampled, busy}, []bool{true, false})

	id := p.keepComparison(&comparison{compare: func() interface{} { return []writtenField{} }}, rankOrdinary)
	p.note(&reconcileEntry{Writes: []write{{Routine: true, comparison: id}}}, 0)
	for brief, wanted := range map[string]string{"true": "routine", "false": "fields"} {
		text, _ := encodeJSON(ask(t, p, "history", "brief="+brief))
		for _, member := range []string{"routine", "fields"} {
			expect(t, string(text), strings.Contains(string(text), member), member == wanted)
		}
	}
}

func TestAControllerSaysThatItHasForgottenRuns(t *testing.T) {
	p := newProbe(newBudget(40 << 20))
	c := p.AddController("c", ControllerOptions{Workers: 1})
	for run := 0; !c.describe(nil).ForgotRuns; run++ {
		expect(t, "primaries that are known", len(c.primaries), run)
		c.Reconcile(context.Background(), fmt.Sprint(run), func(context.Context) Outcome { return Outcome{Rescheduled: true} })
		if t.Failed() {
			return
		}
	}
}

func TestAnEntryThatIsUsedAgainKeepsNothingOfItsLastUse(t *testing.T) {
	p := newProbe(newBudget(0))
	p.startHistory()
	c := p.AddController("c", ControllerOptions{Workers: 1})
	c.Reconcile(context.Background(), "failing", func(ctx context.Context) Outcome {
		RecordLookup(ctx, Lookup{Via: "key", Tried: []string{"child"}})
		return Outcome{Err: fmt.Errorf("no child")}
	})
	p.fileJournal()
	expect(t, "spare entries", p.spares.runs, []*reconcileEntry{{}})
	c.Reconcile(context.Background(), "healthy", func(context.Context) Outcome {
		expect(t, "spare entries during a run", len(p.spares.runs), 0)
		return Outcome{}
	})
	runs := listOf(ask(t, p, "history", "after=0")["items"])
	for at, wanted := range []int{1, 0} {
		run := recordOf(runs[at])
		expect(t, "lookups and errors", []interface{}{len(listOf(run["lookups"])), run["error"] != nil}, []interface{}{wanted, wanted == 1})
	}
}
