package dev.cacheglass.agent.http;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.regex.Pattern;

/** Decides who may read. */
final class Guards {
  /** The port is free to differ, since a forwarded port does. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d{1,5})?");

  private static final String SCHEME = "Bearer ";
  private final byte[] token;

  Guards(String token) {
    this.token = token.getBytes(StandardCharsets.UTF_8);
  }

  void check(Request request) {
    String host = request.header("host");
    if (host == null || !LOOPBACK.matcher(host).matches()) {
      throw new Refusal(403, "forbidden", "The Host header must be localhost or 127.0.0.1.");
    }
    if (request.header("origin") != null) {
      throw new Refusal(403, "forbidden", "Requests from web pages are refused.");
    }
    String given = request.header("authorization");
    if (given == null
        || !given.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        || !MessageDigest.isEqual(
            given.substring(SCHEME.length()).getBytes(StandardCharsets.ISO_8859_1), token)) {
      throw new Refusal(401, "unauthorized", "The bearer token is missing or wrong.");
    }
    if (!request.method().equals("GET")) {
      throw new Refusal(405, "method-not-allowed", "The endpoint is read-only: use GET.");
    }
  }
}
