package dev.cacheglass.agent.facts;

import dev.cacheglass.agent.support.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * The latest entries, bounded by number and by weight. An entry holds no object of the operator.
 */
public final class History {
  /** The longest list in an entry. */
  public static final int MAX_LIST = 100;

  private static final int MAX_ENTRIES = 1 << 15;

  /** With the arrays here and what {@link Changes} keeps, the total stays under 32 MB. */
  private static final long MAX_WEIGHT = 26L << 20;

  private final Entry[] entries = new Entry[MAX_ENTRIES];
  private final int[] weights = new int[MAX_ENTRIES];
  private long weight;
  private long oldest = 1;
  private volatile long latest;

  public void add(Entry entry) {
    int entryWeight = entry.weight();
    entry.at = System.currentTimeMillis();
    synchronized (this) {
      while (oldest <= latest
          && (latest - oldest + 1 == MAX_ENTRIES || weight + entryWeight > MAX_WEIGHT)) {
        weight -= weights[slot(oldest)];
        entries[slot(oldest++)] = null;
      }
      long seq = latest + 1;
      entry.seq = seq;
      entries[slot(seq)] = entry;
      weights[slot(seq)] = entryWeight;
      weight += entryWeight;
      latest = seq;
    }
  }

  private static int slot(long seq) {
    return (int) (seq % MAX_ENTRIES);
  }

  public long latest() {
    return latest;
  }

  /**
   * The entries between two numbers that pass a test: the oldest of them, or the newest when {@code
   * after} is negative.
   */
  public Json page(long after, long before, int limit, Predicate<Entry> wanted, boolean brief) {
    Entry[] range;
    Json page;
    synchronized (this) {
      long from = Math.max(oldest, after + 1);
      range = new Entry[(int) Math.max(0, Math.min(latest + 1, before) - from)];
      int head = Math.min(range.length, MAX_ENTRIES - slot(from));
      System.arraycopy(entries, slot(from), range, 0, head);
      System.arraycopy(entries, 0, range, head, range.length - head);
      page = Json.of("oldest", oldest).with("latest", latest);
    }
    List<Json> items = new ArrayList<>();
    boolean more = false;
    for (int i = 0; i < range.length && !more; i++) {
      Entry entry = range[after < 0 ? range.length - 1 - i : i];
      if (wanted.test(entry)) {
        more = items.size() == limit;
        if (!more) {
          items.add(entry.get(brief));
        }
      }
    }
    if (after < 0) {
      Collections.reverse(items);
    }
    return page.with("more", more).with("items", items);
  }
}
