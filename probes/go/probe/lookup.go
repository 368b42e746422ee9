package probe

import "context"

// Lookup is one read of a cache.
type Lookup struct {
	Type   Type   `json:"type"`
	Source string `json:"source,omitempty"`
	// Via is "key", "index" or "list".
	Via           string   `json:"via"`
	Index         string   `json:"index,omitempty"`
	Namespace     string   `json:"namespace,omitempty"`
	LabelSelector string   `json:"labelSelector,omitempty"`
	FieldSelector string   `json:"-"`
	Tried         []string `json:"tried"`
	// Found need hold no more than MaxListed keys.
	Found      []string `json:"found"`
	FoundCount int      `json:"foundCount"`
	Err        error    `json:"-"`
	// Missed says that Err only tells that the cache lacks the key.
	Missed bool `json:"-"`
}

// MaxListed is the length at which the probe cuts a list in its history.
const MaxListed = maxListed

type lookupFacts struct {
	Lookup
	ReturnedCount int      `json:"returnedCount"`
	Error         *failure `json:"error,omitempty"`
	// An operator may look a Secret up by an index of its values.
	Fields message `json:"fieldSelector,omitempty"`
}

func orEmpty(keys []string) []string {
	if keys == nil {
		return []string{}
	}
	return keys
}

// RecordLookup adds a cache read to the reconcile that the context belongs to, if any. It keeps the lists of keys.
func RecordLookup(ctx context.Context, lookup Lookup) {
	run := runOf(ctx)
	if run == nil {
		return
	}
	facts := lookupFacts{Lookup: lookup, ReturnedCount: lookup.FoundCount, Fields: newMessage(lookup.FieldSelector)}
	facts.Tried, facts.Found, facts.Err = orEmpty(lookup.Tried), orEmpty(lookup.Found), nil
	var failed setback
	if lookup.Err != nil {
		failed = setback{lookup.Err, here()}
		if !lookup.Missed {
			facts.Error = failureOf(lookup.Err)
			facts.Error.Frames = failed.site
		}
	}
	run.amend(facts.bytes(), failed, func(entry *reconcileEntry) bool {
		if len(entry.Lookups) == maxListed {
			return false
		}
		if i := run.controller.probe.informerIn(facts.Source); i != nil {
			facts.Type = i.options.Type
		} else {
			facts.Source = ""
		}
		entry.Lookups = append(entry.Lookups, facts)
		return true
	})
}
