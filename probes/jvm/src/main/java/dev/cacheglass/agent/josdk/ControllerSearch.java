package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Reflect;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the controllers of an operator that was running before the agent came. JOSDK has no
 * registry, but every live informer has a task in fabric8's static scheduler (to recycle its watch
 * or retry its list), and every scheduled reconcile has one in a timer thread.
 */
public final class ControllerSearch {
  private static final int MAX_VISITS = 500_000;
  private static final Pattern FOLLOWED =
      Pattern.compile(
          "java\\.util\\..*|io\\.fabric8\\.kubernetes\\.client\\.(utils|dsl|informers)\\..*"
              + "|io\\.javaoperatorsdk\\.operator\\.processing\\.event\\..*");

  private final Predicate<Field> opener;
  private final Map<Class<?>, List<Field>> fields = new HashMap<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Object> waiting = new ArrayDeque<>();

  private ControllerSearch(Predicate<Field> opener) {
    this.opener = opener;
  }

  public static List<Object> run(Instrumentation instrumentation)
      throws ReflectiveOperationException, IOException {
    var search = new ControllerSearch(open(instrumentation));
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (type.getName().equals("io.fabric8.kubernetes.client.utils.Utils")) {
        for (Field field : type.getDeclaredFields()) {
          if (Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
            search.visit(field.get(null));
          }
        }
      }
    }
    Thread.getAllStackTraces().keySet().forEach(search::visit);
    return search.walk();
  }

  @SuppressWarnings("unchecked")
  private static Predicate<Field> open(Instrumentation instrumentation)
      throws ReflectiveOperationException, IOException {
    byte[] code;
    try (InputStream in = Opener.class.getResourceAsStream("Opener.class")) {
      code = in.readAllBytes();
    }
    var loader =
        new ClassLoader(null) {
          Class<?> define() {
            return defineClass(null, code, 0, code.length);
          }
        };
    Set<Module> apart = Set.of(loader.getUnnamedModule());
    var opens = Map.of("java.util", apart, "java.util.concurrent", apart);
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    return (Predicate<Field>) loader.define().getConstructor().newInstance();
  }

  private void visit(Object object) {
    if (object != null && seen.size() < MAX_VISITS && seen.add(object)) {
      waiting.add(object);
    }
  }

  private List<Object> walk() throws IllegalAccessException {
    List<Object> controllers = new ArrayList<>();
    for (Object object = waiting.poll(); object != null; object = waiting.poll()) {
      if (Reflect.is(object, "Controller")) {
        controllers.add(object);
      } else if (Reflect.is(object, "Reflector")) {
        visit(Layout.controllerOfSource(Layout.sourceOfReflector(object)));
      } else if (Reflect.is(object, "TimerEventSource")) {
        visit(Layout.controllerOfSource(object));
      } else if (object instanceof Object[]) {
        Arrays.stream((Object[]) object).forEach(this::visit);
      } else {
        for (Field field : fields.computeIfAbsent(object.getClass(), this::followedFields)) {
          visit(field.get(object));
        }
      }
    }
    return controllers;
  }

  private List<Field> followedFields(Class<?> type) {
    if (!FOLLOWED.matcher(type.getName()).matches() || type.getName().endsWith(".CacheImpl")) {
      return List.of();
    }
    return Reflect.fields(type).stream()
        .filter(field -> !field.getType().isPrimitive())
        .filter(field -> !field.getDeclaringClass().getPackageName().startsWith("java.lang"))
        .filter(opener)
        .collect(Collectors.toList());
  }
}
