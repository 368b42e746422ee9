package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The frames of a stack that help to find a line: its top, and the operator's own below that. */
public final class Frames implements Json.Weighed {
  private static final int TOP = 8;

  /** Of those that are in no known library, and again of those in the reconcilers' packages. */
  private static final int BELOW = 4;

  private final StackTraceElement[] frames;

  private Frames(StackTraceElement[] frames) {
    this.frames = frames;
  }

  /** Null for an empty stack. */
  public static Frames of(StackTraceElement[] stack) {
    List<StackTraceElement> kept = new ArrayList<>();
    int unknown = 0;
    int own = 0;
    for (int i = 0; i < stack.length && own < BELOW; i++) {
      String name = stack[i].getClassName();
      if (i < TOP || !Code.isLibrary(name) && (Code.isOwn(name) ? ++own : ++unknown) <= BELOW) {
        kept.add(stack[i]);
      }
    }
    return kept.isEmpty() ? null : new Frames(kept.toArray(new StackTraceElement[0]));
  }

  @Override
  public List<Json> get() {
    return Arrays.stream(frames).map(Code::ofFrame).collect(Collectors.toList());
  }

  /** The JVM shares the names among all stacks. */
  @Override
  public int weight() {
    return 32 + 56 * frames.length;
  }
}
