package dev.cacheglass.agent.josdk;

/** A resource from outside Kubernetes, with the key of the primary that it is cached under. */
public final class External {
  public final String primary;
  public final Object resource;

  External(String primary, Object resource) {
    this.primary = primary;
    this.resource = resource;
  }
}
