package dev.cacheglass.agent.facts;

import dev.cacheglass.agent.josdk.ApiPath;
import dev.cacheglass.agent.josdk.InformerStore;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Libraries;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.josdk.Store;
import dev.cacheglass.agent.support.Reflect;
import dev.cacheglass.agent.support.WeakIdentityMap;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What the probe remembers of one controller. */
public final class ControllerFacts {
  private static final int MAX_WORKFLOWS = 32;

  public final String name;
  public final News.Topic topic;
  public final Primaries primaries;

  /** The primary's source comes first. */
  public volatile List<SourceFacts> sources = List.of();

  public volatile String sourcesUnreadable;

  /** From when its runs are seen. */
  public volatile long recordedSince = System.currentTimeMillis();

  public volatile boolean started;
  public volatile boolean failedToStart;

  final News news;

  private final WeakReference<Object> controller;
  private final WeakIdentityMap<WorkflowShape> shapes = new WeakIdentityMap<>();
  private final Map<String, WorkflowShape> workflows = new LinkedHashMap<>();
  private final Runnable onNewWorkflow;
  private volatile Libraries libraries;

  ControllerFacts(
      String name, Object controller, Primaries primaries, News news, Runnable onNewWorkflow) {
    this.news = news;
    topic = news.new Topic();
    this.primaries = primaries;
    this.onNewWorkflow = onNewWorkflow;
    this.name = name;
    this.controller = new WeakReference<>(controller);
  }

  static String nameOf(Object controller) {
    return Reflect.call(Reflect.call(controller, "getConfiguration"), "getName");
  }

  /** Its name without the number that tells look-alikes apart. */
  public String configuredName() {
    return nameOf(controller());
  }

  /** Null once it has been collected. */
  public Object controller() {
    return controller.get();
  }

  public Object client() {
    return Reflect.field(controller(), "kubernetesClient");
  }

  public String server() {
    return Layout.server(Reflect.call(client(), "getConfiguration"));
  }

  public Object serialization() {
    return Reflect.call(client(), "getKubernetesSerialization");
  }

  public Libraries libraries() {
    if (libraries == null) {
      libraries = new Libraries(controller());
    }
    return libraries;
  }

  public Store primaryStore() {
    return Store.of(Layout.primarySource(controller()));
  }

  /** The newest version that its caches have of the object at this path, or null. */
  public Object cached(ApiPath path) {
    Object newest = null;
    for (SourceFacts each : path.name == null ? List.<SourceFacts>of() : sources) {
      if (each.holds(path) && path.version.equals(each.version)) {
        String key = Resources.key(path.namespace, path.name);
        Map<Object, Object> temporary = Layout.temporaryCache(each.source());
        newest = newer(newest, InformerStore.whole(each.source(), key));
        if (!temporary.isEmpty()) {
          newest =
              newer(newest, temporary.get(Resources.id(controller(), path.namespace, path.name)));
        }
      }
    }
    return newest;
  }

  private static Object newer(Object one, Object other) {
    if (one == null || other == null || one == other) {
      return one == null ? other : one;
    }
    return versionOf(one) < versionOf(other) ? other : one;
  }

  private static long versionOf(Object object) {
    return LastWrites.number(Resources.version(Resources.metadata(object)));
  }

  public boolean running() {
    return Boolean.TRUE.equals(Reflect.path(controller(), "eventProcessor", "running"));
  }

  /** To be called before its primaries are read. */
  public void await() {
    topic.await();
    sources.stream().filter(source -> source.primary).forEach(source -> source.topic.await());
  }

  public void changed() {

    topic.changed();
  }

  /** The managed workflow, those in the reconciler's fields, and any other that was seen to run. */
  public List<WorkflowShape> workflows() {
    heldWorkflows().values().forEach(this::shape);
    synchronized (this) {
      return new ArrayList<>(workflows.values());
    }
  }

  public Collection<Object> standaloneDependents() {
    return reconcilerFields("DependentResource").values();
  }

  private Map<String, Object> reconcilerFields(String type) {
    Map<String, Object> values = new LinkedHashMap<>();
    Object reconciler = Reflect.field(controller(), "reconciler");
    for (Field field :
        reconciler == null ? List.<Field>of() : Reflect.fields(reconciler.getClass())) {
      if (Reflect.supertype(field.getType(), type) != null) {
        values.put(field.getName(), Reflect.field(reconciler, field.getName()));
      }
    }
    return values;
  }

  private Map<String, Object> heldWorkflows() {
    Map<String, Object> held = new LinkedHashMap<>();
    held.put("managed", Reflect.field(controller(), "managedWorkflow"));
    reconcilerFields("Workflow").forEach(held::putIfAbsent);
    held.values().removeIf(workflow -> Layout.workflowNodes(workflow).isEmpty());
    return held;
  }

  /**
   * Null without nodes, or past the limit. Workflows with the same nodes count as one: some are
   * built on each run.
   */
  public WorkflowShape shape(Object workflow) {
    WorkflowShape known = shapes.get(workflow);
    return known != null || Layout.workflowNodes(workflow).isEmpty() ? known : addShape(workflow);
  }

  private WorkflowShape addShape(Object workflow) {
    var shape = new WorkflowShape(workflow);
    Optional<String> heldAs =
        heldWorkflows().entrySet().stream()
            .filter(held -> held.getValue() == workflow)
            .map(Map.Entry::getKey)
            .findFirst();
    synchronized (this) {
      Predicate<String> taken =
          id -> workflows.containsKey(id) && !workflows.get(id).hasSameNodes(shape);
      shape.id = heldAs.orElseGet(() -> Names.unique("standalone", taken));
      if (workflows.size() >= MAX_WORKFLOWS && !workflows.containsKey(shape.id)) {
        return null;
      }
      if (workflows.put(shape.id, shape) == null) {
        onNewWorkflow.run();
      }
    }
    return shapes.putIfAbsent(workflow, shape);
  }
}
