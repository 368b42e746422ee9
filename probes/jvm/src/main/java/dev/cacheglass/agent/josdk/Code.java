package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Json;
import java.util.List;
import java.util.regex.Pattern;

/** Names places in the operator's code. */
public final class Code {
  /** What the JVM, Quarkus and Spring append to the name of a class that they derive. */
  private static final Pattern DERIVED = Pattern.compile("(\\$\\$|_ClientProxy|_Subclass).*");

  private static final ClassValue<String> NAMES =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          return DERIVED.matcher(type.getName()).replaceFirst("");
        }
      };

  private static final List<String> LIBRARIES =
      List.of(
          "java.",
          "jdk.",
          "sun.",
          "io.fabric8.",
          "io.javaoperatorsdk.operator.api.",
          "io.javaoperatorsdk.operator.processing.",
          "dev.cacheglass.agent.");

  private Code() {}

  public static String className(Object object) {
    return NAMES.get(object.getClass());
  }

  public static Json of(Object object) {
    return object == null ? null : Json.of("className", className(object));
  }

  /** Null for the framework's own classes. */
  public static Json ofUser(Object object) {
    return object == null || isLibrary(className(object)) ? null : of(object);
  }

  public static Json ofFrame(StackTraceElement frame) {
    return Json.of("className", frame.getClassName())
        .with("function", frame.getMethodName())
        .with("file", frame.getFileName())
        .with("line", frame.getLineNumber() > 0 ? frame.getLineNumber() : null);
  }

  public static boolean isLibrary(String className) {
    for (String prefix : LIBRARIES) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /** The innermost frame of this thread that is the operator's own. */
  public static Json caller() {
    return StackWalker.getInstance()
        .walk(frames -> frames.filter(frame -> !isLibrary(frame.getClassName())).findFirst())
        .map(frame -> ofFrame(frame.toStackTraceElement()))
        .orElse(null);
  }
}
