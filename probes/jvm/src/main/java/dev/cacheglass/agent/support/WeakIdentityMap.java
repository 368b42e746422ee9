package dev.cacheglass.agent.support;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Notes on the operator's objects that neither keep them alive nor call their equals. */
public final class WeakIdentityMap<V> {
  private final Map<Object, Held<V>> entries = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  /** Searched first: the hash of an object whose lock is held costs a call into the JVM. */
  @SuppressWarnings("unchecked")
  private final Held<V>[] recent = (Held<V>[]) new Held<?>[8];

  private int nextRecent;

  public V get(Object key) {
    if (key == null) {
      return null;
    }
    for (Held<V> held : recent) {
      if (held != null && held.get() == key) {
        return held.value;
      }
    }
    Held<V> held = entries.get(new Wanted(key));
    if (held == null) {
      return null;
    }
    recent[nextRecent++ & recent.length - 1] = held;
    return held.value;
  }

  /** Gives the value that the map holds afterwards. */
  public V putIfAbsent(Object key, V value) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      entries.remove(gone);
    }
    var held = new Held<>(key, value, collected);
    Held<V> earlier = entries.putIfAbsent(held, held);
    return earlier == null ? value : earlier.value;
  }

  public V remove(Object key) {
    Held<V> held = key == null ? null : entries.remove(new Wanted(key));
    if (held == null) {
      return null;
    }
    // It may still be among the recent ones.
    held.clear();
    return held.value;
  }

  private static final class Held<V> extends WeakReference<Object> {
    private final int hash;
    private final V value;

    Held(Object key, V value, ReferenceQueue<Object> queue) {
      super(key, queue);
      this.value = value;
      hash = System.identityHashCode(key);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return other == this
          || other instanceof Held && get() != null && get() == ((Held<?>) other).get();
    }
  }

  private static final class Wanted {
    private final Object key;

    Wanted(Object key) {
      this.key = key;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(key);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Held && ((Held<?>) other).get() == key;
    }
  }
}
