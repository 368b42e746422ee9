package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Unreadable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Builds a description part by part. A part that cannot be read is named, and the rest stands. */
final class Parts {
  final Json json = new Json();
  private final List<Json> unavailable = new ArrayList<>();

  void add(String name, Supplier<Object> read) {
    add(name, read, null);
  }

  /** The fallback is for a field that the protocol requires. */
  void add(String name, Supplier<Object> read, Object fallback) {
    try {
      json.with(name, read.get());
    } catch (RuntimeException | LinkageError e) {
      json.with(name, fallback);
      unavailable(name, Unreadable.reason(e));
    }
  }

  void unavailable(String what, String reason) {
    if (reason != null) {
      unavailable.add(Json.of("what", what).with("reason", reason));
    }
  }

  Json finish() {
    return json.some("unavailable", unavailable);
  }
}
