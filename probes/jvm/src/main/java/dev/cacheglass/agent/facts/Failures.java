package dev.cacheglass.agent.facts;

import dev.cacheglass.agent.josdk.Code;
import dev.cacheglass.agent.redact.SecretValues;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns exceptions into facts, which hold no reference to them. */
public final class Failures {
  private static final int MAX_MESSAGE = 2000;
  private static final int MAX_CAUSES = 8;
  private static final int TOP_FRAMES = 8;
  private static final int MAX_FRAMES = 12;

  private final SecretValues secrets;

  Failures(SecretValues secrets) {
    this.secrets = secrets;
  }

  public Json of(Throwable thrown) {
    if (thrown == null) {
      return null;
    }
    List<Json> causes = new ArrayList<>();
    for (Throwable cause : chain(thrown)) {
      if (cause != thrown) {
        causes.add(one(cause));
      }
    }
    return one(thrown).some("causes", causes);
  }

  /** The exception and its causes, outermost first, with a workflow's errors among them. */
  public static List<Throwable> chain(Throwable thrown) {
    List<Throwable> chain = new ArrayList<>();
    collect(thrown, chain);
    return chain;
  }

  private static void collect(Throwable thrown, List<Throwable> chain) {
    if (thrown == null || chain.size() > MAX_CAUSES || chain.stream().anyMatch(e -> e == thrown)) {
      return;
    }
    chain.add(thrown);
    if (Reflect.is(thrown, "AggregatedOperatorException")) {
      Map<String, Throwable> byNode = Reflect.call(thrown, "getAggregatedExceptions");
      byNode.values().forEach(each -> collect(each, chain));
    }
    collect(thrown.getCause(), chain);
  }

  /** The HTTP status, when the API server refused. */
  public static Integer code(Throwable thrown) {
    Integer code = null;
    if (Reflect.is(thrown, "KubernetesClientException")) {
      code = Reflect.call(thrown, "getCode");
    } else if (Reflect.is(thrown, "WebSocketHandshakeException")) {
      code = Reflect.call(Reflect.call(thrown, "getResponse"), "code");
    }
    return code != null && code > 0 ? code : null;
  }

  public Object message(String text) {
    return text == null ? null : secrets.message(text, MAX_MESSAGE);
  }

  private Json one(Throwable thrown) {
    List<Json> frames = new ArrayList<>();
    for (StackTraceElement frame : thrown.getStackTrace()) {
      // Past the top, only the operator's own frames help to find the line.
      if (frames.size() < TOP_FRAMES
          || frames.size() < MAX_FRAMES && !Code.isLibrary(frame.getClassName())) {
        frames.add(Code.ofFrame(frame));
      }
    }
    return Json.of("type", thrown.getClass().getName())
        .with("message", message(thrown.getMessage()))
        .with("code", code(thrown))
        .some("frames", frames);
  }
}
