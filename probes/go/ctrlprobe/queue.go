package ctrlprobe

import (
	"sync"
	"time"

	"cacheglass.internal/probe"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type (
	queue       = workqueue.TypedRateLimitingInterface[reconcile.Request]
	rateLimiter = workqueue.TypedRateLimiter[reconcile.Request]
)

type timing struct {
	after       time.Duration
	rateLimited bool
}

// tap is what a queue reports, just before it does it.
type tap struct {
	added func(key string, when timing)
	// The rest is set on a controller's own queue only.
	controller *probe.Controller
	working    *sync.Once
}

func mirrorQueue(inner queue, controller *probe.Controller) queue {
	return tapQueue(inner, tap{controller: controller, working: &sync.Once{}, added: func(key string, when timing) {
		// The delay of a rate-limited key comes from the limiter.
		if !when.rateLimited {
			controller.Queued(key, when.after)
		}
	}})
}

// controllerOf looks through the wrapper that controller-runtime puts around a queue without priorities.
func controllerOf(q queue) *probe.Controller {
	if tapped, ok := q.(interface{ tappedFor() *probe.Controller }); ok {
		return tapped.tappedFor()
	}
	if inner := fieldOf[queue](q, "TypedRateLimitingInterface"); inner != nil {
		return controllerOf(*inner)
	}
	return nil
}

type tappedQueue struct {
	queue
	tap tap
}

func (q *tappedQueue) tappedFor() *probe.Controller {
	return q.tap.controller
}

func (q *tappedQueue) Add(request reconcile.Request) {
	q.tap.added(keyOf(request), timing{})
	q.queue.Add(request)
}

func (q *tappedQueue) AddAfter(request reconcile.Request, after time.Duration) {
	q.tap.added(keyOf(request), timing{after: after})
	q.queue.AddAfter(request, after)
}

func (q *tappedQueue) AddRateLimited(request reconcile.Request) {
	q.tap.added(keyOf(request), timing{rateLimited: true})
	q.queue.AddRateLimited(request)
}

func (q *tappedQueue) Get() (reconcile.Request, bool) {
	q.working()
	return q.queue.Get()
}

func (q *tappedQueue) working() {
	if q.tap.controller != nil {
		q.tap.working.Do(func() { q.tap.controller.SetRunning(true) })
	}
}

func (q *tappedQueue) ShutDown() {
	if q.tap.controller != nil {
		q.tap.controller.SetRunning(false)
	}
	q.queue.ShutDown()
}

// observedLimiter learns each delay from the queue's own call. Asking the limiter would count as a failure.
type observedLimiter struct {
	rateLimiter
	controller *probe.Controller
}

func (l *observedLimiter) When(request reconcile.Request) time.Duration {
	delay := l.rateLimiter.When(request)
	l.controller.Queued(keyOf(request), delay)
	return delay
}
