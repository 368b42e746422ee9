package dev.cacheglass.agent.facts;

import dev.cacheglass.agent.memory.Budget;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** What hooks have seen of one controller's primaries, by key and within the budget. */
public final class Primaries {
  private final Map<String, PrimaryFacts> byKey = new ConcurrentHashMap<>();

  /** Deleted primaries whose last run goes on. Each holds a worker, so they are few. */
  private final Map<String, PrimaryFacts> outlived = new ConcurrentHashMap<>();

  private final Budget.Account account;
  private final Runnable makeRoom;
  private volatile boolean evicted;

  Primaries(Budget.Account account, Runnable makeRoom) {
    this.account = account;
    this.makeRoom = makeRoom;
  }

  /** Null when nothing is known. */
  public PrimaryFacts get(String key) {
    return byKey.get(key);
  }

  /** The same, or else what is left of a deleted primary while its last run goes on. */
  public PrimaryFacts getOrOutlived(String key) {
    PrimaryFacts known = byKey.get(key);
    return known != null ? known : outlived.get(key);
  }

  public Set<String> outlivedKeys() {
    return outlived.keySet();
  }

  /** Ends this run, unless a later one of its primary has begun. */
  public void finishRun(String key, Object run) {
    PrimaryFacts primary = byKey.get(key);
    if (primary != null) {
      primary.currentRun.compareAndSet(run, null);
    }
    outlived.computeIfPresent(key, (same, gone) -> gone.currentRun.get() == run ? null : gone);
  }

  /** For a primary that has been deleted. */
  public void forget(String key) {
    PrimaryFacts primary = byKey.get(key);
    if (primary != null && primary.currentRun.get() != null) {
      outlived.put(key, primary);
    }
    remove(key);
  }

  public PrimaryFacts getOrAdd(String key) {
    PrimaryFacts known = byKey.get(key);
    return known != null ? known : byKey.computeIfAbsent(key, PrimaryFacts::new);
  }

  public Collection<PrimaryFacts> all() {
    return byKey.values();
  }

  /** Some were forgotten for lack of room. */
  public boolean evicted() {
    return evicted;
  }

  /** To be called once a primary's facts have grown. */
  public void reweigh(PrimaryFacts primary) {
    int growth = primary.reweigh();
    if (growth != 0) {
      account.add(growth);
      makeRoom.run();
    }
  }

  public void remove(String key) {
    PrimaryFacts primary = byKey.remove(key);
    if (primary != null) {
      account.add(-primary.release());
    }
  }

  void clear() {
    byKey.keySet().forEach(this::remove);
    outlived.clear();
  }

  void evict(Predicate<PrimaryFacts> expendable, BooleanSupplier enough) {
    for (PrimaryFacts primary : all()) {
      if (enough.getAsBoolean()) {
        return;
      } else if (primary.currentRun.get() == null && expendable.test(primary)) {
        evicted = true;
        remove(primary.key);
      }
    }
  }
}
