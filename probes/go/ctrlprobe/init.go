package ctrlprobe

import (
	"context"

	"cacheglass.internal/probe"
	"k8s.io/client-go/tools/metrics"
	// It sets client-go's metrics, and must have done so first.
	_ "sigs.k8s.io/controller-runtime/pkg/metrics"
)

// init runs before any client exists, which is the only safe time to change client-go's variable.
func init() {
	probe.RecordsReconciles()
	if probe.Enabled() {
		metrics.RequestResult = countedResults{metrics.RequestResult}
	}
}

// countedResults hears of the requests of every client, also of one that the manager's configuration did not make.
type countedResults struct{ metrics.ResultMetric }

func (c countedResults) Increment(ctx context.Context, code, method, host string) {
	probe.RequestSent()
	c.ResultMetric.Increment(ctx, code, method, host)
}
