package dev.cacheglass.agent.facts;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cacheglass.agent.support.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out what updates changed. The operator's thread only leaves the two versions here, and only
 * while a client is reading; the client's own thread compares them.
 */
public final class Changes {
  private static final long ATTENTION_MS = 60_000;
  private static final int MAX_PENDING = 100;
  private static final int MAX_FIELDS = 20;
  private static final int MAX_VALUE = 200;
  private static final int MAX_WEIGHT = 4 << 20;
  private static final long BUDGET_NANOS = 200_000_000;
  private static final Set<String> NOISE =
      Set.of("/metadata/resourceVersion", "/metadata/managedFields");

  private final Deque<Update> pending = new ArrayDeque<>();
  private final Deque<Update> settled = new ArrayDeque<>();
  private int settledWeight;
  private volatile long attendedUntil;

  public void noteReader() {
    attendedUntil = System.currentTimeMillis() + ATTENTION_MS;
  }

  /** A value for the history entry, or null when nobody is reading. */
  public Supplier<Object> offer(SourceFacts source, Object before, Object after) {
    if (System.currentTimeMillis() > attendedUntil) {
      return null;
    }
    var update = new Update(source, before, after);
    synchronized (pending) {
      if (pending.size() == MAX_PENDING) {
        pending.removeFirst().versions = null;
      }
      pending.add(update);
    }
    return update;
  }

  /** Lets go of the operator's objects. */
  public void drop() {
    synchronized (pending) {
      pending.forEach(update -> update.versions = null);
      pending.clear();
    }
  }

  public void dropIfUnread() {
    if (System.currentTimeMillis() > attendedUntil) {
      drop();
    }
  }

  /** Compares the waiting updates, newest first, for as long as the budget lasts. */
  public synchronized void settle(Bodies bodies) {
    for (long start = System.nanoTime(); System.nanoTime() - start < BUDGET_NANOS; ) {
      Update update;
      synchronized (pending) {
        update = pending.pollLast();
      }
      if (update == null) {
        return;
      }
      update.compare(bodies);
      settled.add(update);
      settledWeight += update.weight;
      while (settledWeight > MAX_WEIGHT) {
        Update old = settled.removeFirst();
        settledWeight -= old.weight;
        old.fields = null;
      }
    }
  }

  private static final class Update implements Supplier<Object> {
    private final SourceFacts source;
    private volatile Object[] versions;
    private volatile List<Json> fields;
    private int weight = 64;

    Update(SourceFacts source, Object before, Object after) {
      this.source = source;
      this.versions = new Object[] {before, after};
    }

    @Override
    public Object get() {
      return fields;
    }

    void compare(Bodies bodies) {
      Object[] both = versions;
      versions = null;
      try {
        JsonElement before = bodies.raw(source, both[0]);
        JsonElement after = bodies.raw(source, both[1]);
        List<List<String>> paths = new ArrayList<>();
        differences(new ArrayList<>(), before, after, paths);
        // Paths come from the real values and values from the redacted ones, so a changed Secret
        // shows where it changed and no more.
        JsonElement shownBefore = bodies.redact(source, before);
        JsonElement shownAfter = bodies.redact(source, after);
        List<Json> found = new ArrayList<>();
        for (List<String> path : paths) {
          found.add(
              Json.of("path", pointer(path))
                  .with("before", valueAt(shownBefore, path))
                  .with("after", valueAt(shownAfter, path)));
        }
        weight += Json.weight(found) + 8 * Json.of("", found).toString().length();
        fields = found;
      } catch (RuntimeException | StackOverflowError e) {
        fields = null;
      }
    }
  }

  private static void differences(
      List<String> path, JsonElement before, JsonElement after, List<List<String>> paths) {
    if (paths.size() == MAX_FIELDS
        || Objects.equals(before, after)
        || NOISE.contains(pointer(path))) {
      return;
    }
    Set<String> steps = new LinkedHashSet<>();
    if (before instanceof JsonObject && after instanceof JsonObject) {
      steps.addAll(before.getAsJsonObject().keySet());
      steps.addAll(after.getAsJsonObject().keySet());
    } else if (before instanceof JsonArray && after instanceof JsonArray) {
      int longer = Math.max(before.getAsJsonArray().size(), after.getAsJsonArray().size());
      Stream.iterate(0, i -> i < longer, i -> i + 1).forEach(i -> steps.add(i.toString()));
    } else {
      paths.add(new ArrayList<>(path));
    }
    for (String step : steps) {
      path.add(step);
      differences(path, child(before, step), child(after, step), paths);
      path.remove(path.size() - 1);
    }
  }

  private static JsonElement child(JsonElement parent, String step) {
    if (parent instanceof JsonArray) {
      int index = Integer.parseInt(step);
      return index < parent.getAsJsonArray().size() ? parent.getAsJsonArray().get(index) : null;
    }
    return parent instanceof JsonObject ? parent.getAsJsonObject().get(step) : null;
  }

  private static Object valueAt(JsonElement root, List<String> path) {
    JsonElement value = root;
    for (String step : path) {
      value = child(value, step);
    }
    if (value == null) {
      return null;
    }
    String text = value.isJsonPrimitive() ? value.getAsString() : value.toString();
    return text.length() > MAX_VALUE ? text.substring(0, MAX_VALUE) + "…" : value;
  }

  private static String pointer(List<String> path) {
    return path.stream()
        .map(step -> "/" + step.replace("~", "~0").replace("/", "~1"))
        .collect(Collectors.joining());
  }
}
