//go:build !controller_runtime_before_0_20

package ctrlprobe

import (
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type priorityQueue = priorityqueue.PriorityQueue[reconcile.Request]

// tapQueue gives a priority queue exactly when it gets one: handlers ask, and order their requests by the answer.
func tapQueue(inner queue, t tap) queue {
	plain := &tappedQueue{inner, t}
	if prioritized, ok := inner.(priorityQueue); ok {
		return &tappedPriorityQueue{plain, prioritized}
	}
	return plain
}

type tappedPriorityQueue struct {
	*tappedQueue
	prioritized priorityQueue
}

func (q *tappedPriorityQueue) AddWithOpts(options priorityqueue.AddOpts, requests ...reconcile.Request) {
	for _, request := range requests {
		q.tap.added(keyOf(request), timing{options.After, options.RateLimited})
	}
	q.prioritized.AddWithOpts(options, requests...)
}

func (q *tappedPriorityQueue) GetWithPriority() (reconcile.Request, int, bool) {
	q.working()
	return q.prioritized.GetWithPriority()
}
