package com.example.websites;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;
import io.javaoperatorsdk.operator.processing.dependent.workflow.Condition;

@KubernetesDependent(informer = @Informer(labelSelector = Metadata.SELECTOR))
public class ServerDependent extends CRUDKubernetesDependentResource<Deployment, Website> {
  @Override
  protected Deployment desired(Website site, Context<Website> context) {
    return new DeploymentBuilder()
        .withMetadata(Metadata.of(site))
        .withNewSpec()
        .withReplicas(site.getSpec().replicas())
        .withNewSelector()
        .withMatchLabels(Metadata.labels(site))
        .endSelector()
        .withNewTemplate()
        .withNewMetadata()
        .withLabels(Metadata.labels(site))
        .endMetadata()
        .withNewSpec()
        .addNewContainer()
        .withName("nginx")
        .withImage("nginx:1.27")
        .addNewVolumeMount()
        .withName("content")
        .withMountPath("/usr/share/nginx/html")
        .endVolumeMount()
        .endContainer()
        .addNewVolume()
        .withName("content")
        .withNewConfigMap()
        .withName(site.getMetadata().getName())
        .endConfigMap()
        .endVolume()
        .endSpec()
        .endTemplate()
        .endSpec()
        .build();
  }

  public static class Available implements Condition<Deployment, Website> {
    @Override
    public boolean isMet(
        DependentResource<Deployment, Website> dependent, Website site, Context<Website> context) {
      return dependent
          .getSecondaryResource(site, context)
          .map(Deployment::getStatus)
          .map(status -> status.getReadyReplicas())
          .filter(ready -> ready >= site.getSpec().replicas())
          .isPresent();
    }
  }
}
