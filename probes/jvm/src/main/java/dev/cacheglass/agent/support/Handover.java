package dev.cacheglass.agent.support;

import java.io.File;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * Lets a flight recorder read the operator as it starts and stops. The probe puts a file into the
 * recorder's folder, and the recorder removes it when it has read.
 */
public enum Handover {
  START,
  STOP;

  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long POLL_MS = 5;

  private volatile boolean unanswered;

  /** Returns at once without a recorder, or after one has failed to answer. */
  public void await() {
    String folder = System.getenv("CACHEGLASS_RECORDER");
    if (folder == null || folder.isEmpty() || unanswered) {
      return;
    }
    File file;
    try {
      String suffix = "." + name().toLowerCase(Locale.ROOT);
      file = File.createTempFile(ProcessHandle.current().pid() + "--", suffix, new File(folder));
    } catch (IOException e) {
      // The recorder has ended, and has taken its folder away.
      return;
    }
    long began = System.nanoTime();
    while (file.exists() && !unanswered) {
      if (!Threads.pause(POLL_MS)) {
        Thread.currentThread().interrupt();
        break;
      }
      if (System.nanoTime() - began > PATIENCE_NANOS) {
        unanswered = true;
      }
    }
    file.delete();
  }
}
