package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** The versions of the libraries that one controller runs on. */
public final class Libraries {
  private static final List<String> CLIENT_MODULES =
      List.of(
          "kubernetes-client",
          "kubernetes-client-api",
          "kubernetes-model-core",
          "kubernetes-model-common",
          "kubernetes-model-apps",
          "kubernetes-model-rbac",
          "kubernetes-model-apiextensions",
          "kubernetes-httpclient-jdk",
          "kubernetes-httpclient-jetty",
          "kubernetes-httpclient-okhttp",
          "kubernetes-httpclient-vertx",
          "openshift-client");

  private final String framework;
  private final Map<String, String> modules = new TreeMap<>();

  public Libraries(Object controller) {
    ClassLoader loader = controller.getClass().getClassLoader();
    String packaged = packagedVersion(loader, "io.javaoperatorsdk", "operator-framework-core");
    framework = packaged != null ? packaged : compiledVersion(loader);
    for (String module : CLIENT_MODULES) {
      modules.compute(module, (name, absent) -> packagedVersion(loader, "io.fabric8", name));
    }
  }

  private static String packagedVersion(ClassLoader loader, String group, String artifact) {
    String name = "META-INF/maven/" + group + "/" + artifact + "/pom.properties";
    try (InputStream in = loader.getResourceAsStream(name)) {
      var properties = new Properties();
      if (in != null) {
        properties.load(in);
      }
      return properties.getProperty("version");
    } catch (IOException e) {
      return null;
    }
  }

  /** For a fat jar that left out Maven's files. */
  private static String compiledVersion(ClassLoader loader) {
    try {
      Field version =
          loader
              .loadClass("io.javaoperatorsdk.operator.api.config.Versions")
              .getDeclaredField("JOSDK");
      version.setAccessible(true);
      return (String) version.get(null);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  public Json framework() {
    return Json.of("name", "josdk").with("version", framework);
  }

  public Json client(Object serialization) {
    return Json.of("name", "fabric8")
        .with("version", modules.get("kubernetes-client"))
        .with("statusType", statusType(serialization))
        .with("modules", modules.isEmpty() ? null : modules);
  }

  /** Reads the field, since the getter would build fabric8's registry from the wrong thread. */
  private static String statusType(Object serialization) {
    Object deserializer = Reflect.optionalField(serialization, "kubernetesDeserializer");
    if (deserializer == null) {
      return null;
    }
    Class<?> type = Reflect.call(deserializer, "getRegisteredKind", "v1", "Status");
    return type == null
        ? "io.fabric8.kubernetes.api.model.GenericKubernetesResource"
        : type.getName();
  }
}
