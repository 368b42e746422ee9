package dev.cacheglass.agent.hook;

/** All that woven code calls. Nothing is thrown from here into the operator. */
public final class Bridge {
  private static volatile Listener listener;

  private Bridge() {}

  /** Receives the calls. A hook goes by its position in the list that was woven. */
  public interface Listener {
    void enter(int hook, Object self, Object first, Object second);

    void exit(int hook, Object result, Throwable thrown);

    void refused(String filterType);

    void failed();
  }

  public static void listen(Listener next) {
    listener = next;
  }

  public static void enter(int hook, Object self, Object first, Object second) {
    Listener current = listener;
    if (current != null) {
      try {
        current.enter(hook, self, first, second);
      } catch (Throwable e) {
        current.failed();
      }
    }
  }

  public static void returned(Object result, int hook) {
    exit(hook, result, null);
  }

  public static void threw(Throwable thrown, int hook) {
    exit(hook, null, thrown);
  }

  public static void filtered(boolean accepted, String filterType) {
    Listener current = listener;
    if (!accepted && current != null) {
      try {
        current.refused(filterType);
      } catch (Throwable e) {
        current.failed();
      }
    }
  }

  private static void exit(int hook, Object result, Throwable thrown) {
    Listener current = listener;
    if (current != null) {
      try {
        current.exit(hook, result, thrown);
      } catch (Throwable e) {
        current.failed();
      }
    }
  }
}
