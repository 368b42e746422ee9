package probe

// Rough sizes in memory, by which the history is bounded.
const (
	entryBytes = 400
	// recordBytes is for a cause, an owner, a label or a stack frame, with its strings.
	recordBytes = 120
)

func (e *watchEntry) bytes() int {
	if e.Error == nil {
		return entryBytes
	}
	return entryBytes + len(e.Error.Message)
}

func (e *eventEntry) bytes() int {
	return entryBytes + len(e.Owners)*recordBytes + keyBytes(e.Primaries) + e.Error.bytes()
}

func (e *reconcileEntry) bytes() int {
	total := entryBytes + len(e.Causes)*recordBytes + e.Error.bytes()
	for at := range e.Lookups {
		lookup := &e.Lookups[at]
		total += entryBytes + keyBytes(lookup.Tried) + keyBytes(lookup.Found) + len(lookup.LabelSelector) + lookup.Error.bytes()
	}
	for at := range e.Writes {
		w := &e.Writes[at]
		if total += entryBytes + 8*cap(w.site); w.Labels != nil {
			total += (len(*w.Labels) + len(*w.Owners)) * recordBytes
		}
	}
	return total
}

func (f *failure) bytes() int {
	if f == nil {
		return 0
	}
	total := recordBytes + len(f.Message) + len(f.Frames)*recordBytes
	for at := range f.Causes {
		total += f.Causes[at].bytes()
	}
	return total
}

func keyBytes(keys []string) (total int) {
	const stringHeader = 16
	for _, key := range keys {
		total += stringHeader + len(key)
	}
	return total
}
