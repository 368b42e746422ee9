package dev.cacheglass.agent.memory;

import dev.cacheglass.agent.support.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Comparisons that the operator's threads leave for a reader's thread to make. What they need, and
 * then what they found, is kept for as long as there is room. The oldest goes first.
 */
public final class Deferred {
  private static final int MAX_WAITING = 200;
  private static final long SETTLE_NANOS = 200_000_000;

  private final Budget budget;
  private final Budget.Account inputs;
  private final Budget.Account results;
  private final Deque<Task> waiting = new ArrayDeque<>();
  private final Deque<Task> done = new ArrayDeque<>();

  /** The inputs may hold the budget's limit divided by this, and the results half as much. */
  public Deferred(Budget budget, int divisor) {
    this.budget = budget;
    inputs = budget.account(divisor);
    results = budget.account(2 * divisor);
    budget.evictWith(this::evict);
  }

  /** The heaviest task that is taken. */
  public long cap() {
    return inputs.cap;
  }

  /** Gives a value for a history entry. Asking for it does the work. It is null once dropped. */
  public Supplier<Object> offer(long weight, Supplier<List<Json>> work) {
    if (weight > inputs.cap) {
      return null;
    }
    var task = new Task(weight, work);
    synchronized (this) {
      waiting.add(task);
      inputs.add(weight);
      while (inputs.isOver() || waiting.size() > MAX_WAITING) {
        dropOldest(waiting, inputs);
      }
    }
    budget.enforce();
    return task;
  }

  private synchronized boolean evict() {
    return dropOldest(waiting, inputs) || dropOldest(done, results);
  }

  private static boolean dropOldest(Deque<Task> tasks, Budget.Account account) {
    Task oldest = tasks.poll();
    if (oldest != null) {
      oldest.work = null;
      oldest.result = null;
      account.add(-oldest.weight);
    }
    return oldest != null;
  }

  /** Lets go of the operator's objects. */
  public synchronized void dropWaiting() {
    while (!waiting.isEmpty()) {
      dropOldest(waiting, inputs);
    }
  }

  /**
   * Does waiting work before it is asked for, which frees its inputs and so keeps it for longer. It
   * goes newest first, for a limited time and while the test allows. A second reader waits for the
   * first.
   */
  public void settle(BooleanSupplier allowed) {
    synchronized (results) {
      for (long start = System.nanoTime(); System.nanoTime() - start < SETTLE_NANOS; ) {
        Task task;
        synchronized (this) {
          task = waiting.isEmpty() || !allowed.getAsBoolean() ? null : waiting.pollLast();
        }
        if (task == null) {
          return;
        }
        run(task);
      }
    }
  }

  private synchronized boolean take(Task task) {
    return waiting.remove(task);
  }

  private void run(Task task) {
    List<Json> result = null;
    try {
      result = task.work.get();
    } catch (RuntimeException | StackOverflowError expected) {
      // The entry goes without it.
    } finally {
      // The result is there before the work is gone, since a reader looks at them without a lock.
      task.result = result;
      task.work = null;
      inputs.add(-task.weight);
    }
    synchronized (this) {
      task.weight = 64 + Json.weight(result);
      done.add(task);
      results.add(task.weight);
      while (results.isOver()) {
        dropOldest(done, results);
      }
    }
    budget.enforce();
  }

  private final class Task implements Supplier<Object> {
    private long weight;
    private volatile Supplier<List<Json>> work;
    private volatile List<Json> result;

    Task(long weight, Supplier<List<Json>> work) {
      this.weight = weight;
      this.work = work;
    }

    @Override
    public Object get() {
      if (work != null) {
        synchronized (results) {
          if (take(this)) {
            run(this);
          }
        }
      }
      return result;
    }
  }
}
