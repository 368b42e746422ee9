package dev.cacheglass.agent.http;

import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Threads;
import dev.cacheglass.agent.support.Unreadable;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The loopback HTTP server. The JDK's own is missing from small runtimes, takes its limits from
 * properties that the operator shares, and starts the logging system, so this one stands on
 * sockets.
 */
public final class Endpoint implements Closeable {
  private static final int MAX_CONNECTIONS = 128;
  private static final int MAX_STREAMS = 32;
  private static final int MAX_QUERIES = 2;
  private static final long PATIENCE_MS = 10_000;
  private static final long COALESCE_MS = 100;

  private final ServerSocket server;
  private final Guards guards;
  private final Service service;
  private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
  private final Semaphore streams = new Semaphore(MAX_STREAMS);
  private final Semaphore queries = new Semaphore(MAX_QUERIES, true);

  /** What the endpoint serves. */
  public interface Service {
    Json answer(Request request);

    /** For one client. Each call gives the next event, or null when there is none yet. */
    Supplier<Json> changes();

    /** Called about once a second. */
    void tidy();
  }

  public Endpoint(int port, String token, Service service) throws IOException {
    this.server = new ServerSocket(port, 256, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    this.guards = new Guards(token);
    this.service = service;
    Threads.daemon("accept", this::accept).start();
    Threads.daemon("tidy", this::tidy).start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getLocalPort();
  }

  @Override
  public void close() {
    closeQuietly(server);
    connections.forEach(connection -> closeQuietly(connection.socket));
  }

  private static void closeQuietly(Closeable closeable) {
    try {
      closeable.close();
    } catch (IOException expected) {
      // The peer has gone already.
    }
  }

  private void accept() {
    while (!server.isClosed()) {
      try {
        var connection = new Connection(server.accept());
        if (connections.size() < MAX_CONNECTIONS) {
          connections.add(connection);
          Threads.daemon("client", connection).start();
        } else {
          connection.turnAway();
        }
      } catch (IOException e) {
        // A process that is out of file descriptors fails here at once, again and again.
        Threads.pause(100);
      }
    }
  }

  /** A socket's own timeout covers neither a blocked write nor a head that trickles in. */
  private void tidy() {
    while (!server.isClosed() && Threads.pause(1000)) {
      for (Connection connection : connections) {
        // Counting rounds, not time, spares the clients of a process that was paused.
        if (connection.waiting && ++connection.roundsWaited > PATIENCE_MS / 1000) {
          closeQuietly(connection.socket);
        }
      }
      service.tidy();
    }
  }

  private final class Connection implements Runnable {
    private final Socket socket;
    private volatile boolean waiting;
    private volatile int roundsWaited;

    Connection(Socket socket) {
      this.socket = socket;
    }

    @Override
    public void run() {
      try (socket) {
        socket.setTcpNoDelay(true);
        var in = new BufferedInputStream(socket.getInputStream());
        boolean open = true;
        while (open && !server.isClosed()) {
          open = serve(in);
        }
        // Closing with input unread resets the connection, which can destroy the answer.
        socket.shutdownOutput();
        awaitPeer();
        in.readNBytes(1 << 16);
      } catch (IOException expected) {
        // The client left, or was too slow.
      } finally {
        connections.remove(this);
      }
    }

    void turnAway() throws IOException {
      try (socket) {
        refuse(new Refusal(503, "busy", "The probe has " + MAX_CONNECTIONS + " connections."));
        InputStream in = socket.getInputStream();
        in.skip(in.available());
      }
    }

    private void awaitPeer() {
      roundsWaited = 0;
      waiting = true;
    }

    /** Answers one request, and says whether another may follow. */
    private boolean serve(InputStream in) throws IOException {
      try {
        awaitPeer();
        var request = new Request(in);
        waiting = false;
        guards.check(request);
        if (request.path().equals("/v1/events")) {
          stream();
          return false;
        }
        respond(200, query(request), request.keepsAlive());
        return request.keepsAlive();
      } catch (Refusal refusal) {
        refuse(refusal);
      } catch (RuntimeException | LinkageError | StackOverflowError e) {
        refuse(new Refusal(503, "unavailable", "Cannot read this: " + Unreadable.reason(e)));
      }
      return false;
    }

    private String query(Request request) throws IOException {
      try {
        if (!queries.tryAcquire(PATIENCE_MS, TimeUnit.MILLISECONDS)) {
          throw new Refusal(503, "busy", "The probe is busy with other requests.");
        }
      } catch (InterruptedException e) {
        throw new IOException(e);
      }
      try {
        return service.answer(request).toString();
      } finally {
        queries.release();
      }
    }

    private void stream() throws IOException {
      if (!streams.tryAcquire()) {
        throw new Refusal(429, "busy", "The probe has " + MAX_STREAMS + " event streams open.");
      }
      try {
        Supplier<Json> changes = service.changes();
        send(head(200, "text/event-stream", false) + "\r\n");
        do {
          Json changed = changes.get();
          if (changed != null) {
            send("event: changed\ndata: " + changed + "\n\n");
          }
        } while (Threads.pause(COALESCE_MS) && !socket.isClosed());
      } finally {
        streams.release();
      }
    }

    private void refuse(Refusal refusal) throws IOException {
      respond(refusal.status(), refusal.body().toString(), false);
    }

    private void respond(int status, String json, boolean keepAlive) throws IOException {
      byte[] body = json.getBytes(StandardCharsets.UTF_8);
      send(
          head(status, "application/json", keepAlive)
              + "Content-Length: "
              + body.length
              + "\r\n\r\n");
      send(body);
    }

    private String head(int status, String type, boolean keepAlive) {
      return ("HTTP/1.1 " + status + (status == 200 ? " OK" : " Refused"))
          + ("\r\nContent-Type: " + type)
          + "\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n"
          + (status == 401 ? "WWW-Authenticate: Bearer\r\n" : "")
          + (status == 405 ? "Allow: GET\r\n" : "")
          + (keepAlive ? "Keep-Alive: timeout=5\r\n" : "Connection: close\r\n");
    }

    private void send(String text) throws IOException {
      send(text.getBytes(StandardCharsets.UTF_8));
    }

    private void send(byte[] bytes) throws IOException {
      int step = 1 << 16;
      for (int at = 0; at < bytes.length; at += step) {
        awaitPeer();
        socket.getOutputStream().write(bytes, at, Math.min(step, bytes.length - at));
      }
      waiting = false;
    }
  }
}
