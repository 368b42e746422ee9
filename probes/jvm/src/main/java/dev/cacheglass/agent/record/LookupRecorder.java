package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.History;
import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.josdk.Hooks;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.util.ArrayList;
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
    boolean asked = thread.run != null && thread.event == null && !thread.housekeeping;
    return asked ? facts.source(call.self) : null;
  }

  private void begin(Call call) {
    SourceFacts source = askedSource(call);
    if (source != null && call.thread.lookup == null) {
      call.thread.lookup = new Lookup(source);
      call.saved = call.thread.lookup;
    }
  }

  private void end(Call call) {
    if (call.saved != null) {
      call.thread.lookup = null;
      boolean reverse = Reflect.field(call.self, "primaryToSecondaryMapper") != null;
      int returned = call.result == null ? 0 : ((Collection<?>) call.result).size();
      add(
          call,
          ((Lookup) call.saved).describe(reverse ? "reverseMapper" : "primaryIndex", returned));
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
      var lookup = new Lookup(source);
      lookup.note(Resources.keyOfId(call.first), found);
      add(call, lookup.describe("key", lookup.foundCount));
    }
  }

  private void gotByIndex(Call call) {
    SourceFacts source = askedSource(call);
    if (source != null) {
      var lookup = new Lookup(source);
      for (Object object : call.result == null ? List.of() : (Collection<?>) call.result) {
        lookup.note(Resources.keyOfMetadata(Resources.metadata(object)), true);
      }
      add(call, lookup.describe("index", lookup.foundCount).with("index", call.first));
    }
  }

  private void soughtSource(Call call) {
    boolean none = call.result instanceof List && ((List<?>) call.result).isEmpty();
    if (call.thread.run != null && (none || call.thrown != null)) {
      Json type = Resources.typeOfClass((Class<?>) call.first);
      add(call, new Lookup(null).describe("unknown", 0).with("type", type));
    }
  }

  private void add(Call call, Json lookup) {
    Run run = call.thread.run;
    run.add(
        run.lookups,
        lookup.with("node", call.thread.node).with("error", facts.failures.of(call.thrown)));
  }

  /** A lookup in progress. */
  static final class Lookup {
    private final SourceFacts source;
    private final List<String> tried = new ArrayList<>(1);
    private final List<String> found = new ArrayList<>(1);
    private int foundCount;

    Lookup(SourceFacts source) {
      this.source = source;
    }

    void note(String key, boolean present) {
      if (tried.size() < History.MAX_LIST) {
        tried.add(key);
      }
      if (present && foundCount++ < History.MAX_LIST) {
        found.add(key);
      }
    }

    Json describe(String via, int returned) {
      return Json.of("via", via)
          .with("type", source == null ? null : source.type)
          .with("source", source == null ? null : source.id)
          .with("tried", tried)
          .with("found", found)
          .with("foundCount", foundCount)
          .with("returnedCount", returned);
    }
  }
}
