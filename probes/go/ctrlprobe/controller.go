package ctrlprobe

import (
	"context"
	"errors"
	"reflect"
	"sync"

	"cacheglass.internal/probe"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type observedController struct {
	record *probe.Controller
	// inner is controller-runtime's own controller, whose type is internal.
	inner any
}

// observeController is nil for a runnable that is not a controller.
func (o *observer) observeController(runnable any) *observedController {
	defer o.probe.Contain()
	name := fieldOf[string](runnable, "Name")
	if name == nil || !isFramework(runnable, "internal/controller.Controller") {
		return nil
	}
	options := probe.ControllerOptions{Code: reconcilerCode(fieldValue(runnable, "Do")), Decode: o.decode}
	reconciler := fieldOf[reconcile.Reconciler](runnable, "Do")
	limiter := fieldOf[rateLimiter](runnable, "RateLimiter")
	newQueue := fieldOf[func(string, rateLimiter) queue](runnable, "NewQueue")
	if reconciler == nil || limiter == nil || newQueue == nil {
		record := o.probe.AddController(*name, options)
		record.SetUnavailable("queue", "The controller has its own request type, or this version of controller-runtime is not supported.")
		return &observedController{record, runnable}
	}
	if workers := fieldOf[int](runnable, "MaxConcurrentReconciles"); workers != nil {
		options.Workers = *workers
	}
	record := o.probe.AddController(*name, options)
	*reconciler = &observedReconciler{*reconciler, record, o.probe}
	*limiter = &observedLimiter{*limiter, record}
	next := *newQueue
	*newQueue = func(name string, limiter rateLimiter) queue {
		return mirrorQueue(next(name, limiter), record)
	}
	return &observedController{record, runnable}
}

func reconcilerCode(reconciler any) *probe.Code {
	if reconciler == nil {
		return nil
	}
	value := reflect.ValueOf(reconciler)
	if value.Kind() == reflect.Func {
		return probe.FunctionCode(value)
	}
	code := &probe.Code{}
	if method, ok := value.Type().MethodByName("Reconcile"); ok {
		if declared := probe.FunctionCode(method.Func); declared != nil {
			code = declared
		}
	}
	code.GoType = probe.TypeName(value.Type())
	return code
}

// declareInputs reads the watches that have not started. A watch whose informer never syncs never adds its
// handler, and that is when its developer most needs to see it.
func (o *observer) declareInputs(c *observedController) {
	defer o.probe.Contain()
	lock, watches := fieldOf[sync.Mutex](c.inner, "mu"), field(c.inner, "startWatches")
	if lock == nil || !watches.IsValid() || !lock.TryLock() {
		return
	}
	defer lock.Unlock()
	for at := range watches.Len() {
		source := watches.Index(at).Interface()
		if sample, ok := fieldValue(source, "Type").(runtime.Object); ok && isFramework(source, "internal/source.Kind") {
			home := o.observerOf(fieldValue(source, "Cache"))
			if t, ok := home.typeOf(sample); ok {
				c.record.AddInput(home.describeInput(t, fieldValue(source, "Handler"), field(source, "Predicates")))
			}
		}
	}
}

type observedReconciler struct {
	inner  reconcile.Reconciler
	record *probe.Controller
	probe  *probe.Probe
}

func (r *observedReconciler) Reconcile(ctx context.Context, request reconcile.Request) (result reconcile.Result, err error) {
	r.record.Reconcile(ctx, keyOf(request), func(ctx context.Context) probe.Outcome {
		result, err = r.inner.Reconcile(ctx, request)
		return probe.Outcome{
			Err:      err,
			Terminal: err != nil && r.isTerminal(err),
			//lint:ignore SA1019 Operators still set Requeue.
			Rescheduled: result.RequeueAfter > 0 || result.Requeue,
		}
	})
	return result, err
}

// isTerminal calls the error's own Is and Unwrap, and a panic in those must not pass for the reconciler's.
func (r *observedReconciler) isTerminal(err error) bool {
	defer r.probe.Contain()
	return errors.Is(err, reconcile.TerminalError(nil))
}

func keyOf(request reconcile.Request) string {
	return probe.Key(request.Namespace, request.Name)
}
