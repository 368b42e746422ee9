package com.example.websites;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Map;

/** The names and labels of everything that the operator makes. */
final class Metadata {
  static final String SELECTOR = "managed-by=websites";

  private Metadata() {}

  static Map<String, String> labels(Website site) {
    return Map.of("managed-by", "websites", "site", site.getMetadata().getName());
  }

  static ObjectMeta of(Website site) {
    return new ObjectMetaBuilder()
        .withName(site.getMetadata().getName())
        .withNamespace(site.getMetadata().getNamespace())
        .withLabels(labels(site))
        .build();
  }
}
