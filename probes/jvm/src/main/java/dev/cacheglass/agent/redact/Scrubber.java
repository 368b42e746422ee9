package dev.cacheglass.agent.redact;

import dev.cacheglass.agent.support.Json;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** Masks known values, in each encoding that it can undo, and the shapes of credentials. */
public final class Scrubber {
  public static final String REDACTED = "<redacted>";
  private static final int ESCAPE_LEVELS = 3;

  /** Of a text that will be cut, this much is read: masks may shorten it a great deal. */
  private static final int READ_OF_LONG = 1 << 16;

  /** What is read beyond that, so that a value which straddles the cut is still recognised. */
  private static final int MARGIN = 2048;

  private static final int SHORT = 4096;

  private final SecretValues secrets;

  /** A body has many short strings, and a search for each would make far more garbage than they. */
  private final AtomicReference<Search> spare = new AtomicReference<>();

  public Scrubber(SecretValues secrets) {
    this.secrets = secrets;
  }

  public String scrub(String text) {
    return scrub(text, Integer.MAX_VALUE);
  }

  /** Cuts it to the limit after masking it, so that no value is cut in half. */
  public String scrub(String text, int limit) {
    if (text.length() < Fingerprints.SHORTEST) {
      return text;
    }
    Fingerprints known = secrets.fingerprints();
    if (known.isFull()) {
      return REDACTED;
    }
    int until = Math.min(text.length(), Math.max(limit, READ_OF_LONG));
    String read = text.substring(0, Math.min(text.length(), until + MARGIN));
    Search search = Objects.requireNonNullElseGet(spare.getAndSet(null), () -> new Search(known));
    Shapes.find(read, search.masks);
    if (!known.isEmpty()) {
      findValues(read, search.plain, search.encoded);
    }
    String clean = search.masks.apply(read, until);
    if (read.length() <= SHORT) {
      search.masks.clear();
      spare.set(search);
    }
    boolean whole = until == text.length() && clean.length() <= limit;
    return whole ? clean : clean.substring(0, Math.min(limit, clean.length())) + "…";
  }

  /** A text for later, when its values may be known. Only a long one is also masked at once. */
  public Json.Weighed later(String text, int limit) {
    String kept = text.length() > limit ? scrub(text, limit) : text;
    return new Json.Weighed() {
      @Override
      public Object get() {
        return scrub(kept);
      }

      @Override
      public int weight() {
        return Json.weight(kept);
      }
    };
  }

  private static void findValues(String text, ByteSink plain, ByteSink encoded) {
    for (ByteSink finder : List.of(plain, encoded)) {
      feed(text, finder);
      if (text.indexOf('%') >= 0) {
        feed(text, Unescaper.ofUrl(false, finder));
      }
      for (int level = 1;
          level <= ESCAPE_LEVELS && text.contains("\\".repeat(1 << level - 1));
          level++) {
        ByteSink sink = finder;
        for (int i = 0; i < level; i++) {
          sink = Unescaper.ofBackslashes(sink);
        }
        feed(text, sink);
      }
    }
    if (text.indexOf('+') >= 0) {
      feed(text, Unescaper.ofUrl(true, plain));
    }
  }

  private static void feed(String text, ByteSink sink) {
    for (int at = 0; at < text.length(); ) {
      int codePoint = text.codePointAt(at);
      int end = at + Character.charCount(codePoint);
      sink.acceptCodePoint(codePoint, at, end);
      at = end;
    }
    sink.finish();
  }

  private static final class Search {
    private final Masks masks = new Masks();
    private final ByteSink plain;
    private final ByteSink encoded;

    Search(Fingerprints known) {
      plain = new ValueFinder(known, masks);
      encoded = new Base64Finder(known, masks);
    }
  }
}
