package probe

import (
	"context"
	"errors"
	"io"
	"io/ioutil"
	"net/http"
	"net/url"
	"strings"
	"sync"
)

// maxPeek is how much of a body is kept while the operator reads it. Metadata comes first in an object.
const maxPeek = 256 << 10

// Transport lets the probe see list, watch and write requests. Pass it to rest.Config.Wrap.
// It reads no header but Upgrade and Content-Type, and keeps nothing of a body but metadata, error messages
// and fingerprints of Secret values.
func (p *Probe) Transport(next http.RoundTripper) http.RoundTripper {
	if _, wrapped := next.(*transport); p == nil || wrapped {
		return next
	}
	return &transport{p, next}
}

type transport struct {
	probe *Probe
	next  http.RoundTripper
}

// WrappedRoundTripper is how client-go finds the TLS settings and idle connections below a wrapper.
func (t *transport) WrappedRoundTripper() http.RoundTripper {
	return t.next
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	answered := t.begin(request)
	response, err := t.next.RoundTrip(request)
	if answered != nil {
		func() {
			defer t.probe.Contain()
			answered(response, err)
		}()
	}
	return response, err
}

// begin returns what to do with the answer, or nil for a request that the probe ignores.
func (t *transport) begin(request *http.Request) func(*http.Response, error) {
	defer t.probe.Contain()
	if request.Method != http.MethodGet && !InRun(request.Context()) && !strings.Contains(request.URL.Path, "/secrets") {
		return nil
	}
	r := parseRequest(request.URL)
	if r == nil || request.Header.Get("Upgrade") != "" {
		return nil
	}
	secret := r.group == "" && r.plural == "secrets"
	if secret && request.Method == http.MethodGet && r.name != "" {
		return t.learnAnswer
	}
	if request.Method != http.MethodGet {
		if secret {
			secrets.learnBody(sentBody(request))
		}
		if run := runOf(request.Context()); run != nil && r.query.Get("dryRun") == "" {
			return run.writing(request, r)
		}
		return nil
	}
	informer := t.probe.informerOf(request.Context(), r)
	if informer == nil {
		return nil
	}
	t.probe.noteServer(request.URL, r)
	informer.requesting(r)
	return func(response *http.Response, err error) { informer.answered(r, response, err) }
}

// learnAnswer covers a Secret that is read past the cache, as careful operators read them.
func (t *transport) learnAnswer(response *http.Response, err error) {
	if err == nil && response.StatusCode == http.StatusOK {
		response.Body = &peekedBody{ReadCloser: response.Body, closed: func(body []byte) {
			defer t.probe.Contain()
			secrets.learnBody(body)
		}}
	}
}

// sentBody reads the start of a copy of the request's body.
func sentBody(request *http.Request) []byte {
	if request.GetBody == nil {
		return nil
	}
	body, err := request.GetBody()
	if err != nil {
		return nil
	}
	defer body.Close()
	start, _ := ioutil.ReadAll(io.LimitReader(body, maxPeek)) // A body that is cut short gives less, not an error.
	return start
}

func (p *Probe) noteServer(address *url.URL, r *apiRequest) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.server == "" {
		p.server = address.Scheme + "://" + address.Host + r.prefix
	}
}

func (p *Probe) informerOf(ctx context.Context, r *apiRequest) *Informer {
	if r.name != "" {
		return nil
	}
	if bound, ok := ctx.Value(informerKey{}).(*Informer); ok {
		return bound
	}
	var match *Informer
	p.mu.Lock()
	for _, i := range p.informers {
		o := &i.options
		if o.Bound || o.Type.Group != r.group || o.Type.Version != r.version || o.Type.Plural != r.plural || o.Namespace != r.namespace {
			continue
		}
		if o.LabelSelector == r.query.Get("labelSelector") || o.LabelSelector == "" && match == nil {
			match = i
		}
	}
	p.mu.Unlock()
	// The operator's own code may list the same resource.
	if match == nil || len(stack(1, inReflector)) == 0 {
		return nil
	}
	return match
}

func inReflector(function string) bool {
	return strings.Contains(function, "client-go/tools/cache.(*Reflector)")
}

func (i *Informer) answered(r *apiRequest, response *http.Response, err error) {
	problem := watchError{Verb: "list", ResourceVersion: r.query.Get("resourceVersion")}
	if r.isWatch() {
		problem.Verb = "watch"
	}
	switch {
	case err != nil:
		if !isCancellation(err) {
			problem.Message = newMessage(err.Error())
			i.failed(problem)
		}
	case response.StatusCode >= 400:
		// client-go closes a 504 or 429 that it will retry without reading it, so the probe has to.
		status := readStatus(readAhead(response))
		problem.Code, problem.Reason, problem.Message = response.StatusCode, status.Reason, newMessage(status.Message)
		i.refused(r.isStreamingList(), problem)
	case response.StatusCode != http.StatusOK:
	case r.isWatch():
		i.connected(problem.ResourceVersion)
		response.Body = newWatchBody(i, r, response)
	case !i.options.Bound:
		i.listed(problem.ResourceVersion)
	}
}

func isCancellation(err error) bool {
	return errors.Is(err, context.Canceled)
}

// readAhead reads the start of an error's body, and leaves the body, and any read error, as they would have been.
func readAhead(response *http.Response) []byte {
	start, err := ioutil.ReadAll(io.LimitReader(response.Body, maxPeek))
	response.Body = &replayedBody{start, err, response.Body}
	return start
}

type replayedBody struct {
	start []byte
	err   error
	io.ReadCloser
}

func (b *replayedBody) Read(into []byte) (int, error) {
	if len(b.start) > 0 {
		n := copy(into, b.start)
		b.start = b.start[n:]
		return n, nil
	}
	if b.err != nil {
		return 0, b.err
	}
	return b.ReadCloser.Read(into)
}

// peekedBody keeps the start of what the operator reads, and hands it over on Close.
type peekedBody struct {
	io.ReadCloser
	mu     sync.Mutex
	start  []byte
	closed func(start []byte)
}

func (b *peekedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.start = appendUpTo(b.start, into[:n], maxPeek)
	return n, err
}

func (b *peekedBody) Close() error {
	b.mu.Lock()
	start, closed := b.start, b.closed
	b.start, b.closed = nil, nil
	b.mu.Unlock()
	if closed != nil {
		closed(start)
	}
	return b.ReadCloser.Close()
}

func appendUpTo(kept, more []byte, limit int) []byte {
	if room := limit - len(kept); len(more) > room {
		more = more[:room]
	}
	return append(kept, more...)
}
