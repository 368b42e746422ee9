package dev.cacheglass.agent.http;

import dev.cacheglass.agent.support.Json;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The body of an answer. A short one goes out whole, and a long one in chunks as it is written. */
final class Response extends OutputStream {
  private static final int CHUNK = 32 << 10;

  private final Sender sender;
  private final int status;
  private final boolean keepAlive;
  private final boolean chunked;
  private byte[] buffer = new byte[1024];
  private int length;
  private boolean begun;

  /** The connection. */
  interface Sender {
    void send(byte[] bytes, int length) throws IOException;

    default void send(String text) throws IOException {
      byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
      send(bytes, bytes.length);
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
      var text = new BufferedWriter(new OutputStreamWriter(this, StandardCharsets.UTF_8), 2048);
      body.writeTo(text);
      text.flush();
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      if (begun) {
        throw new IOException(e);
      }
      throw e;
    }
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    if (length >= CHUNK) {
      sendChunk();
    }
    if (length + count > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(length + count, 2 * buffer.length));
    }
    System.arraycopy(bytes, offset, buffer, length, count);
    length += count;
  }

  private void sendChunk() throws IOException {
    String before = "\r\n";
    if (!begun) {
      String encoding = chunked ? "Transfer-Encoding: chunked\r\n" : "";
      before = head(status, "application/json", keepAlive) + encoding + "\r\n";
    }
    if (chunked || !begun) {
      sender.send(chunked ? before + Integer.toHexString(length) + "\r\n" : before);
    }
    begun = true;
    sender.send(buffer, length);
    length = 0;
  }

  /** Sends what is left. */
  void end() throws IOException {
    if (begun) {
      sendChunk();
      sender.send(chunked ? "\r\n0\r\n\r\n" : "");
    } else {
      sender.send(
          head(status, "application/json", keepAlive) + "Content-Length: " + length + "\r\n\r\n");
      sender.send(buffer, length);
    }
  }
}
