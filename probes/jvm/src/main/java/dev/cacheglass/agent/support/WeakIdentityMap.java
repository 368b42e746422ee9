package dev.cacheglass.agent.support;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Notes on the operator's objects that neither keep them alive nor call their equals. */
public final class WeakIdentityMap<V> {
  private final Map<Object, V> values = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  public V get(Object key) {
    return key == null ? null : values.get(new Wanted(key));
  }

  /** Gives the value that the map holds afterwards. */
  public V putIfAbsent(Object key, V value) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      values.remove(gone);
    }
    V earlier = values.putIfAbsent(new Held(key, collected), value);
    return earlier == null ? value : earlier;
  }

  public V remove(Object key) {
    return key == null ? null : values.remove(new Wanted(key));
  }

  private static final class Held extends WeakReference<Object> {
    private final int hash;

    Held(Object key, ReferenceQueue<Object> queue) {
      super(key, queue);
      hash = System.identityHashCode(key);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return other == this
          || other instanceof Held && get() != null && get() == ((Held) other).get();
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
      return other instanceof Held && ((Held) other).get() == key;
    }
  }
}
