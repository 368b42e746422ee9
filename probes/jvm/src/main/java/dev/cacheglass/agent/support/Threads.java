package dev.cacheglass.agent.support;

import java.security.AccessController;
import java.security.PrivilegedAction;

/** Makes the probe's threads. */
public final class Threads {
  private Threads() {}

  /** A daemon that inherits nothing from its maker which could keep a class loader alive. */
  @SuppressWarnings("removal")
  public static Thread daemon(String name, Runnable task) {
    PrivilegedAction<Thread> make =
        () -> {
          ThreadGroup root = Thread.currentThread().getThreadGroup();
          while (root.getParent() != null) {
            root = root.getParent();
          }
          var thread = new Thread(root, task, "cacheglass-" + name, 0, false);
          thread.setDaemon(true);
          thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
          // The operator's default handler may end the process.
          thread.setUncaughtExceptionHandler((dead, e) -> warn(name + ": " + Unreadable.reason(e)));
          return thread;
        };
    return AccessController.doPrivileged(make);
  }

  /** Using a logging library would configure it before the operator does. */
  public static void warn(String message) {
    System.err.println("[cacheglass] " + message);
  }

  /** False when the thread was interrupted. */
  public static boolean pause(long millis) {
    try {
      Thread.sleep(millis);
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }
}
