package dev.cacheglass.agent.record;

/** A thread that works for a run. */
public final class Worker {
  public final Thread thread;
  public final String primary;

  /** Null for the run's own thread. */
  public final String node;

  public Worker(Thread thread, String primary, String node) {
    this.thread = thread;
    this.primary = primary;
    this.node = node;
  }
}
