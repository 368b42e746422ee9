package dev.cacheglass.agent.redact;

/** Masks the known values in a stream of bytes. It holds only the few that it must look ahead. */
final class ValueFinder implements ByteSink {
  private static final int RING = 128;
  private static final int AHEAD = Fingerprints.PREFIX + 2;

  /** A value that is shorter, and looks like a name or a number, must stand alone to be masked. */
  static final int DISTINCTIVE = 16;

  private static final String WORD_ENDS = "\"'.,:;@\\{}[]<>()";
  private static final String JOINERS = "-_./";

  private final Fingerprints known;
  private final Masks masks;
  private final byte[] bytes = new byte[RING];
  private final int[] starts = new int[RING];
  private final int[] ends = new int[RING];
  private int received;
  private int next;
  private int hiddenUntil;
  private int wordStart = -1;
  private boolean hidesWord;

  ValueFinder(Fingerprints known, Masks masks) {
    this.known = known;
    this.masks = masks;
  }

  static boolean endsWord(int value) {
    return value <= ' ' || WORD_ENDS.indexOf(value) >= 0;
  }

  static boolean isAlphanumeric(int value) {
    return value < 0x80 && Character.isLetterOrDigit(value);
  }

  @Override
  public void accept(int value, int start, int end) {
    int slot = received++ % RING;
    bytes[slot] = (byte) value;
    starts[slot] = start;
    ends[slot] = end;
    if (received - next > AHEAD) {
      advance();
    }
  }

  /** It can then take another stream. */
  @Override
  public void finish() {
    while (next < received && received >= Fingerprints.SHORTEST) {
      advance();
    }
    received = 0;
    next = 0;
    hiddenUntil = 0;
    wordStart = -1;
    hidesWord = false;
  }

  private int at(int index) {
    return index < 0 || index >= received ? 0 : bytes[index % RING] & 0xFF;
  }

  private void advance() {
    int slot = next % RING;
    if (endsWord(at(next))) {
      wordStart = -1;
      hidesWord = false;
    } else if (wordStart < 0) {
      wordStart = starts[slot];
    }
    match();
    if (hidesWord || next < hiddenUntil) {
      masks.add(starts[slot], ends[slot]);
    }
    next++;
  }

  private void match() {
    long hash = 0;
    for (int count = 1; count <= Fingerprints.PREFIX && next + count <= received; count++) {
      hash = Fingerprints.extend(hash, at(next + count - 1));
      if (count < Fingerprints.SHORTEST) {
        continue;
      } else if (count == Fingerprints.SHORTEST && !known.mayStart(hash)) {
        return;
      }
      int facts = known.get(hash);
      int length = Fingerprints.lengthIn(facts);
      if (length > 0 && (isDistinctive(length) || standsAlone(length))) {
        hiddenUntil = Math.max(hiddenUntil, next + length);
      }
      if ((facts & Fingerprints.PART) != 0 && !hidesWord && wordStart >= 0) {
        hidesWord = true;
        masks.add(wordStart, starts[next % RING]);
      }
      if (count == Fingerprints.WINDOW && (facts & Fingerprints.CONTINUES) == 0) {
        return;
      }
    }
  }

  private boolean isDistinctive(int length) {
    if (length >= DISTINCTIVE) {
      return true;
    }
    boolean number = true;
    boolean name = true;
    for (int i = next; i < next + length; i++) {
      number &= at(i) >= '0' && at(i) <= '9';
      name &= at(i) >= 'a' && at(i) <= 'z' || at(i) == '-' || at(i) == '.';
    }
    return !number && !name;
  }

  private boolean standsAlone(int length) {
    int end = next + length;
    boolean tagged = at(end) == ':' && isAlphanumeric(at(end + 1));
    return !tagged && !joins(at(next - 1), at(next - 2)) && !joins(at(end), at(end + 1));
  }

  private static boolean joins(int neighbour, int beyond) {
    return isAlphanumeric(neighbour) || JOINERS.indexOf(neighbour) >= 0 && isAlphanumeric(beyond);
  }
}
