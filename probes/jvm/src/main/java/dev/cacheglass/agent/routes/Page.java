package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.http.Request;
import dev.cacheglass.agent.support.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.function.Function;

/** Picks one sorted page out of a single pass, holding no more than the page. */
final class Page<T> {
  /** Parts a cursor's key from its source, and sorts before anything in either. */
  private static final String SEPARATOR = "\t";

  final int limit;
  private final String afterKey;
  private final String afterSource;
  private final PriorityQueue<Item<T>> largestFirst =
      new PriorityQueue<>((one, other) -> other.compareTo(one.key, one.source));
  int total;
  private int remaining;

  Page(Request request) {
    limit = request.limit("limit");
    String after = request.text("after");
    int split = after == null ? -1 : after.lastIndexOf(SEPARATOR);
    afterKey = split < 0 ? after : after.substring(0, split);
    afterSource = split < 0 ? "" : after.substring(split + 1);
  }

  void offer(String key, T value) {
    offer(key, "", value);
  }

  /** The source orders items that have the same key. */
  void offer(String key, String source, T value) {
    total++;
    if (limit == 0 || !isAhead(key, source)) {
      return;
    }
    remaining++;
    if (largestFirst.size() == limit) {
      if (largestFirst.peek().compareTo(key, source) < 0) {
        return;
      }
      largestFirst.poll();
    }
    largestFirst.add(new Item<>(key, source, value));
  }

  /** Whether it comes after the pages that the client has had. */
  boolean isAhead(String key, String source) {
    return afterKey == null || compare(key, source, afterKey, afterSource) > 0;
  }

  private static int compare(String key, String source, String otherKey, String otherSource) {
    int order = key.compareTo(otherKey);
    return order != 0 ? order : source.compareTo(otherSource);
  }

  Json answer(Function<Item<T>, Json> describe) {
    Item<T> last = remaining > limit ? largestFirst.peek() : null;
    Deque<Item<T>> items = new ArrayDeque<>();
    while (!largestFirst.isEmpty()) {
      items.addFirst(largestFirst.poll());
    }
    return Json.of("total", total)
        .with("items", Json.lazily(items, describe))
        .with("next", last == null ? null : last.cursor());
  }

  static final class Item<T> {
    final String key;
    final String source;
    final T value;

    Item(String key, String source, T value) {
      this.key = key;
      this.source = source;
      this.value = value;
    }

    private int compareTo(String otherKey, String otherSource) {
      return compare(key, source, otherKey, otherSource);
    }

    private String cursor() {
      return source.isEmpty() && !key.contains(SEPARATOR) ? key : key + SEPARATOR + source;
    }
  }
}
