package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Json;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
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
          "javax.",
          "jdk.",
          "sun.",
          "com.sun.",
          "jakarta.",
          "kotlin.",
          "kotlinx.",
          "scala.",
          "io.fabric8.",
          "dev.cacheglass.agent.",
          "com.fasterxml.",
          "tools.jackson.",
          "org.yaml.",
          "org.snakeyaml.",
          "okhttp3.",
          "okio.",
          "io.vertx.",
          "io.netty.",
          "org.eclipse.jetty.",
          "io.quarkus.",
          "io.quarkiverse.operatorsdk.runtime.",
          "io.smallrye.",
          "org.jboss.",
          "org.springframework.",
          "io.micrometer.",
          "io.opentelemetry.");
  private static final String JOSDK = "io.javaoperatorsdk.operator.";

  /** The first two parts of the package of each reconciler. */
  private static final Set<String> OWN_PACKAGES = ConcurrentHashMap.newKeySet();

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

  /** Generated proxies count too, since they have no source. */
  public static boolean isLibrary(String className) {
    for (String prefix : LIBRARIES) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    return className.startsWith(JOSDK) && !className.startsWith("sample.", JOSDK.length())
        || className.contains("$$")
        || className.endsWith("_ClientProxy")
        || className.endsWith("_Subclass");
  }

  public static void noteOwn(Object reconciler) {
    if (reconciler != null) {
      OWN_PACKAGES.add(className(reconciler).replaceFirst("^((?:[^.]+\\.){0,2}).*", "$1"));
    }
  }

  static boolean isOwn(String className) {
    for (String prefix : OWN_PACKAGES) {
      if (prefix.isEmpty() ? className.indexOf('.') < 0 : className.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /** The innermost frame of this thread that is the operator's own. */
  public static Json caller() {
    return firstFrame(name -> !isLibrary(name));
  }

  /** The line that is constructing an event source. Null when JOSDK does so for a dependent. */
  public static Json maker() {
    Json frame =
        firstFrame(
            name ->
                !name.startsWith("dev.cacheglass.agent.")
                    && !name.startsWith(JOSDK + "processing.event.source."));
    return frame == null || isLibrary((String) frame.get("className")) ? null : frame;
  }

  private static Json firstFrame(Predicate<String> className) {
    return StackWalker.getInstance()
        .walk(frames -> frames.filter(frame -> className.test(frame.getClassName())).findFirst())
        .map(frame -> ofFrame(frame.toStackTraceElement()))
        .orElse(null);
  }
}
