package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.hook.Bridge;
import dev.cacheglass.agent.hook.Hook;
import dev.cacheglass.agent.josdk.Hooks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;

/** Pairs each hook's entry with its exit, and passes both to whatever records them. */
public final class Recorder implements Bridge.Listener {
  private final Facts facts;
  private final ThreadLocal<Activity> activities = ThreadLocal.withInitial(this::newActivity);

  /** Each is kept alive by its thread. */
  private final Set<Activity> allActivities = Collections.newSetFromMap(new WeakHashMap<>());

  private final Handlers[] registered = new Handlers[Hooks.all().size()];

  /**
   * A copy of those that are registered, so that a thread sees all that belong together or none.
   */
  private volatile Handlers[] active;

  private volatile boolean recordsHistory;

  /** The watch recorder holds facts that the state needs. */
  public final WatchRecorder watches;

  /** At first it follows only controllers, sources and watches, which costs next to nothing. */
  public Recorder(Facts facts) {
    this.facts = facts;
    new LifecycleRecorder(facts).register(this);
    watches = new WatchRecorder(facts);
    watches.register(this);
    active = registered.clone();
  }

  /** Records events and reconciles from now on. */
  public synchronized void startHistory() {
    if (recordsHistory) {
      return;
    }
    new EventRecorder(facts).register(this);
    new RunRecorder(facts).register(this);
    new WorkflowRecorder(facts).register(this);
    new LookupRecorder(facts).register(this);
    new RequestRecorder(facts).register(this);
    facts.requests.begin();
    facts.controllers().forEach(each -> each.recordedSince = System.currentTimeMillis());
    recordsHistory = true;
    active = registered.clone();
    facts.learnCachedSecrets();
  }

  private Activity newActivity() {
    var activity = new Activity();
    synchronized (allActivities) {
      allActivities.add(activity);
    }
    return activity;
  }

  /** The threads that are in a run of this controller now, of those whose start the probe saw. */
  public List<Worker> workers(ControllerFacts controller) {
    List<Worker> workers = new ArrayList<>();
    synchronized (allActivities) {
      for (Activity each : allActivities) {
        Run run = each.run;
        if (run != null && run.owner == controller) {
          workers.add(new Worker(each.thread, run.primary, each.ownRun == run ? null : each.node));
        }
      }
    }
    return workers;
  }

  void onEntry(Hook hook, Consumer<Call> handler) {
    around(hook, handler, null);
  }

  void onExit(Hook hook, Consumer<Call> handler) {
    around(hook, null, handler);
  }

  void around(Hook hook, Consumer<Call> entry, Consumer<Call> exit) {
    registered[Hooks.all().indexOf(hook)] = new Handlers(entry, exit);
  }

  @Override
  public void enter(int hook, Object self, Object first, Object second) {
    Handlers handlers = active[hook];
    if (handlers == null) {
      return;
    }
    Activity thread = activities.get();
    Call call = thread.push(hook);
    call.self = self;
    call.first = first;
    call.second = second;
    try {
      if (handlers.entry != null) {
        handlers.entry.accept(call);
      }
    } finally {
      if (handlers.exit == null) {
        thread.pop();
      }
    }
  }

  @Override
  public void exit(int hook, Object result, Throwable thrown) {
    Handlers handlers = active[hook];
    if (handlers == null || handlers.exit == null) {
      return;
    }
    Activity thread = activities.get();
    Call call = thread.current;
    // A call that began before its hook was recorded has no entry.
    if (call.hook != hook) {
      return;
    }
    try {
      call.result = result;
      call.thrown = thrown;
      handlers.exit.accept(call);
    } finally {
      thread.pop();
    }
  }

  @Override
  public void refused(String filterType) {
    EventRecorder.Delivery delivery = recordsHistory ? activities.get().delivery : null;
    if (delivery != null && delivery.filterType == null) {
      delivery.filterType = filterType;
    }
  }

  @Override
  public void failed() {
    facts.lost.incrementAndGet();
  }

  /** Either may be null. */
  private static final class Handlers {
    final Consumer<Call> entry;
    final Consumer<Call> exit;

    Handlers(Consumer<Call> entry, Consumer<Call> exit) {
      this.entry = entry;
      this.exit = exit;
    }
  }
}
