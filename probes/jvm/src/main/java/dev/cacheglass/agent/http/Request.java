package dev.cacheglass.agent.http;

import dev.cacheglass.agent.memory.Budget;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The head of an HTTP request. No route takes a body. */
public final class Request {
  private static final int MAX_LINE = 8192;
  private static final int MAX_HEADER_BYTES = 16384;
  private static final Pattern COUNT = Pattern.compile("\\d{1,18}");
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 5000;

  private final String method;
  private final String target;
  private final boolean http11;
  private final Map<String, String> headers = new HashMap<>();
  private final List<Budget.Lease> leases = new ArrayList<>(0);
  private Map<String, String> parameters;

  Request(Lines in) throws IOException {
    String first = in.next(MAX_LINE);
    if (first == null) {
      throw new Refusal(414, "too-long", "The request line is over " + MAX_LINE + " bytes.");
    }
    String[] parts = first.split(" ");
    if (parts.length != 3 || !parts[2].startsWith("HTTP/1.")) {
      throw Refusal.badRequest("This is not an HTTP/1 request.");
    }
    method = parts[0];
    target = parts[1];
    http11 = parts[2].equals("HTTP/1.1");
    int room = MAX_HEADER_BYTES;
    for (String line = in.next(room); !"".equals(line); line = in.next(room)) {
      if (line == null) {
        throw new Refusal(431, "too-long", "The headers are over " + MAX_HEADER_BYTES + " bytes.");
      }
      int colon = line.indexOf(':');
      if (colon < 1) {
        throw Refusal.badRequest("A header has no name.");
      }
      String name = line.substring(0, colon).toLowerCase(Locale.ROOT);
      headers.merge(name, line.substring(colon + 1).trim(), (one, other) -> one + ", " + other);
      room -= line.length() + 2;
    }
  }

  String method() {
    return method;
  }

  String header(String name) {
    return headers.get(name);
  }

  /** Keeps the room until the answer has been written. */
  public void hold(Budget.Lease lease) {
    leases.add(lease);
  }

  void release() {
    leases.forEach(Budget.Lease::close);
  }

  boolean takesChunks() {
    return http11;
  }

  boolean keepsAlive() {
    return http11
        && !"close".equalsIgnoreCase(header("connection"))
        && header("transfer-encoding") == null
        && headers.getOrDefault("content-length", "0").equals("0");
  }

  public String path() {
    return target.split("\\?", 2)[0];
  }

  public String text(String name) {
    if (parameters == null) {
      parameters = new HashMap<>();
      int mark = target.indexOf('?');
      for (String pair : mark < 0 ? new String[0] : target.substring(mark + 1).split("&")) {
        String[] sides = pair.split("=", 2);
        parameters.put(decode(sides[0]), sides.length == 2 ? decode(sides[1]) : "");
      }
    }
    return parameters.get(name);
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      throw Refusal.badRequest("The query has a malformed % escape.");
    }
  }

  public String required(String name) {
    String value = text(name);
    if (value == null) {
      throw Refusal.badRequest("The parameter " + name + " is required.");
    }
    return value;
  }

  /** Those that the parameter {@code keys} lists, or null when it is not given. */
  public Set<String> keys() {
    String keys = text("keys");
    return keys == null ? null : new HashSet<>(Arrays.asList(keys.split("\n")));
  }

  /** One of the choices, or null when it is not given. */
  public String choice(String name, String... choices) {
    String value = text(name);
    if (value != null && !List.of(choices).contains(value)) {
      throw Refusal.badRequest(name + " must be one of " + String.join(", ", choices) + ".");
    }
    return value;
  }

  public boolean flag(String name) {
    return "true".equals(choice(name, "true", "false"));
  }

  public long count(String name, long fallback) {
    String value = text(name);
    if (value != null && !COUNT.matcher(value).matches()) {
      throw Refusal.badRequest(name + " must be a whole number, 0 or more.");
    }
    return value == null ? fallback : Long.parseLong(value);
  }

  public int limit(String name) {
    long limit = count(name, DEFAULT_LIMIT);
    if (limit > MAX_LIMIT) {
      throw Refusal.badRequest(name + " must be at most " + MAX_LIMIT + ".");
    }
    return (int) limit;
  }

  /** The test that the parameter {@code contains} asks for. */
  public Predicate<String> contains() {
    String part = text("contains");
    if (part == null || part.isEmpty()) {
      return key -> true;
    }
    String lower = part.toLowerCase(Locale.ROOT);
    return key -> key.toLowerCase(Locale.ROOT).contains(lower);
  }
}
