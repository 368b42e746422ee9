package com.example.websites;

import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.networking.v1.IngressBuilder;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;
import io.javaoperatorsdk.operator.processing.dependent.workflow.Condition;

@KubernetesDependent(informer = @Informer(labelSelector = Metadata.SELECTOR))
public class IngressDependent extends CRUDKubernetesDependentResource<Ingress, Website> {
  @Override
  protected Ingress desired(Website site, Context<Website> context) {
    return new IngressBuilder()
        .withMetadata(Metadata.of(site))
        .withNewSpec()
        .addNewRule()
        .withHost(site.getSpec().host())
        .endRule()
        .withNewDefaultBackend()
        .withNewService()
        .withName(site.getMetadata().getName())
        .withNewPort()
        .withNumber(80)
        .endPort()
        .endService()
        .endDefaultBackend()
        .endSpec()
        .build();
  }

  public static class HasHost implements Condition<Ingress, Website> {
    @Override
    public boolean isMet(
        DependentResource<Ingress, Website> dependent, Website site, Context<Website> context) {
      return site.getSpec().host() != null;
    }
  }
}
