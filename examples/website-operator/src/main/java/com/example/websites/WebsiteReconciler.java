package com.example.websites;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.Mappers;
import java.util.List;
import java.util.UUID;

@ControllerConfiguration(name = "website-reconciler")
@Workflow(
    dependents = {
      @Dependent(name = "content", type = ContentDependent.class),
      @Dependent(
          name = "server",
          type = ServerDependent.class,
          dependsOn = "content",
          readyPostcondition = ServerDependent.Available.class),
      @Dependent(name = "service", type = ServiceDependent.class, dependsOn = "server"),
      @Dependent(
          name = "ingress",
          type = IngressDependent.class,
          dependsOn = "service",
          reconcilePrecondition = IngressDependent.HasHost.class)
    })
public class WebsiteReconciler implements Reconciler<Website> {
  private static final String BY_TEAM = "by-team";

  @Override
  public List<EventSource<?, Website>> prepareEventSources(EventSourceContext<Website> context) {
    context.getPrimaryCache().addIndexer(BY_TEAM, site -> List.of(site.getSpec().team()));
    var logins =
        InformerEventSourceConfiguration.from(Secret.class, Website.class)
            .withName("logins")
            .withLabelSelector(Metadata.SELECTOR)
            .withSecondaryToPrimaryMapper(Mappers.fromOwnerReferences(Website.class, true))
            .build();
    return List.of(new InformerEventSource<Secret, Website>(logins, context));
  }

  @Override
  public UpdateControl<Website> reconcile(Website site, Context<Website> context) {
    if (site.getSpec().login() && context.getSecondaryResource(Secret.class).isEmpty()) {
      context.getClient().resource(newLogin(site)).create();
    }
    var workflow = context.managedWorkflowAndDependentResourceContext();
    boolean ready =
        workflow.getWorkflowReconcileResult().orElseThrow().allDependentResourcesReady();
    int sitesInTeam = context.getPrimaryCache().byIndex(BY_TEAM, site.getSpec().team()).size();

    var update = new Website();
    update.getMetadata().setName(site.getMetadata().getName());
    update.getMetadata().setNamespace(site.getMetadata().getNamespace());
    update.setStatus(new Website.Status(ready, sitesInTeam));
    return UpdateControl.patchStatus(update);
  }

  /** The password is random, so the Secret is made once and never updated. */
  private static Secret newLogin(Website site) {
    var secret =
        new SecretBuilder()
            .withMetadata(Metadata.of(site))
            .addToStringData("password", UUID.randomUUID().toString())
            .build();
    secret.addOwnerReference(site);
    return secret;
  }
}
