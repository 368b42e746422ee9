package dev.cacheglass.agent.support;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads objects whose classes the agent cannot link against. A null target reads as null. What is
 * cached hangs off each class, so that no class loader is kept alive.
 */
@SuppressWarnings("unchecked")
public final class Reflect {
  private static final ClassValue<Members> MEMBERS =
      new ClassValue<>() {
        @Override
        protected Members computeValue(Class<?> type) {
          return new Members(type);
        }
      };

  private Reflect() {}

  /** The value of a field that must exist. */
  public static <T> T field(Object target, String name) {
    if (target == null) {
      return null;
    }
    Field field = MEMBERS.get(target.getClass()).field(name);
    if (field == null) {
      throw new Unreadable(target.getClass().getName() + " has no field " + name);
    }
    try {
      return (T) field.get(target);
    } catch (IllegalAccessException e) {
      throw new Unreadable("The field " + name + " is closed to the probe", e);
    }
  }

  public static <T> T path(Object target, String... names) {
    Object value = target;
    for (String name : names) {
      value = field(value, name);
    }
    return (T) value;
  }

  public static boolean hasField(Object target, String name) {
    return target != null && MEMBERS.get(target.getClass()).field(name) != null;
  }

  public static <T> T optionalField(Object target, String name) {
    return hasField(target, name) ? field(target, name) : null;
  }

  public static boolean hasMethod(Object target, String name) {
    return target != null && MEMBERS.get(target.getClass()).method(name, 0) != null;
  }

  /** Calls a method that has no side effects. An Optional result is unwrapped. */
  public static <T> T call(Object target, String name, Object... arguments) {
    if (target == null) {
      return null;
    }
    return invoke(method(target, name, arguments.length), target, arguments);
  }

  static Method method(Object target, String name, int arity) {
    Method method = MEMBERS.get(target.getClass()).method(name, arity);
    if (method == null) {
      throw new Unreadable(target.getClass().getName() + " has no method " + name);
    }
    return method;
  }

  static <T> T invoke(Method method, Object target, Object[] arguments) {
    try {
      return (T) unwrap(method.invoke(target, arguments));
    } catch (IllegalAccessException | InvocationTargetException e) {
      throw new Unreadable(
          target.getClass().getName() + "." + method.getName() + " failed", e.getCause());
    }
  }

  public static <T> T optionalCall(Object target, String name) {
    return hasMethod(target, name) ? call(target, name) : null;
  }

  public static Object unwrap(Object value) {
    return value instanceof Optional ? ((Optional<?>) value).orElse(null) : value;
  }

  /** Whether the object has a JOSDK or fabric8 supertype of this simple name. */
  public static boolean is(Object target, String simpleName) {
    return target != null && supertype(target.getClass(), simpleName) != null;
  }

  public static Class<?> supertype(Class<?> type, String simpleName) {
    return MEMBERS.get(type).supertypes.get(simpleName);
  }

  /** The instance fields of a class and its superclasses. */
  public static List<Field> fields(Class<?> type) {
    return MEMBERS.get(type).allFields();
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
    return fields;
  }

  private static final class Members {
    private final Class<?> type;
    private final Map<String, Class<?>> supertypes = new HashMap<>();
    private final Map<String, Optional<Field>> fields = new ConcurrentHashMap<>();
    private final Map<String, Optional<Method>> methods = new ConcurrentHashMap<>();

    private volatile List<Field> allFields;

    Members(Class<?> type) {
      this.type = type;
      addSupertypes(type);
    }

    private void addSupertypes(Class<?> each) {
      if (each == null) {
        return;
      }
      String name = each.getName();
      if (name.startsWith("io.javaoperatorsdk.operator.") || name.startsWith("io.fabric8.")) {
        supertypes.put(name.substring(name.lastIndexOf('.') + 1), each);
      }
      addSupertypes(each.getSuperclass());
      for (Class<?> implemented : each.getInterfaces()) {
        addSupertypes(implemented);
      }
    }

    List<Field> allFields() {
      if (allFields == null) {
        allFields = List.copyOf(findFields(type));
      }
      return allFields;
    }

    Field field(String name) {
      Optional<Field> known = fields.get(name);
      return (known != null ? known : fields.computeIfAbsent(name, this::findField)).orElse(null);
    }

    /** The topmost one, since a user's subclass may reuse the name of a private field. */
    private Optional<Field> findField(String name) {
      return allFields().stream()
          .filter(field -> field.getName().equals(name))
          .reduce((lower, upper) -> upper)
          .filter(Field::trySetAccessible);
    }

    Method method(String name, int arity) {
      String key = arity == 0 ? name : name + "/" + arity;
      Optional<Method> known = methods.get(key);
      if (known == null) {
        known =
            Arrays.stream(type.getMethods())
                .filter(method -> !Modifier.isStatic(method.getModifiers()))
                .filter(method -> method.getName().equals(name))
                .filter(method -> method.getParameterCount() == arity && method.trySetAccessible())
                .findFirst();
        methods.put(key, known);
      }
      return known.orElse(null);
    }
  }
}
