package dev.cacheglass.agent.support;

import java.util.ArrayDeque;
import java.util.Deque;

/** The latest times for which the whole process stood still, as at a breakpoint or when stopped. */
public final class Freezes {
  private static final long TICK_MS = 1000;
  private static final long SHORTEST_MS = 2000;
  private static final int KEPT = 64;

  private final Deque<long[]> freezes = new ArrayDeque<>();
  private long lastTick = System.currentTimeMillis();

  /** To be called every second. */
  public synchronized void tick() {
    long now = System.currentTimeMillis();
    if (now - lastTick > TICK_MS + SHORTEST_MS) {
      freezes.add(new long[] {lastTick, now});
      if (freezes.size() > KEPT) {
        freezes.poll();
      }
    }
    lastTick = now;
  }

  public synchronized long millisSince(long start) {
    // After a thaw, a request can come before the next tick.
    tick();
    return freezes.stream()
        .mapToLong(each -> Math.max(0, each[1] - Math.max(each[0], start)))
        .sum();
  }
}
