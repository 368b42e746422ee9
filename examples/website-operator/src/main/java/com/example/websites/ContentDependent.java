package com.example.websites;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;

@KubernetesDependent(informer = @Informer(labelSelector = Metadata.SELECTOR))
public class ContentDependent extends CRUDKubernetesDependentResource<ConfigMap, Website> {
  @Override
  protected ConfigMap desired(Website site, Context<Website> context) {
    var from = site.getSpec().importFrom();
    var html = from == null ? site.getSpec().html() : Importer.fetch(from);
    return new ConfigMapBuilder()
        .withMetadata(Metadata.of(site))
        .addToData("index.html", html)
        .build();
  }
}
