package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.http.Refusal;
import dev.cacheglass.agent.http.Request;
import dev.cacheglass.agent.josdk.Index;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Store;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import dev.cacheglass.agent.support.Unreadable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads an index from either side. */
final class IndexRoute {
  private IndexRoute() {}

  static Json answer(Request request, SourceFacts source) {
    String name = request.required("index");
    boolean byObject = "object".equals(request.choice("by", "value", "object"));
    boolean onlyMissing = request.flag("missing");
    int members = request.limit("members");
    String key = request.text("key");
    Predicate<String> wanted =
        key == null ? request.contains() : request.contains().and(key::equals);
    var page = new Page<List<String>>(request);
    Index index =
        Index.of(source.source()).stream()
            .filter(each -> each.name.equals(name))
            .findFirst()
            .orElseThrow(() -> Refusal.notFound(source.id + " has no index " + name + "."));
    if (!index.isReadable()) {
      throw new Unreadable("This version keeps the index in a form that the probe does not know.");
    }

    Predicate<String> objectMissing = absentFrom(source.source());
    Predicate<String> valueMissing =
        index.isPrimary()
            ? absentFrom(Layout.primarySource(source.controller.controller()))
            : any -> false;
    Predicate<String> keyMissing = byObject ? objectMissing : valueMissing;
    Predicate<String> shown = onlyMissing ? wanted.and(keyMissing) : wanted;
    Map<String, List<String>> entries = new HashMap<>();
    index.forEach(
        byObject ? any -> true : shown,
        (value, object) -> {
          if (!byObject || shown.test(object)) {
            entries
                .computeIfAbsent(byObject ? object : value, first -> new ArrayList<>(1))
                .add(byObject ? value : object);
          }
        });
    entries.forEach(page::offer);
    return page.answer(
        item -> {
          List<String> first =
              item.value.stream().sorted().limit(members).collect(Collectors.toList());
          return Json.of("key", item.key)
              .with("count", item.value.size())
              .with("members", first)
              .flag("missing", keyMissing.test(item.key))
              .some(
                  "missingMembers",
                  first.stream()
                      .filter(byObject ? valueMissing : objectMissing)
                      .collect(Collectors.toList()));
        });
  }

  /** A cache that has not listed yet, or cannot be read, proves nothing absent. */
  private static Predicate<String> absentFrom(Object source) {
    Collection<Object> informers = Layout.informers(source).values();
    Store store = Store.of(source);
    Store temporary = Store.temporary(source);
    boolean complete =
        !informers.isEmpty()
            && store.readable()
            && informers.stream()
                .allMatch(informer -> Reflect.<Boolean>call(informer, "hasSynced"));
    return key -> complete && !store.has(key) && !temporary.has(key);
  }
}
