package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Json;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.List;

/** Describes where a thread is. */
public final class Stacks {
  private static final boolean MANAGED =
      ModuleLayer.boot().findModule("java.management").isPresent();

  private Stacks() {}

  /** Without the management module, and for a virtual thread, locks and debuggers are not seen. */
  public static Json of(Thread thread) {
    Json managed = MANAGED ? Managed.of(thread) : null;
    return managed != null ? managed : describe(stateOf(thread.getState()), thread.getStackTrace());
  }

  private static String stateOf(Thread.State state) {
    if (state == Thread.State.BLOCKED) {
      return "blocked";
    }
    return state == Thread.State.RUNNABLE ? "running" : "waiting";
  }

  private static Json describe(String state, StackTraceElement[] stack) {
    Frames frames = Frames.of(stack);
    return Json.of("state", state).with("frames", frames == null ? List.of() : frames);
  }

  /** Loaded only where its module is. */
  private static final class Managed {
    static Json of(Thread thread) {
      ThreadMXBean threads = ManagementFactory.getThreadMXBean();
      ThreadInfo info = threads.getThreadInfo(thread.getId(), Integer.MAX_VALUE);
      if (info == null) {
        return null;
      }
      ThreadInfo holder =
          info.getLockOwnerId() > 0 && !isAwaitingSignal(info)
              ? threads.getThreadInfo(info.getLockOwnerId(), Integer.MAX_VALUE)
              : null;
      String state = holder != null ? "blocked" : stateOf(info.getThreadState());
      return describe(info.isSuspended() ? "suspended" : state, info.getStackTrace())
          .with("heldBy", holder == null ? null : Frames.of(holder.getStackTrace()));
    }

    /** In Object.wait, the JVM names whoever has the monitor for the moment as its owner. */
    private static boolean isAwaitingSignal(ThreadInfo info) {
      return info.getThreadState() != Thread.State.BLOCKED
          && info.getStackTrace().length > 0
          && info.getStackTrace()[0].getClassName().equals("java.lang.Object");
    }
  }
}
