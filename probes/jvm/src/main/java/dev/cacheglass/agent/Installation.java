package dev.cacheglass.agent;

import dev.cacheglass.agent.hook.Bridge;
import dev.cacheglass.agent.hook.Weaver;
import dev.cacheglass.agent.josdk.Hooks;
import dev.cacheglass.agent.support.Threads;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The agent's one presence in a JVM. Until a JOSDK or fabric8 class loads, it only compares names.
 */
final class Installation implements ClassFileTransformer {
  private static Installation current;

  private final Instrumentation instrumentation;
  private final Map<String, String> faults = new ConcurrentHashMap<>();
  private final Probe probe;

  private Installation(Options options, Instrumentation instrumentation, boolean late) {
    this.instrumentation = instrumentation;
    probe = new Probe(options, late, faults);
  }

  /** Called by {@link Agent}. Gives "ok" or "error", then words for the user. */
  static synchronized String run(String text, Instrumentation instrumentation, boolean late)
      throws Exception {
    try {
      var options = new Options(text);
      if (options.stop()) {
        return "ok " + stop();
      }
      boolean fresh = current == null;
      if (fresh) {
        current = new Installation(options, instrumentation, late);
        instrumentation.addTransformer(current, true);
      }
      return late ? "ok " + current.attach(options, fresh) : "ok";
    } catch (IllegalArgumentException | IllegalStateException e) {
      return "error " + e.getMessage();
    }
  }

  private String attach(Options options, boolean fresh) throws Exception {
    try {
      if (fresh) {
        retransform();
      }
      return probe.attach(options, instrumentation);
    } catch (Exception e) {
      // A JVM that is no operator, or cannot serve, is left as it was found.
      if (fresh) {
        stop();
      }
      throw e;
    }
  }

  private static String stop() throws UnmodifiableClassException {
    Installation stopping = current;
    if (stopping == null) {
      return "The probe was not running.";
    }
    current = null;
    stopping.instrumentation.removeTransformer(stopping);
    stopping.probe.close();
    stopping.retransform();
    return "The probe has stopped.";
  }

  private void retransform() throws UnmodifiableClassException {
    List<Class<?>> hooked = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (isHooked(type.getName().replace('.', '/'))) {
        hooked.add(type);
      }
    }
    if (!hooked.isEmpty()) {
      instrumentation.retransformClasses(hooked.toArray(new Class<?>[0]));
    }
  }

  private static boolean isHooked(String name) {
    return name != null
        && (name.startsWith("io/javaoperatorsdk/")
            || name.startsWith("io/fabric8/kubernetes/client/"))
        && Weaver.wants(Hooks.all(), name);
  }

  @Override
  public byte[] transform(
      ClassLoader loader,
      String name,
      Class<?> redefined,
      ProtectionDomain domain,
      byte[] original) {
    if (!isHooked(name)) {
      return null;
    }
    try {
      // Woven code that cannot see the bridge would throw into the operator.
      if (Class.forName(Bridge.class.getName(), false, loader) != Bridge.class) {
        throw new ClassNotFoundException();
      }
      probe.listen();
      return Weaver.weave(Hooks.all(), name, original);
    } catch (ClassNotFoundException e) {
      fault(
          name,
          "Its class loader does not delegate to the system class loader, where the agent is.");
    } catch (RuntimeException e) {
      fault(name, "The class cannot be instrumented: " + e);
    }
    return null;
  }

  private void fault(String className, String reason) {
    if (faults.isEmpty()) {
      Threads.warn(className.replace('/', '.') + " cannot be observed. " + reason);
    }
    faults.put(className.replace('/', '.'), reason);
  }
}
