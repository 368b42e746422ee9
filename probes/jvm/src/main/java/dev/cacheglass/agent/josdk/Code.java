package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Json;
import java.util.regex.Pattern;

/** Names places in the operator's code. */
public final class Code {
  /** What the JVM, Quarkus and Spring append to the name of a class that they derive. */
  private static final Pattern DERIVED = Pattern.compile("(\\$\\$|_ClientProxy|_Subclass).*");

  private static final Pattern LIBRARY =
      Pattern.compile(
          "(java|jdk|sun|io\\.fabric8|dev\\.cacheglass\\.agent"
              + "|io\\.javaoperatorsdk\\.operator\\.(api|processing))\\..*");

  private Code() {}

  public static String className(Object object) {
    return DERIVED.matcher(object.getClass().getName()).replaceFirst("");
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
    return LIBRARY.matcher(className).matches();
  }

  /** The innermost frame of this thread that is the operator's own. */
  public static Json caller() {
    return StackWalker.getInstance()
        .walk(frames -> frames.filter(frame -> !isLibrary(frame.getClassName())).findFirst())
        .map(frame -> ofFrame(frame.toStackTraceElement()))
        .orElse(null);
  }
}
