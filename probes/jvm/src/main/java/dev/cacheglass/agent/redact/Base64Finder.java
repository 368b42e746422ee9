package dev.cacheglass.agent.redact;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Masks each run of base64, in either alphabet, that has a known value anywhere inside it. */
final class Base64Finder implements ByteSink {
  private static final String DIGITS =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  private static final int[] VALUES =
      IntStream.range(0, 256)
          .map(c -> DIGITS.indexOf(c == '-' ? '+' : c == '_' ? '/' : c))
          .toArray();

  private final Masks masks;
  private final Masks inside = new Masks();

  /** The encoding may begin at any character, so there is one for each place in a group of four. */
  private final ValueFinder[] finders = new ValueFinder[4];

  private int count;
  private int bits;
  private boolean padded;
  private int runStart;
  private int runEnd;

  Base64Finder(Fingerprints known, Masks masks) {
    this.masks = masks;
    Arrays.setAll(finders, any -> new ValueFinder(known, inside));
  }

  @Override
  public void accept(int value, int start, int end) {
    if (value == '=' && count > 0) {
      padded = true;
      runEnd = end;
      return;
    }
    if (padded || VALUES[value] < 0) {
      finish();
    }
    if (VALUES[value] < 0) {
      return;
    }
    runStart = count == 0 ? start : runStart;
    runEnd = end;
    bits = bits << 6 | VALUES[value];
    // The second, third and fourth character of a group each complete a byte.
    for (int place = 1; place <= Math.min(3, count); place++) {
      finders[(count - place) % 4].accept(bits >> 6 - 2 * place & 0xFF, 0, 1);
    }
    count++;
  }

  @Override
  public void finish() {
    if (count == 0) {
      return;
    }
    for (ValueFinder finder : finders) {
      finder.finish();
    }
    if (!inside.isEmpty()) {
      masks.add(runStart, runEnd);
      inside.clear();
    }
    count = 0;
    padded = false;
  }
}
