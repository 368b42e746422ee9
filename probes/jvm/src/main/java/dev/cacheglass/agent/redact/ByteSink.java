package dev.cacheglass.agent.redact;

import java.nio.charset.StandardCharsets;

/** Takes the bytes that a text stands for, each with the place in the text that it came from. */
interface ByteSink {
  void accept(int value, int start, int end);

  void finish();

  /** Gives a character as UTF-8. */
  default void acceptCodePoint(int codePoint, int start, int end) {
    if (codePoint < 0x80) {
      accept(codePoint, start, end);
      return;
    }
    for (byte each : Character.toString(codePoint).getBytes(StandardCharsets.UTF_8)) {
      accept(each & 0xFF, start, end);
    }
  }
}
