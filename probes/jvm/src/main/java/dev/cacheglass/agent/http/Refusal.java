package dev.cacheglass.agent.http;

import dev.cacheglass.agent.support.Json;

/** A request that is answered with an error. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final int status;
  private final String code;

  public Refusal(int status, String code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
  }

  public static Refusal badRequest(String message) {
    return new Refusal(400, "bad-request", message);
  }

  public static Refusal notFound(String message) {
    return new Refusal(404, "not-found", message);
  }

  int status() {
    return status;
  }

  Json body() {
    return Json.of("error", Json.of("code", code).with("message", getMessage()));
  }
}
