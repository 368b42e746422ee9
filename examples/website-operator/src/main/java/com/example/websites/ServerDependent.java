package com.example.websites;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;
import io.javaoperatorsdk.operator.processing.dependent.workflow.DetailedCondition;
import java.util.Map;

@KubernetesDependent(informer = @Informer(labelSelector = Metadata.SELECTOR))
public class ServerDependent extends CRUDKubernetesDependentResource<Deployment, Website> {
  private static final Map<String, Integer> MEGABYTES = Map.of("small", 64, "large", 512);

  @Override
  protected Deployment desired(Website site, Context<Website> context) {
    int megabytes = MEGABYTES.get(site.getSpec().size());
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
        .withNewResources()
        .addToLimits("memory", new Quantity(megabytes + "Mi"))
        .endResources()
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

  public static class Available implements DetailedCondition<Deployment, Website, String> {
    @Override
    public Result<String> detailedIsMet(
        DependentResource<Deployment, Website> dependent, Website site, Context<Website> context) {
      int wanted = site.getSpec().replicas();
      int ready =
          dependent
              .getSecondaryResource(site, context)
              .map(Deployment::getStatus)
              .map(status -> status.getReadyReplicas())
              .orElse(0);
      return Result.withResult(ready >= wanted, ready + " of " + wanted + " replicas are ready");
    }
  }
}
