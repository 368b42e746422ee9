package dev.cacheglass.agent.support;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds a class's fields, methods and supertypes by name, or null. What is found hangs off the
 * class, so that no class loader is kept alive.
 */
final class Members {
  /** What a name is sought as. For a method, that is its number of parameters. */
  private static final int FIELD = -1;

  private static final int SUPERTYPE = -2;

  private static final ClassValue<Map<String, Answer>> ANSWERS =
      new ClassValue<>() {
        @Override
        protected Map<String, Answer> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return findFields(type);
        }
      };

  /**
   * Hooks run between waits for the network, on cold processor caches, where each pointer that is
   * followed is dear. This table has few. A race or a collision costs only the longer way.
   */
  private static final WeakReference<?>[] RECENT = new WeakReference<?>[1 << 12];

  private Members() {}

  static Field field(Class<?> type, String name) {
    return (Field) find(type, name, FIELD);
  }

  static Method method(Class<?> type, String name, int arity) {
    return (Method) find(type, name, arity);
  }

  static Class<?> supertype(Class<?> type, String simpleName) {
    return (Class<?>) find(type, simpleName, SUPERTYPE);
  }

  static List<Field> fields(Class<?> type) {
    return FIELDS.get(type);
  }

  private static Object find(Class<?> type, String name, int sought) {
    int slot = System.identityHashCode(type) + name.hashCode() + sought & RECENT.length - 1;
    Answer answer = recent(slot, type, name, sought);
    if (answer == null) {
      answer = recent(slot ^ 1, type, name, sought);
    }
    if (answer == null) {
      answer =
          ANSWERS.get(type).computeIfAbsent(sought + name, key -> new Answer(type, name, sought));
      RECENT[slot ^ 1] = RECENT[slot] != null ? RECENT[slot] : RECENT[slot ^ 1];
      RECENT[slot] = answer.weak;
    }
    return answer.found;
  }

  private static Answer recent(int slot, Class<?> type, String name, int sought) {
    WeakReference<?> held = RECENT[slot];
    Answer answer = held == null ? null : (Answer) held.get();
    return answer != null
            && answer.type == type
            && answer.sought == sought
            && answer.name.equals(name)
        ? answer
        : null;
  }

  private static List<Field> findFields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      for (Field field : each.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          fields.add(field);
        }
      }
    }
    return List.copyOf(fields);
  }

  /** The topmost one, since a user's subclass may reuse the name of a private field. */
  private static Field findField(Class<?> type, String name) {
    return fields(type).stream()
        .filter(field -> field.getName().equals(name))
        .reduce((lower, upper) -> upper)
        .filter(Field::trySetAccessible)
        .orElse(null);
  }

  private static Method findMethod(Class<?> type, String name, int arity) {
    return Arrays.stream(type.getMethods())
        .filter(method -> !Modifier.isStatic(method.getModifiers()))
        .filter(method -> method.getName().equals(name))
        .filter(method -> method.getParameterCount() == arity && method.trySetAccessible())
        .findFirst()
        .orElse(null);
  }

  private static Class<?> findSupertype(Class<?> type, String simpleName) {
    if (type == null) {
      return null;
    }
    String name = type.getName();
    if (name.endsWith("." + simpleName)
        && (name.startsWith("io.javaoperatorsdk.operator.") || name.startsWith("io.fabric8."))) {
      return type;
    }
    Class<?> found = findSupertype(type.getSuperclass(), simpleName);
    for (Class<?> implemented : type.getInterfaces()) {
      found = found != null ? found : findSupertype(implemented, simpleName);
    }
    return found;
  }

  private static final class Answer {
    final Class<?> type;
    final String name;
    final int sought;
    final Object found;
    final WeakReference<Answer> weak = new WeakReference<>(this);

    Answer(Class<?> type, String name, int sought) {
      this.type = type;
      this.name = name;
      this.sought = sought;
      if (sought == FIELD) {
        found = findField(type, name);
      } else if (sought == SUPERTYPE) {
        found = findSupertype(type, name);
      } else {
        found = findMethod(type, name, sought);
      }
    }
  }
}
