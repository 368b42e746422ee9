package probe

import (
	"strings"
	"sync"
	"sync/atomic"
)

const (
	// shortestSecret keeps values such as "true" from being taken out of every message.
	shortestSecret = 5
	shortestLine   = 8
	shortestPart   = 16
	// secretPrefix is how much of a value identifies it, so that one which is cut short is still recognised.
	secretPrefix = 64
	// Lines and parts are learnt from this much of a value.
	detailedBytes = 8 << 10
	// Windows this long, at these strides, lie within every part of 16 bytes, or later of 32.
	windowBytes, denseBytes   = 12, 256
	denseStride, sparseStride = 4, 20

	lengthMask = 1<<21 - 1
	slotBytes  = 8
)

// What a fingerprint stands for. A head is the start of a value, and rules out most places in a text at once.
const (
	ofValue uint64 = iota + 1
	ofHead
	ofWindow
	ofContent
)

// fingerprints recognises the credentials that the operator has handled. It keeps hashes, never the values.
type fingerprints struct {
	size int32

	mu sync.RWMutex
	// slots is a hash table with open addressing. A value's slot has its length in the low bits.
	slots    []uint64
	used     int
	maxSlots int
	// full says that a value could not be learnt.
	full bool
}

var secrets = &fingerprints{maxSlots: maxBudget / 4 / slotBytes}

func (f *fingerprints) limitTo(bytes int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.maxSlots = bytes / slotBytes
}

func (f *fingerprints) bytes() int {
	return int(atomic.LoadInt32(&f.size))
}

// hashOn is FNV-1a, which can be continued byte by byte.
func hashOn(hash uint64, text string) uint64 {
	for at := 0; at < len(text); at++ {
		hash = (hash ^ uint64(text[at])) * 1099511628211
	}
	return hash
}

const emptyHash uint64 = 14695981039346656037

// fingerprint is never 0, which is an empty slot.
func fingerprint(hash, meaning uint64) uint64 {
	hash = (hash + meaning) * 0x9E3779B97F4A7C15
	return (hash^hash>>32)*0xD6E8FEB86659FD93 | (lengthMask + 1)
}

// slot finds a fingerprint, apart from the bits to ignore, or else the empty slot where it belongs.
func (f *fingerprints) slot(wanted, ignored uint64) *uint64 {
	at := int(wanted >> 32 * uint64(len(f.slots)) >> 32)
	for f.slots[at] != 0 && (f.slots[at]^wanted)&^ignored != 0 {
		if at++; at == len(f.slots) {
			at = 0
		}
	}
	return &f.slots[at]
}

func (f *fingerprints) holds(hash, meaning uint64) bool {
	return f.used > 0 && *f.slot(fingerprint(hash, meaning), 0) != 0
}

func (f *fingerprints) put(entry, ignored uint64) {
	if f.used >= len(f.slots)/4*3 && len(f.slots) < f.maxSlots {
		f.grow()
	}
	if f.used >= len(f.slots)/4*3 {
		f.full = true
		return
	}
	slot := f.slot(entry, ignored)
	if *slot == 0 {
		f.used++
	}
	if entry > *slot {
		*slot = entry
	}
}

func (f *fingerprints) grow() {
	old, length := f.slots, 2*len(f.slots)+1024
	if length > f.maxSlots {
		length = f.maxSlots
	}
	f.slots = make([]uint64, length)
	for _, entry := range old {
		if entry != 0 {
			*f.slot(entry, 0) = entry
		}
	}
	atomic.StoreInt32(&f.size, int32(length*slotBytes))
}

// hasRoomForDetail keeps the last third of the table for whole values.
func (f *fingerprints) hasRoomForDetail() bool {
	return f.used < f.maxSlots/2
}

// learn takes the start of a value, of at least detailedBytes if it has them, and its whole length. Both are
// without the white space around the value.
func (f *fingerprints) learn(start string, length int) {
	if length < shortestSecret {
		return
	}
	content := hashOn(emptyHash, start) + uint64(length)
	f.mu.RLock()
	known := f.holds(content, ofContent)
	f.mu.RUnlock()
	if known {
		return
	}
	shaped := shapesIn(start)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.addValue(start, length)
	for _, each := range shaped {
		if inner := strings.TrimSpace(start[each.start:each.end]); len(inner) >= shortestSecret {
			f.addValue(inner, len(inner))
		}
	}
	if !f.hasRoomForDetail() {
		return
	}
	f.put(fingerprint(content, ofContent), 0)
	for _, line := range strings.Split(start, "\n") {
		if line = strings.TrimSpace(line); len(line) >= shortestLine && f.hasRoomForDetail() {
			f.addValue(line, len(line))
		}
	}
	for at := 0; at < len(start) && f.hasRoomForDetail(); at++ {
		word := wordAround(start, span{at, at})
		f.addWindows(start, word)
		at = word.end
	}
}

func (f *fingerprints) addValue(start string, length int) {
	head := shortestSecret
	if length >= windowBytes {
		head = windowBytes
	}
	if length > lengthMask {
		length = lengthMask
	}
	f.put(fingerprint(hashOn(emptyHash, start[:head]), ofHead), 0)
	f.put(fingerprint(hashOn(emptyHash, start[:lesser(len(start), secretPrefix)]), ofValue)&^lengthMask|uint64(length), lengthMask)
}

func (f *fingerprints) addWindows(text string, word span) {
	if word.end-word.start < shortestPart {
		return
	}
	for at := word.start; at+windowBytes <= word.end; {
		f.put(fingerprint(hashOn(emptyHash, text[at:at+windowBytes]), ofWindow), 0)
		if at < denseBytes {
			at += denseStride
		} else {
			at += sparseStride
		}
	}
}

// find gives the places of known values, and of the words that hold a part of one. The caller holds the read lock.
func (f *fingerprints) find(text string) (found []span) {
	covered := 0
	for at := 0; f.used > 0 && at+shortestSecret <= len(text); at++ {
		short := hashOn(emptyHash, text[at:at+shortestSecret])
		end, long, hasWindow := at, uint64(0), at+windowBytes <= len(text)
		if f.holds(short, ofHead) {
			end = f.longestValue(text, at, shortestSecret, windowBytes-1)
		}
		if hasWindow {
			if long = hashOn(short, text[at+shortestSecret:at+windowBytes]); f.holds(long, ofHead) {
				end = greater(end, f.longestValue(text, at, windowBytes, secretPrefix))
			}
		}
		if end > at && end > covered {
			found, covered = append(found, span{at, end}), end
		}
		if hasWindow && at+windowBytes > covered && f.holds(long, ofWindow) {
			word := wordAround(text, span{at, at + windowBytes})
			found, covered = append(found, word), word.end
		}
	}
	return found
}

// longestValue gives the end of the longest value at a place, among those identified by so many bytes.
func (f *fingerprints) longestValue(text string, at, shortest, longest int) (end int) {
	hash := hashOn(emptyHash, text[at:at+shortest-1])
	for next := at + shortest; next <= len(text) && next-at <= longest; next++ {
		hash = hashOn(hash, text[next-1:next])
		length := int(*f.slot(fingerprint(hash, ofValue), lengthMask) & lengthMask)
		if place := (span{at, lesser(at+length, len(text))}); length > 0 && (!isCommonplace(text[at:place.end]) || standsAlone(text, place)) {
			end = greater(end, place.end)
		}
	}
	return end
}

var endsWord = byteSet(" \t\r\n\v\f\"'.,:;@\\{}[]<>()")

func wordAround(text string, part span) span {
	for part.start > 0 && !endsWord[text[part.start-1]] {
		part.start--
	}
	for part.end < len(text) && !endsWord[text[part.end]] {
		part.end++
	}
	return part
}

// isCommonplace says that a value could as well be a name or a number, as a user name often is.
func isCommonplace(value string) bool {
	return len(value) < shortestPart && (strings.Trim(value, digits) == "" || strings.Trim(value, smallLetters+".-") == "")
}

// standsAlone is false for a part of a name, a path or an image.
func standsAlone(text string, place span) bool {
	alphanumericAt := func(at int) bool { return at >= 0 && at < len(text) && isAlphanumeric[text[at]] }
	joined := func(next, step int, joiners string) bool {
		return alphanumericAt(next) || alphanumericAt(next+step) && strings.IndexByte(joiners, text[next]) >= 0
	}
	return !joined(place.start-1, -1, "-_./") && !joined(place.end, 1, "-_./:")
}
