package dev.cacheglass.agent.redact;

/** Undoes one level of escapes: those of a URL, or those of JSON and Go. */
final class Unescaper implements ByteSink {
  private static final String LETTERS = "abfnrtv";
  private static final String CONTROLS = "\007\b\f\n\r\t\013";

  private final char mark;
  private final boolean plusIsSpace;
  private final ByteSink next;
  private int escapeStart = -1;
  private int digitsLeft;
  private boolean isByte;
  private int code;
  private char highSurrogate;
  private int surrogateStart;

  private Unescaper(char mark, boolean plusIsSpace, ByteSink next) {
    this.mark = mark;
    this.plusIsSpace = plusIsSpace;
    this.next = next;
  }

  static ByteSink ofUrl(boolean plusIsSpace, ByteSink next) {
    return new Unescaper('%', plusIsSpace, next);
  }

  static ByteSink ofBackslashes(ByteSink next) {
    return new Unescaper('\\', false, next);
  }

  @Override
  public void accept(int value, int start, int end) {
    if (escapeStart >= 0 && digitsLeft == 0) {
      afterBackslash(value, end);
    } else if (escapeStart >= 0 && Character.digit(value, 16) >= 0) {
      code = code << 4 | Character.digit(value, 16);
      if (--digitsLeft == 0) {
        emit(end);
      }
    } else if (value == mark) {
      escapeStart = start;
      code = 0;
      isByte = true;
      digitsLeft = mark == '%' ? 2 : 0;
    } else {
      // What began like an escape and is none is dropped. The text as it stands is searched too.
      escapeStart = -1;
      next.accept(plusIsSpace && value == '+' ? ' ' : value, start, end);
    }
  }

  private void afterBackslash(int value, int end) {
    digitsLeft = value == 'x' ? 2 : value == 'u' ? 4 : value == 'U' ? 8 : 0;
    isByte = digitsLeft <= 2;
    if (digitsLeft == 0) {
      code = LETTERS.indexOf(value) < 0 ? value : CONTROLS.charAt(LETTERS.indexOf(value));
      emit(end);
    }
  }

  private void emit(int end) {
    if (isByte) {
      next.accept(code, escapeStart, end);
    } else if (code >= Character.MIN_HIGH_SURROGATE && code <= Character.MAX_HIGH_SURROGATE) {
      highSurrogate = (char) code;
      surrogateStart = escapeStart;
    } else if (highSurrogate != 0 && Character.isLowSurrogate((char) code)) {
      next.acceptCodePoint(Character.toCodePoint(highSurrogate, (char) code), surrogateStart, end);
      highSurrogate = 0;
    } else if (Character.isValidCodePoint(code)) {
      next.acceptCodePoint(code, escapeStart, end);
    }
    escapeStart = -1;
  }

  @Override
  public void finish() {
    next.finish();
  }
}
