package dev.cacheglass.agent.facts;

import dev.cacheglass.agent.josdk.ApiPath;
import dev.cacheglass.agent.memory.Budget;
import dev.cacheglass.agent.memory.Deferred;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Chooses the writes whose fields are worked out, and leaves that work for a reader. */
public final class WriteDiffs {
  private static final int FIRST_FEW = 3;
  private static final int MAX_KINDS = 500;

  /** While nobody reads, this many repeats are kept at once, and then one in each interval. */
  private static final int BURST = 50;

  private static final long INTERVAL_MS = 200;

  private final Budget budget;
  private final Bodies bodies;
  private final BooleanSupplier attended;
  private final Map<Integer, Integer> seenOfKind = new ConcurrentHashMap<>();

  /** Apart from the repeats, which would push them out long before anybody looks. */
  private final Deferred firsts;

  private final Deferred repeats;
  private long paidUntil;

  /** Why a write is looked at. */
  public enum Interest {
    NONE,
    FIRST,
    SUSPECT
  }

  WriteDiffs(Budget budget, Bodies bodies, BooleanSupplier attended) {
    this.budget = budget;
    this.bodies = bodies;
    this.attended = attended;
    repeats = new Deferred(budget, 10);
    firsts = new Deferred(budget, 10);
  }

  static int kindOf(String verb, ApiPath path) {
    return Objects.hash(verb, path.group, path.plural, path.subresource);
  }

  public Interest interestIn(String verb, ApiPath path, boolean suspect) {
    if (seenOfKind.getOrDefault(kindOf(verb, path), 0) < FIRST_FEW
        && seenOfKind.size() < MAX_KINDS
        && !verb.equals("delete")) {
      return Interest.FIRST;
    }
    return suspect && (attended.getAsBoolean() || takeToken()) ? Interest.SUSPECT : Interest.NONE;
  }

  private synchronized boolean takeToken() {
    long now = System.currentTimeMillis();
    if (paidUntil > now) {
      return false;
    }
    paidUntil = Math.max(paidUntil, now - BURST * INTERVAL_MS) + INTERVAL_MS;
    return true;
  }

  /** A value for the history entry, or null. Takes a write that the server accepted. */
  public Supplier<Object> offer(Interest interest, WrittenFields write) {
    if (interest == Interest.NONE || write.verb.equals("delete")) {
      return null;
    } else if (interest == Interest.FIRST) {
      seenOfKind.merge(kindOf(write.verb, write.path), 1, Integer::sum);
    }
    Deferred queue = interest == Interest.FIRST ? firsts : repeats;
    long weight = write.weight(queue.cap());
    return weight > queue.cap() / 2 ? null : queue.offer(weight, () -> write.find(budget, bodies));
  }

  public void settle() {
    firsts.settle();
    repeats.settle();
  }

  /** Lets go of the operator's objects. */
  void drop() {
    firsts.dropWaiting();
    repeats.dropWaiting();
  }
}
