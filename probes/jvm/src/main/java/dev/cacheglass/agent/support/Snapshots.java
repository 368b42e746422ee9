package dev.cacheglass.agent.support;

import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.List;

/** Copies the operator's plain collections. */
public final class Snapshots {
  private static final int ATTEMPTS_WITHOUT_LOCK = 3;

  private Snapshots() {}

  /**
   * User code runs under the owner's lock and may hang there. So the lock is taken only when the
   * collection keeps changing, which shows that its holders are moving.
   */
  public static <T> List<T> copy(Collection<T> items, Object owner) {
    for (int attempt = 0; attempt < ATTEMPTS_WITHOUT_LOCK; attempt++) {
      try {
        List<T> copy = new ArrayList<>(items.size());
        for (T item : items) {
          copy.add(item);
        }
        // An iterator does not notice a hash table that is half-way through growing.
        if (copy.size() == items.size() || isConcurrent(items)) {
          return copy;
        }
      } catch (ConcurrentModificationException e) {
        Thread.yield();
      }
    }
    synchronized (owner) {
      return new ArrayList<>(items);
    }
  }

  /** A concurrent collection itself, and a copy of any other. */
  public static <T> Collection<T> view(Collection<T> items, Object owner) {
    return isConcurrent(items) ? items : copy(items, owner);
  }

  private static boolean isConcurrent(Collection<?> items) {
    return items.getClass().getName().startsWith("java.util.concurrent.");
  }
}
