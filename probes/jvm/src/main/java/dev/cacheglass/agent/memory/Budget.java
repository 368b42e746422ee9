package dev.cacheglass.agent.memory;

import dev.cacheglass.agent.support.Unreadable;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * The bytes that the probe may keep alive. Whatever grows has an account here, with a cap of its
 * own, and the history has what the others leave.
 */
public final class Budget {
  private static final long MOST = 32L << 20;

  /** The agent's classes, tables and threads, and the pages and buffers of the two queries. */
  private static final long OVERHEAD = 3L << 19;

  public final long limit = Math.min(MOST, Runtime.getRuntime().maxMemory() / 10);
  private final AtomicLong held = new AtomicLong(Math.min(OVERHEAD, limit / 2));
  private final List<BooleanSupplier> evictors = new CopyOnWriteArrayList<>();
  private final Account work = account(2);

  /** An account that may hold the limit divided by this. */
  public Account account(int divisor) {
    return new Account(limit / divisor);
  }

  public long held() {
    return held.get();
  }

  /** An evictor drops one thing, or says that it has none. They are asked in this order. */
  public void evictWith(BooleanSupplier evictor) {
    evictors.add(evictor);
  }

  /** Drops data until the total is within the limit. The caller must hold no evictor's lock. */
  public void enforce() {
    for (int i = 0; held.get() > limit && i < evictors.size(); ) {
      if (!evictors.get(i).getAsBoolean()) {
        i++;
      }
    }
  }

  /** The most that {@link #lease} can give. */
  public long largestLease() {
    return work.cap;
  }

  /** Makes room for the work of an answer. Throws {@link Unreadable} when there is none. */
  public Lease lease(long bytes) {
    work.add(bytes);
    if (!work.isOver()) {
      enforce();
    }
    // Another thread may be a moment from dropping what it has just put over the limit.
    if (work.isOver() || held.get() > limit + limit / 32) {
      work.add(-bytes);
      throw new Unreadable(
          "Reading it takes more memory than the probe has: "
              + (limit >> 10)
              + " KiB, which is at most a tenth of the operator's heap.");
    }
    return () -> work.add(-bytes);
  }

  /** Room that is given back on closing. */
  public interface Lease extends AutoCloseable {
    @Override
    void close();
  }

  /** What one kind of data holds. Its owner keeps it under the cap. */
  public final class Account {
    public final long cap;
    private final AtomicLong bytes = new AtomicLong();

    private Account(long cap) {
      this.cap = cap;
    }

    public void add(long change) {
      bytes.addAndGet(change);
      held.addAndGet(change);
    }

    public long held() {
      return bytes.get();
    }

    public boolean isOver() {
      return bytes.get() > cap;
    }
  }
}
