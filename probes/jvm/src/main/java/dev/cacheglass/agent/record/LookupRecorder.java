package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.josdk.Hooks;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Reflect;
import java.util.Collection;
import java.util.List;

/** Records what a run asks of the caches of secondaries. */
final class LookupRecorder {
  private final Facts facts;

  LookupRecorder(Facts facts) {
    this.facts = facts;
  }

  void register(Recorder recorder) {
    recorder.around(Hooks.SECONDARIES, this::begin, this::end);
    recorder.onExit(Hooks.GET, this::got);
    recorder.onExit(Hooks.BY_INDEX, this::gotByIndex);
    recorder.onExit(Hooks.FIND_SOURCE, this::soughtSource);
  }

  /** Null when the call is not a run's own question. */
  private SourceFacts askedSource(Call call) {
    Activity thread = call.thread;
    boolean asked = thread.run != null && thread.delivery == null && !thread.housekeeping;
    return asked ? facts.source(call.self) : null;
  }

  private void begin(Call call) {
    SourceFacts source = askedSource(call);
    if (source != null && call.thread.lookup == null) {
      boolean reverse = Reflect.field(call.self, "primaryToSecondaryMapper") != null;
      call.thread.lookup = new Lookup(source, reverse ? "reverseMapper" : "primaryIndex");
      call.saved = call.thread.lookup;
    }
  }

  private void end(Call call) {
    if (call.saved != null) {
      call.thread.lookup = null;
      int returned = call.result == null ? 0 : ((Collection<?>) call.result).size();
      add(call, (Lookup) call.saved, returned);
    }
  }

  private void got(Call call) {
    Lookup open = call.thread.lookup;
    boolean found = Reflect.unwrap(call.result) != null;
    if (open != null && open.source.source() == call.self) {
      open.note(Resources.keyOfId(call.first), found);
      return;
    }
    SourceFacts source = askedSource(call);
    // JOSDK reads the primary's cache for itself.
    if (source != null && !source.primary) {
      var lookup = new Lookup(source, "key");
      lookup.note(Resources.keyOfId(call.first), found);
      add(call, lookup, lookup.foundCount);
    }
  }

  private void gotByIndex(Call call) {
    SourceFacts source = askedSource(call);
    if (source != null) {
      var lookup = new Lookup(source, "index");
      lookup.index = (String) call.first;
      for (Object object : call.result == null ? List.of() : (Collection<?>) call.result) {
        lookup.note(Resources.keyOfMetadata(Resources.metadata(object)), true);
      }
      add(call, lookup, lookup.foundCount);
    }
  }

  private void soughtSource(Call call) {
    boolean none = call.result instanceof List && ((List<?>) call.result).isEmpty();
    if (call.thread.run != null && (none || call.thrown != null)) {
      add(call, new Lookup(Resources.typeOfClass((Class<?>) call.first)), 0);
    }
  }

  private void add(Call call, Lookup lookup, int returned) {
    lookup.returnedCount = returned;
    lookup.node = call.thread.node;
    lookup.error = facts.failures.of(call.thrown);
    call.thread.run.add(call.thread.run.lookups, lookup);
  }
}
