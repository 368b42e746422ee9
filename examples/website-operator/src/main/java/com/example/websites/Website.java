package com.example.websites;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** A static site. It is public when it has a host, and has a password when it asks for a login. */
@Group("web.example.com")
@Version("v1")
public class Website extends CustomResource<Website.Spec, Website.Status> implements Namespaced {
  public record Spec(
      String team,
      String html,
      String importFrom,
      int replicas,
      String size,
      String host,
      boolean login) {}

  public record Status(boolean ready, int sitesInTeam) {}
}
