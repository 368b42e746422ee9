package dev.cacheglass.agent;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;

/**
 * The JVM's way in. JAVA_TOOL_OPTIONS hands the agent to every JVM, and one that cannot load it
 * aborts. So this class alone is Java 8 bytecode, and it throws nothing.
 */
public final class Agent {
  /** The system property in which a late attach finds its outcome: "ok ..." or "error ...". */
  private static final String OUTCOME = "cacheglass.outcome";

  private Agent() {}

  public static void premain(String options, Instrumentation instrumentation) {
    String problem = isTooOld() ? null : run(options, instrumentation, false);
    if (problem != null && problem.startsWith("error ")) {
      System.err.println(
          "[cacheglass] " + problem.substring("error ".length()) + " The probe is off.");
    }
  }

  public static void agentmain(String options, Instrumentation instrumentation) {
    String tooOld = "error The probe needs Java 11 or later, and this JVM is older.";
    System.setProperty(OUTCOME, isTooOld() ? tooOld : run(options, instrumentation, true));
  }

  private static boolean isTooOld() {
    return System.getProperty("java.specification.version").matches("1\\..*|9|10");
  }

  private static String run(String options, Instrumentation instrumentation, boolean late) {
    try {
      return (String)
          Class.forName("dev.cacheglass.agent.Installation")
              .getDeclaredMethod("run", String.class, Instrumentation.class, boolean.class)
              .invoke(null, options, instrumentation, late);
    } catch (InvocationTargetException e) {
      return "error The agent failed: " + e.getCause() + ".";
    } catch (ReflectiveOperationException | LinkageError e) {
      return "error The agent failed: " + e + ".";
    }
  }
}
