package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.hook.Bridge;
import dev.cacheglass.agent.hook.Hook;
import dev.cacheglass.agent.josdk.Hooks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Pairs each hook's entry with its exit, and passes both to whatever records them. */
public final class Recorder implements Bridge.Listener {
  private final Facts facts;
  private final List<Consumer<Call>> entries = new ArrayList<>();
  private final List<Consumer<Call>> exits = new ArrayList<>();
  private final ThreadLocal<Activity> activities = ThreadLocal.withInitial(Activity::new);

  /** The watch recorder holds facts that the state needs. */
  public final WatchRecorder watches;

  public Recorder(Facts facts) {
    this.facts = facts;
    entries.addAll(Collections.nCopies(Hooks.all().size(), null));
    exits.addAll(entries);
    new LifecycleRecorder(facts).register(this);
    new EventRecorder(facts).register(this);
    new RunRecorder(facts).register(this);
    new WorkflowRecorder(facts).register(this);
    new LookupRecorder(facts).register(this);
    new WriteRecorder(facts).register(this);
    watches = new WatchRecorder(facts);
    watches.register(this);
  }

  void onEntry(Hook hook, Consumer<Call> handler) {
    entries.set(Hooks.all().indexOf(hook), handler);
  }

  void onExit(Hook hook, Consumer<Call> handler) {
    exits.set(Hooks.all().indexOf(hook), handler);
  }

  void around(Hook hook, Consumer<Call> entry, Consumer<Call> exit) {
    onEntry(hook, entry);
    onExit(hook, exit);
  }

  @Override
  public void enter(int hook, Object self, Object first, Object second) {
    Activity thread = activities.get();
    if (thread.depth == thread.calls.size()) {
      thread.calls.add(new Call(thread));
    }
    Call call = thread.calls.get(thread.depth++);
    call.hook = hook;
    call.self = self;
    call.first = first;
    call.second = second;
    Consumer<Call> handler = entries.get(hook);
    if (handler != null) {
      handler.accept(call);
    }
  }

  @Override
  public void exit(int hook, Object result, Throwable thrown) {
    Activity thread = activities.get();
    // A call that began before this recorder did has no entry.
    if (thread.depth == 0 || thread.calls.get(thread.depth - 1).hook != hook) {
      return;
    }
    Call call = thread.calls.get(thread.depth - 1);
    try {
      Consumer<Call> handler = exits.get(hook);
      if (handler != null) {
        call.result = result;
        call.thrown = thrown;
        handler.accept(call);
      }
    } finally {
      call.clear();
      thread.depth--;
    }
  }

  @Override
  public void refused(String filterType) {
    EventRecorder.Delivery delivery = activities.get().delivery;
    if (delivery != null && delivery.filterType == null) {
      delivery.filterType = filterType;
    }
  }

  @Override
  public void failed() {
    facts.lost.incrementAndGet();
  }
}
