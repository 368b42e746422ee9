package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.http.Request;
import dev.cacheglass.agent.support.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
    Set<Object> primarySources = new HashSet<>();
    facts.sources().stream()
        .filter(each -> each.primary)
        .forEach(each -> primarySources.add(each.id));
    Predicate<Json> wanted =
        entry ->
            has(entry, "type", type)
                && has(entry, "controller", controller)
                && has(entry, "source", source)
                && has(entry, "key", key)
                && (primary == null || concerns(entry, primary, primarySources));
    // An entry that is added while the changes are worked out would go out without its own.
    long end = Math.min(before, facts.history.latest() + 1);
    facts.changes.settle(facts.bodies);
    return facts.history.page(after, end, limit, wanted).with("lost", facts.lost.get());
  }

  private static boolean has(Json entry, String field, String wanted) {
    return wanted == null || wanted.equals(entry.get(field));
  }

  private static boolean concerns(Json entry, String primary, Set<Object> primarySources) {
    List<?> mapped = (List<?>) entry.get("primaries");
    return has(entry, "primary", primary)
        || mapped != null && mapped.contains(primary)
        || has(entry, "key", primary) && primarySources.contains(entry.get("source"));
  }
}
