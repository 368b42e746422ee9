package com.example.websites;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;

@KubernetesDependent(informer = @Informer(labelSelector = Metadata.SELECTOR))
public class ServiceDependent extends CRUDKubernetesDependentResource<Service, Website> {
  @Override
  protected Service desired(Website site, Context<Website> context) {
    return new ServiceBuilder()
        .withMetadata(Metadata.of(site))
        .withNewSpec()
        .withClusterIP("None")
        .withSelector(Metadata.labels(site))
        .addNewPort()
        .withPort(80)
        .withProtocol("TCP")
        .endPort()
        .endSpec()
        .build();
  }
}
