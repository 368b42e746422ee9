package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Reflect;
import dev.cacheglass.agent.support.Snapshots;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** One layer of a source's cache, read in place. No read fetches, evicts or runs user logic. */
public interface Store {
  int size();

  /** Null when it is absent. */
  Object get(String key);

  void forEach(BiConsumer<String, Object> each);

  /** Only those of these keys, or all for null. */
  default void forEach(Set<String> keys, BiConsumer<String, Object> each) {
    if (keys == null) {
      forEach(each);
      return;
    }
    for (String key : keys) {
      Object object = get(key);
      if (object != null) {
        each.accept(key, object);
      }
    }
  }

  default boolean has(String key) {
    return get(key) != null;
  }

  /** False for a store of the user's own, which throws when it is read. */
  default boolean readable() {
    return true;
  }

  default boolean mayHold(String key) {
    return !readable() || has(key);
  }

  /** Whether it may hold only a part of an object. */
  default boolean bounded() {
    return false;
  }

  /** Whether it holds only the name and version of this object. */
  default boolean isStub(String key, Object object) {
    return false;
  }

  /** Gives null for a source that has no cache. */
  static Store of(Object source) {
    if (Reflect.is(source, "ManagedInformerEventSource")) {
      return new InformerStore(source);
    }
    return Reflect.is(source, "ExternalResourceCachingEventSource") ? external(source) : null;
  }

  static Store temporary(Object source) {
    Map<Object, Object> byId =
        Reflect.is(source, "ManagedInformerEventSource") ? Layout.temporaryCache(source) : Map.of();
    return new Store() {
      @Override
      public int size() {
        return byId.size();
      }

      @Override
      public Object get(String key) {
        Object id = byId.isEmpty() ? null : Resources.id(source, key);
        return id != null && Resources.keyOfId(id).equals(key) ? byId.get(id) : null;
      }

      @Override
      public void forEach(BiConsumer<String, Object> each) {
        byId.forEach((id, object) -> each.accept(Resources.keyOfId(id), object));
      }
    };
  }

  /** Its values are {@link External}. An id is unique only in its primary. */
  private static Store external(Object source) {
    Map<Object, Map<Object, Object>> cache = Reflect.field(source, "cache");
    Map<String, Object> objects = new HashMap<>();
    cache.forEach(
        (id, resources) -> {
          String primary = Resources.keyOfId(id);
          for (var each : Snapshots.copy(resources.entrySet(), source)) {
            String name = String.valueOf(each.getKey()).replace("/", "%2F");
            objects.put(primary + ":" + name, new External(primary, each.getValue()));
          }
        });
    return over(objects);
  }

  private static Store over(Map<String, Object> objects) {
    return new Store() {
      @Override
      public int size() {
        return objects.size();
      }

      @Override
      public Object get(String key) {
        return objects.get(key);
      }

      @Override
      public void forEach(BiConsumer<String, Object> each) {
        objects.forEach(each);
      }
    };
  }
}
