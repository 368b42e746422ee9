package probe

import (
	"encoding/json"
	"math/rand"
	"sort"
)

const (
	weightSample = 256
	// maxSampledBytes ends a sample of large objects early.
	maxSampledBytes = 16 << 20
	maxHeaviest     = 20
	// maxSampledPaths is reached only where most keys of a map occur once.
	maxSampledPaths = 4096
)

type portion struct {
	Namespace *string `json:"namespace,omitempty"`
	Path      string  `json:"path,omitempty"`
	Objects   int     `json:"objects,omitempty"`
	Bytes     int     `json:"bytes"`
	sampled   int
}

func (p *Probe) readMemory(q *query) interface{} {
	s := p.requiredSource(q)
	keys := q.keysOf(s)
	q.draw(maxSampledPaths * listedKeyBytes)
	rand.New(rand.NewSource(now())).Shuffle(len(keys), func(a, b int) { keys[a], keys[b] = keys[b], keys[a] })
	all, byNamespace, byPath := portion{Objects: len(keys)}, map[string]*portion{}, map[string]int{}
	for at, key := range keys {
		namespace, _ := splitKey(key)
		if byNamespace[namespace] == nil {
			byNamespace[namespace] = &portion{Namespace: &namespace}
		}
		byNamespace[namespace].Objects++
		if at >= weightSample || all.Bytes > maxSampledBytes {
			continue
		}
		if bytes, ok := p.jsonBytes(s.get(key), byPath); ok {
			for _, each := range []*portion{&all, byNamespace[namespace]} {
				each.Bytes, each.sampled = each.Bytes+bytes, each.sampled+1
			}
		}
	}
	namespaces, fields, total := []portion{}, []portion{}, 0
	for _, each := range byNamespace {
		sample := *each
		if sample.sampled == 0 {
			sample = all
		}
		each.Bytes = scaled(sample.Bytes, each.Objects, sample.sampled)
		namespaces, total = append(namespaces, *each), total+each.Bytes
	}
	for path, bytes := range byPath {
		fields = append(fields, portion{Path: path, Bytes: scaled(bytes, total, all.Bytes)})
	}
	return record{"objects": len(keys), "bytes": total, "sampled": all.sampled, "namespaces": heaviest(namespaces), "fields": heaviest(fields)}
}

func scaled(amount, times, over int) int {
	return int(int64(amount) * int64(times) / int64(greater(over, 1)))
}

func heaviest(portions []portion) []portion {
	sort.Slice(portions, func(a, b int) bool {
		x, y := portions[a], portions[b]
		return x.Bytes > y.Bytes || x.Bytes == y.Bytes && (x.Path < y.Path || x.Namespace != nil && *x.Namespace < *y.Namespace)
	})
	return portions[:lesser(len(portions), maxHeaviest)]
}

// jsonBytes measures an object, and adds its members and theirs to byPath unless that is nil. An object that is
// too large to read counts with its weight.
func (p *Probe) jsonBytes(o object, byPath map[string]int) (bytes int, ok bool) {
	if o == nil {
		return 0, false
	}
	err := p.withBody(o, func(body record) { bytes = addSizes(byPath, "", body, 2) })
	if err == errTooLarge {
		w, _ := weigh(stored(o))
		return w.text, true
	}
	return bytes, err == nil
}

// addSizes gives the length of a value as JSON, apart from escapes.
func addSizes(byPath map[string]int, path string, value interface{}, steps int) int {
	const quotes, brackets, separator = 2, 2, 1
	switch value := value.(type) {
	case string:
		return len(value) + quotes
	case json.Number:
		return len(value)
	case []interface{}:
		total := brackets
		for _, each := range value {
			total += addSizes(nil, "", each, 0) + separator
		}
		return total
	case record:
		total := brackets
		for name, each := range value {
			total += len(name) + quotes + 2*separator
			if byPath == nil || steps == 0 {
				total += addSizes(nil, "", each, 0)
				continue
			}
			inner := memberPath(path, name)
			bytes := addSizes(byPath, inner, each, steps-1)
			if total += bytes; len(byPath) < maxSampledPaths || byPath[inner] > 0 {
				byPath[inner] += bytes
			}
		}
		return total
	}
	return len("true")
}
