package dev.cacheglass.agent.http;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** The lines that a client sends. The JDK's buffers take a lock for each byte, or have no limit. */
final class Lines {
  private final InputStream in;
  private final byte[] buffer = new byte[1024];
  private int at;
  private int end;

  Lines(InputStream in) {
    this.in = in;
  }

  /** Null when it is longer than the limit. */
  String next(int limit) throws IOException {
    var line = new StringBuilder(128);
    while (true) {
      if (at == end) {
        at = 0;
        end = in.read(buffer);
        if (end < 0) {
          throw new EOFException();
        }
      }
      int next = buffer[at++] & 0xFF;
      if (next == '\n') {
        return line.toString().stripTrailing();
      } else if (line.length() > limit) {
        return null;
      }
      line.append((char) next);
    }
  }
}
