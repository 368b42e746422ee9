package probe

const (
	sizeSample = 8
	// A client reads the state after every change, and these figures take a pass over the whole cache.
	remeasureAfterMs = 5000
	smallCache       = 200
)

// measurements are kept on the first informer of a source, and do not change once they are stored.
type measurements struct {
	version       int64
	indexedAt     int64
	sampledAt     int64
	bytesEach     int
	valuesByIndex map[string]int
}

func (p *Probe) measure(s *source, size int) measurements {
	version := int64(0)
	p.mu.Lock()
	for _, i := range s.informers {
		version += i.version
	}
	m := s.informers[0].measured
	p.mu.Unlock()
	if m.version == version {
		return m
	}
	if size <= smallCache || len(m.valuesByIndex) != len(s.indexes) || now()-m.indexedAt > remeasureAfterMs {
		m.version, m.indexedAt, m.valuesByIndex = version, now(), map[string]int{}
		for _, x := range s.allIndexes() {
			m.valuesByIndex[x.name] = len(x.values())
		}
	}
	if m.bytesEach == 0 || now()-m.sampledAt > remeasureAfterMs {
		m.sampledAt, m.bytesEach = now(), p.sampleBytes(s)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	s.informers[0].measured = m
	return m
}

// sampleBytes is the mean size of a few objects as JSON. A store lists its keys in random order.
func (p *Probe) sampleBytes(s *source) int {
	total, sampled := 0, 0
	keys := s.keys()
	for _, key := range keys[:lesser(len(keys), sizeSample)] {
		if bytes, ok := p.jsonBytes(s.get(key), nil); ok {
			total, sampled = total+bytes, sampled+1
		}
	}
	if sampled == 0 {
		return 0
	}
	return total / sampled
}
