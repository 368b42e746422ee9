package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Describes a secondary-to-primary mapper without calling it. */
public final class Mappers {
  private static final String BUILT_IN =
      "io.javaoperatorsdk.operator.processing.event.source.informer.Mappers";

  private Mappers() {}

  public static Json describe(Object mapper) {
    String className = Code.className(mapper);
    if (className.equals(BUILT_IN + "$SecondaryToPrimaryFromDefaultAnnotation")) {
      return Json.of("kind", "annotation")
          .with("nameKey", "io.javaoperatorsdk/primary-name")
          .with("namespaceKey", "io.javaoperatorsdk/primary-namespace");
    }
    Json known = className.equals(BUILT_IN) ? builtIn(mapper) : null;
    return known != null ? known : Json.of("kind", "custom").with("code", Code.ofUser(mapper));
  }

  /** The factories return lambdas, which differ in what they capture, in order of first use. */
  private static Json builtIn(Object lambda) {
    var shape = new StringBuilder();
    List<Object> captured = new ArrayList<>();
    for (Field field : Reflect.fields(lambda.getClass())) {
      shape.append(field.getType().getSimpleName().charAt(0));
      captured.add(Reflect.field(lambda, field.getName()));
    }
    switch (shape.toString()) {
      case "b":
        return Json.of("kind", "owner").with("clusterScoped", captured.get(0));
      case "S":
        return Json.of("kind", "owner")
            .with("clusterScoped", false)
            .with("ownerKind", captured.get(0));
      case "SSb":
        // A kind starts with a capital, and an API version never does.
        int kind = Character.isUpperCase(String.valueOf(captured.get(0)).charAt(0)) ? 0 : 1;
        return Json.of("kind", "owner")
            .with("clusterScoped", captured.get(2))
            .with("ownerKind", captured.get(kind))
            .with("ownerApiVersion", captured.get(1 - kind));
      case "bSS":
      case "bSSSC":
        return Json.of("kind", (Boolean) captured.get(0) ? "label" : "annotation")
            .with("nameKey", captured.get(1))
            .with("namespaceKey", captured.get(2));
      default:
        return null;
    }
  }
}
