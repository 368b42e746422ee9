package dev.cacheglass.agent.redact;

import java.util.BitSet;
import java.util.function.BiConsumer;

/** The places in one text that are to be hidden. */
final class Masks {
  private final BitSet hidden = new BitSet(0);

  void add(int start, int end) {
    hidden.set(start, end);
  }

  boolean isEmpty() {
    return hidden.isEmpty();
  }

  void clear() {
    hidden.clear();
  }

  void forEach(BiConsumer<Integer, Integer> each) {
    for (int start = hidden.nextSetBit(0); start >= 0; ) {
      int end = hidden.nextClearBit(start);
      each.accept(start, end);
      start = hidden.nextSetBit(end);
    }
  }

  /** The text up to a place, with one word for each run of masks. */
  String apply(String text, int until) {
    if (isEmpty()) {
      return text.substring(0, until);
    }
    var clean = new StringBuilder(until);
    for (int at = 0; at < until; ) {
      int start = hidden.nextSetBit(at);
      if (start < 0 || start >= until) {
        return clean.append(text, at, until).toString();
      }
      clean.append(text, at, start).append(Scrubber.REDACTED);
      at = hidden.nextClearBit(start);
    }
    return clean.toString();
  }
}
