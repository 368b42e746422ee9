package probe

import (
	"bufio"
	"net/http"
	"strconv"
)

const (
	// reserveStep spares the lock a visit for each item of a page.
	reserveStep = 32 << 10
	// listedKeyBytes is for a key in the lists and tables that a query makes of a whole cache.
	listedKeyBytes = 64
	sendBytes      = 32 << 10
)

// encoded is JSON that is ready.
type encoded []byte

func (e encoded) MarshalJSON() ([]byte, error) {
	return e, nil
}

// answer is a response's body in parts, so that no page is held twice.
type answer []encoded

// draw takes room for this request from the budget, until the answer has been sent.
func (q *query) draw(bytes int) {
	if q.drawn += bytes; q.drawn <= q.reserved {
		return
	}
	more := q.drawn - q.reserved + reserveStep
	if !q.probe.reserve(more) {
		panic(refusal{http.StatusServiceUnavailable, "busy", "The probe's share of the operator's memory is taken by other requests."})
	}
	q.reserved += more
}

// drawForKeys is for a pass over a whole cache, which is served however large the cache is.
func (q *query) drawForKeys(count int) {
	bytes := lesser(count*listedKeyBytes, q.probe.budget.forOneTask()/2-q.forKeys)
	q.forKeys += bytes
	q.draw(bytes)
}

func (q *query) encode(value interface{}) encoded {
	result, err := encodeJSON(value)
	if err != nil {
		panic(err)
	}
	q.draw(cap(result))
	return result
}

// pageIsFull ends a page before its limit.
func (q *query) pageIsFull() bool {
	return q.drawn-q.forKeys > q.probe.budget.forOnePage()
}

// list gives an object with these items, and with the members of the head, which must have some.
func (q *query) list(head interface{}, items []encoded) answer {
	comma := encoded(",")
	parts := append(make(answer, 0, 2*len(items)+3), encoded(`{"items":[`))
	for at, item := range items {
		if at > 0 {
			parts = append(parts, comma)
		}
		parts = append(parts, item)
	}
	return append(parts, encoded("],"), q.encode(head)[1:])
}

func send(w http.ResponseWriter, status int, parts answer) {
	length := 0
	for _, part := range parts {
		length += len(part)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(length))
	w.WriteHeader(status)
	// The server's own buffer would make a system call of every 4 KiB.
	buffer := bufio.NewWriterSize(w, lesser(length, sendBytes))
	for _, part := range parts {
		if _, err := buffer.Write(part); err != nil {
			return // The client has gone.
		}
	}
	_ = buffer.Flush() // Likewise.
}
