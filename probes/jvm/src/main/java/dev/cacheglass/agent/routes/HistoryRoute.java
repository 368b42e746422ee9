package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.Entry;
import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.http.Request;
import dev.cacheglass.agent.support.Json;
import java.util.function.Predicate;

/** Reads the history. */
final class HistoryRoute {
  private HistoryRoute() {}

  static Json answer(Request request, Facts facts) {
    String type = request.choice("type", "event", "reconcile", "watch");
    String controller = request.text("controller");
    String primary = request.text("primary");
    String source = request.text("source");
    String key = request.text("key");
    long after = request.count("after", -1);
    long before = request.count("before", Long.MAX_VALUE);
    int limit = request.limit("limit");
    boolean brief = request.flag("brief");
    Predicate<Entry> wanted =
        entry ->
            fits(type, entry.type)
                && fits(controller, entry.controller)
                && fits(source, entry.source)
                && fits(key, entry.key)
                && (primary == null || entry.concerns(primary));

    // A brief read settles them too, so that they are there for whoever looks at an event later.
    facts.changes.settle();
    facts.writeDiffs.settle();
    return facts.history.page(after, before, limit, wanted, brief).with("lost", facts.lost.get());
  }

  private static boolean fits(String wanted, String actual) {
    return wanted == null || wanted.equals(actual);
  }
}
