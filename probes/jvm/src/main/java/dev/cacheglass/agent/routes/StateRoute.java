package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.josdk.Code;
import dev.cacheglass.agent.josdk.Filters;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Mappers;
import dev.cacheglass.agent.record.WatchRecorder;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import dev.cacheglass.agent.support.Unreadable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Describes the operator: its libraries, controllers and sources. */
final class StateRoute {
  private static final int UNBOUNDED = 1 << 28;

  private final Facts facts;
  private final SourceState sources;
  private final Supplier<Map<String, String>> hookFaults;

  StateRoute(Facts facts, WatchRecorder watches, Supplier<Map<String, String>> hookFaults) {
    this.facts = facts;
    this.sources = new SourceState(facts, watches);
    this.hookFaults = hookFaults;
  }

  Json answer(List<ControllerFacts> controllers) {
    ControllerFacts first = controllers.get(0);
    Map<SourceFacts, Json> makers = new HashMap<>();
    var parts = new Parts();
    parts.json.with("now", System.currentTimeMillis());
    parts.add("framework", () -> first.libraries().framework());
    parts.add("client", () -> first.libraries().client(first.serialization()));
    parts.add("server", first::server);
    parts.add("leadership", () -> leadership(controllers));
    parts.json.with(
        "controllers",
        controllers.stream().map(each -> controller(each, makers)).collect(Collectors.toList()));
    parts.json.with(
        "sources",
        controllers.stream()
            .flatMap(each -> each.sources.stream())
            .distinct()
            .map(each -> sources.describe(each, makers.get(each), parts.json.get("server")))
            .collect(Collectors.toList()));
    hookFaults.get().forEach(parts::unavailable);
    return parts.finish();
  }

  /** A standby runs its informers, and starts its event processors when it is elected. */
  private static String leadership(List<ControllerFacts> controllers) {
    Object service = Reflect.call(configuration(controllers.get(0)), "getConfigurationService");
    if (Reflect.call(service, "getLeaderElectionConfiguration") == null) {
      return null;
    }
    return controllers.stream().anyMatch(ControllerFacts::running) ? "leader" : "standby";
  }

  private static Object configuration(ControllerFacts controller) {
    return Reflect.call(controller.controller(), "getConfiguration");
  }

  private Json controller(ControllerFacts controller, Map<SourceFacts, Json> makers) {
    Object configuration = configuration(controller);
    var parts = new Parts();
    parts.json.with("name", controller.name);
    parts.unavailable("sources", controller.sourcesUnreadable);
    parts.json.flag("forgotRuns", controller.primaries.evicted());
    if (controller.primaries.evicted()) {
      parts.unavailable(
          "the latest runs of some primaries", "The probe dropped them to stay within its memory.");
    }
    parts.add("type", () -> controller.sources.isEmpty() ? null : controller.sources.get(0).type);
    parts.add("running", controller::running, true);
    parts.add("code", () -> Code.of(Reflect.field(controller.controller(), "reconciler")));
    parts.json.with(
        "inputs",
        controller.sources.stream().map(each -> input(each, parts)).collect(Collectors.toList()));
    parts.add("workflows", () -> workflows(controller, makers));
    parts.add("phases", () -> new Processing(controller).countPhases(parts.json), Map.of());
    parts.add("workers", () -> workers(controller));
    parts.add(
        "finalizer",
        () ->
            Reflect.<Boolean>call(controller.controller(), "useFinalizer")
                ? Reflect.call(configuration, "getFinalizerName")
                : null);
    parts.add("maxAttempts", () -> maxAttempts(controller));
    parts.add(
        "maxIntervalMs",
        () -> Reflect.call(Reflect.call(configuration, "maxReconciliationInterval"), "toMillis"));
    return parts.finish();
  }

  /** Null for an executor that is no plain pool, such as one of virtual threads. */
  private Json workers(ControllerFacts controller) {
    Object executor = Layout.executor(controller.controller());
    if (!(executor instanceof ThreadPoolExecutor)) {
      return null;
    }
    var pool = (ThreadPoolExecutor) executor;
    // A pool grows past its core size only when its queue is full.
    boolean grows = pool.getQueue().remainingCapacity() < UNBOUNDED;
    int total = grows ? pool.getMaximumPoolSize() : Math.max(1, pool.getCorePoolSize());
    ControllerFacts firstUser =
        facts.controllers().stream()
            .filter(each -> Layout.executor(each.controller()) == pool)
            .findFirst()
            .orElse(controller);
    return Json.of("total", total < UNBOUNDED ? total : null)
        .with("busy", pool.getActiveCount())
        .with("pool", firstUser.name);
  }

  private static Integer maxAttempts(ControllerFacts controller) {
    Object retry = Reflect.path(controller.controller(), "eventProcessor", "retry");
    Integer attempts =
        Reflect.is(retry, "GenericRetry") ? Reflect.field(retry, "maxAttempts") : null;
    return attempts == null || attempts < 0 ? null : attempts;
  }

  private static Json input(SourceFacts known, Parts controller) {
    Object source = known.source();
    Json input = Json.of("source", known.id).with("role", known.primary ? "primary" : "secondary");
    try {
      if (known.primary) {
        input.with("mapper", Json.of("kind", "self"));
      } else if (known.informer) {
        Object mapper =
            Reflect.call(Reflect.field(source, "configuration"), "getSecondaryToPrimaryMapper");
        input.with("mapper", mapper == null ? null : Mappers.describe(mapper));
        input.with("reverseMapper", Code.of(Reflect.field(source, "primaryToSecondaryMapper")));
      }
      input.some("filters", Filters.describe(source, known.primary));
    } catch (RuntimeException e) {
      controller.unavailable("mapper and filters of " + known.name, Unreadable.reason(e));
    }
    return input;
  }

  private List<Json> workflows(ControllerFacts controller, Map<SourceFacts, Json> makers) {
    Function<Object, SourceFacts> sourceOf =
        dependent -> {
          Object source = Reflect.optionalField(dependent, "eventSource");
          SourceFacts known =
              controller.sources.stream()
                  .filter(each -> source != null && each.source() == source)
                  .findFirst()
                  .orElse(null);
          if (known != null && Reflect.optionalField(dependent, "eventSourceNameToUse") == null) {
            makers.putIfAbsent(known, Code.of(dependent));
          }
          return known;
        };
    List<Json> workflows = new ArrayList<>();
    controller.workflows().forEach(shape -> workflows.add(shape.describe(sourceOf)));
    controller.standaloneDependents().forEach(sourceOf::apply);
    return workflows;
  }
}
