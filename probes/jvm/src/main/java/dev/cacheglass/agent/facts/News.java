package dev.cacheglass.agent.facts;

import java.util.function.BooleanSupplier;

/** Lets event streams sleep while nothing changes. While none sleeps, a change costs one read. */
public final class News {
  private volatile boolean awaited;

  /** To be called after a counter that streams compare has risen. */
  void announce() {
    if (awaited) {
      synchronized (this) {
        awaited = false;
        notifyAll();
      }
    }
  }

  /** Waits for the next announcement, unless the test says that something has changed already. */
  public synchronized void await(long millis, BooleanSupplier changed) throws InterruptedException {
    awaited = true;
    if (millis > 0 && !changed.getAsBoolean()) {
      wait(millis);
    }
  }
}
