package dev.cacheglass.agent.support;

/** The operator's libraries lack something that the probe expected, or a getter threw. */
public final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Unreadable(String message) {
    this(message, null);
  }

  public Unreadable(String message, Throwable cause) {
    super(message, cause, false, false);
  }

  /** Words for a failure that cannot quote the operator's data. */
  public static String reason(Throwable failure) {
    return failure instanceof Unreadable ? failure.getMessage() : failure.getClass().getName();
  }
}
