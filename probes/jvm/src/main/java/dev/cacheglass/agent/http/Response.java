package dev.cacheglass.agent.http;

import dev.cacheglass.agent.support.Json;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The body of an answer. A short one goes out whole, and a long one in chunks as it is written. */
final class Response extends Writer {
  private static final int CHUNK = 32 << 10;

  /** Room before the body, so that it goes out in one write with what precedes it. */
  private static final int START = 256;

  private final Sender sender;
  private final int status;
  private final boolean keepAlive;
  private final boolean chunked;
  private byte[] buffer = new byte[2048];
  private int end = START;
  private boolean begun;

  /** The connection. */
  interface Sender {
    void send(byte[] bytes, int offset, int length) throws IOException;

    default void send(String text) throws IOException {
      byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
      send(bytes, 0, bytes.length);
    }
  }

  /** Without chunks, the end of a long body is the end of the connection. */
  Response(Sender sender, int status, boolean keepAlive, boolean chunked) {
    this.sender = sender;
    this.status = status;
    this.keepAlive = keepAlive;
    this.chunked = chunked;
  }

  static String head(int status, String type, boolean keepAlive) {
    return ("HTTP/1.1 " + status + (status == 200 ? " OK" : " Refused"))
        + ("\r\nContent-Type: " + type)
        + "\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n"
        + (status == 401 ? "WWW-Authenticate: Bearer\r\n" : "")
        + (status == 405 ? "Allow: GET\r\n" : "")
        + (keepAlive ? "Keep-Alive: timeout=5\r\n" : "Connection: close\r\n");
  }

  /** A failure once a part has gone out can only be told by ending the connection. */
  void write(Json body) throws IOException {
    try {
      body.writeTo(this);
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      if (begun) {
        throw new IOException(e);
      }
      throw e;
    }
  }

  /** The JDK's writers take a lock and copy twice for each of JSON's many short strings. */
  @Override
  public void write(String text, int offset, int count) throws IOException {
    for (int at = offset; at < offset + count; at++) {
      char next = text.charAt(at);
      if (next < 0x80 && end < buffer.length) {
        buffer[end++] = (byte) next;
      } else {
        int codePoint = text.codePointAt(at);
        at += Character.charCount(codePoint) - 1;
        for (byte each : Character.toString(codePoint).getBytes(StandardCharsets.UTF_8)) {
          put(each);
        }
      }
    }
  }

  @Override
  public void write(char[] text, int offset, int count) throws IOException {
    write(new String(text, offset, count));
  }

  @Override
  public void write(int character) throws IOException {
    if (character < 0x80) {
      put((byte) character);
    } else {
      write(String.valueOf((char) character));
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}

  private void put(byte next) throws IOException {
    if (end == buffer.length && end >= CHUNK) {
      sendChunk();
    } else if (end == buffer.length) {
      buffer = Arrays.copyOf(buffer, 4 * end);
    }
    buffer[end++] = next;
  }

  private void sendChunk() throws IOException {
    String before = chunked ? "\r\n" : "";
    if (!begun) {
      String encoding = chunked ? "Transfer-Encoding: chunked\r\n" : "";
      before = head(status, "application/json", keepAlive) + encoding + "\r\n";
    }
    begun = true;
    sendAfter(chunked ? before + Integer.toHexString(end - START) + "\r\n" : before);
  }

  private void sendAfter(String before) throws IOException {
    byte[] bytes = before.getBytes(StandardCharsets.US_ASCII);
    int start = START - bytes.length;
    System.arraycopy(bytes, 0, buffer, start, bytes.length);
    sender.send(buffer, start, end - start);
    end = START;
  }

  /** Sends what is left. */
  void end() throws IOException {
    if (begun) {
      sendChunk();
      sender.send(chunked ? "\r\n0\r\n\r\n" : "");
    } else {
      sendAfter(
          head(status, "application/json", keepAlive)
              + "Content-Length: "
              + (end - START)
              + "\r\n\r\n");
    }
  }
}
