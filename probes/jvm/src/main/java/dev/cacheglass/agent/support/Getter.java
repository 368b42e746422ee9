package dev.cacheglass.agent.support;

import java.lang.ref.WeakReference;
import java.lang.reflect.Method;

/** {@link Reflect#call} for a getter that is called for every object of a cache or every event. */
public final class Getter<T> {
  private static final Object[] NONE = {};

  private final String name;

  /** Weak, so that no class loader is kept. A race costs only another look-up. */
  private WeakReference<Method> last = new WeakReference<>(null);

  public Getter(String name) {
    this.name = name;
  }

  public T of(Object target) {
    if (target == null) {
      return null;
    }
    Method method = last.get();
    if (method == null || !method.getDeclaringClass().isInstance(target)) {
      method = Reflect.method(target, name, 0);
      last = new WeakReference<>(method);
    }
    return Reflect.invoke(method, target, NONE);
  }
}
