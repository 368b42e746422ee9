package dev.cacheglass.agent.record;

import dev.cacheglass.agent.josdk.ApiPath;
import dev.cacheglass.agent.josdk.Code;
import dev.cacheglass.agent.support.Json;

/** One read of a run that bypassed the cache. */
final class Read implements Json.Weighed {
  private final String verb;
  private final String path;
  private final Integer code;
  private final String node;
  private final Json caller = Code.caller();
  private final long at = System.currentTimeMillis();

  Read(ApiRequest request, String node) {
    verb = request.verb;
    path = request.uri.getPath();
    code = request.code;
    this.node = node;
  }

  @Override
  public Json get() {
    ApiPath parts = ApiPath.of(path);
    return parts
        .describe(verb, null)
        .with("namespace", parts.namespace)
        .with("code", code)
        .with("node", node)
        .with("caller", caller)
        .with("at", at);
  }

  @Override
  public int weight() {
    return 64 + Json.weight(path) + Json.weight(caller);
  }
}
