package dev.cacheglass.agent.redact;

import dev.cacheglass.agent.memory.Budget;

/**
 * The hashes of known values, and never the values. It is an open-addressed table that is read
 * without a lock: a slot has a hash, two flags, and the length of the value that starts so.
 */
final class Fingerprints {
  static final int SHORTEST = 5;

  /** The length of a part of a word. */
  static final int WINDOW = 12;

  /** A longer value is known by this much of its start, and by its length. */
  static final int PREFIX = 64;

  /** These bytes are a part of a word. */
  static final int PART = 1 << 17;

  /** A longer value starts with this window. */
  static final int CONTINUES = 1 << 16;

  private static final int FACT_BITS = 18;
  private static final int FACTS = (1 << FACT_BITS) - 1;
  private static final int LENGTH = CONTINUES - 1;

  /** Lengths from here up are kept in units, to leave more bits for the hash. */
  private static final int EXACT = 1 << 15;

  private static final int UNIT = 64;
  private static final int FIRST_SLOTS = 1 << 8;

  private final Budget.Account account;
  private final int maxSlots;

  /** A bit for the first bytes of each entry, so that most positions of a text need no lookup. */
  private final long[] starts = new long[1 << 12];

  private volatile long[] slots = new long[FIRST_SLOTS];
  private volatile int used;

  Fingerprints(Budget.Account account) {
    this.account = account;
    maxSlots = (int) Math.max(FIRST_SLOTS, account.cap / Long.BYTES);
  }

  static long extend(long hash, int next) {
    long mixed = (hash + next + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ mixed >>> 29;
  }

  static int lengthIn(int facts) {
    int length = facts & LENGTH;
    return length < EXACT ? length : (length - EXACT) * UNIT;
  }

  boolean isEmpty() {
    return used == 0;
  }

  /** Lines and parts leave the last of the room to whole values. */
  boolean takesParts() {
    return used < maxSlots / 2;
  }

  boolean isFull() {
    return used >= maxSlots / 4 * 3;
  }

  /** Takes the hash of the first {@link #SHORTEST} bytes. */
  boolean mayStart(long hash) {
    return (starts[(int) (hash >>> 52)] & 1L << hash) != 0;
  }

  /** The flags and the length, or 0. */
  int get(long hash) {
    long[] table = slots;
    return (int) table[find(table, hash)] & FACTS;
  }

  boolean has(long hash) {
    long[] table = slots;
    return table[find(table, hash)] != 0;
  }

  /** Notes a hash for {@link #has} alone. */
  synchronized void mark(long hash) {
    put(hash, 0);
  }

  /** The length may go past the bytes, of which only the start is read. */
  void addValue(String bytes, int from, int length) {
    int stored = length < EXACT ? length : Math.min(LENGTH, EXACT + (length + UNIT - 1) / UNIT);
    add(bytes, from, Math.min(length, PREFIX), stored);
  }

  void addPart(String bytes, int from) {
    add(bytes, from, WINDOW, PART);
  }

  private synchronized void add(String bytes, int from, int count, int facts) {
    long hash = 0;
    for (int i = 1; i <= count; i++) {
      hash = extend(hash, bytes.charAt(from + i - 1));
      if (i == SHORTEST) {
        starts[(int) (hash >>> 52)] |= 1L << hash;
      } else if (i == WINDOW && count > WINDOW) {
        put(hash, CONTINUES);
      }
    }
    put(hash, facts);
  }

  private void put(long hash, int facts) {
    if (isFull()) {
      return;
    }
    if (used > slots.length / 2 && slots.length < maxSlots) {
      grow();
    }
    int slot = find(slots, hash);
    int earlier = (int) slots[slot] & FACTS;
    boolean fresh = slots[slot] == 0;
    int merged = (earlier | facts) & ~LENGTH | Math.max(earlier & LENGTH, facts & LENGTH);
    slots[slot] = hash & ~FACTS | merged;
    used += fresh ? 1 : 0;
  }

  private void grow() {
    long[] larger = new long[Math.min(maxSlots, slots.length * 2)];
    for (long each : slots) {
      if (each != 0) {
        larger[find(larger, each)] = each;
      }
    }
    account.add((long) Long.BYTES * (larger.length - slots.length));
    slots = larger;
  }

  private static int find(long[] table, long hash) {
    int slot = (int) ((hash >>> 32) * table.length >>> 32);
    while (table[slot] != 0 && (table[slot] ^ hash) >>> FACT_BITS != 0) {
      slot = slot + 1 == table.length ? 0 : slot + 1;
    }
    return slot;
  }
}
