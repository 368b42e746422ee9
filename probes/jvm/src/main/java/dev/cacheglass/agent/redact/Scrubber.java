package dev.cacheglass.agent.redact;

import dev.cacheglass.agent.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Masks known values, in each encoding that it can undo, and the shapes of credentials. */
public final class Scrubber {
  public static final String REDACTED = "<redacted>";
  private static final int ESCAPE_LEVELS = 3;

  /** Of a text that will be cut, this much is read: masks may shorten it a great deal. */
  private static final int READ_OF_LONG = 1 << 16;

  /** What is read beyond that, so that a value which straddles the cut is still recognised. */
  private static final int MARGIN = 2048;

  private final SecretValues secrets;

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
    var masks = new Masks();
    Shapes.find(read, masks);
    if (!known.isEmpty()) {
      findValues(read, known, masks);
    }
    String clean = masks.apply(read, until);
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

  private static void findValues(String text, Fingerprints known, Masks masks) {
    // The shortest value takes 7 characters of base64.
    List<Supplier<ByteSink>> finders = new ArrayList<>(2);
    finders.add(() -> new ValueFinder(known, masks));
    if (text.length() >= 7) {
      finders.add(() -> new Base64Finder(known, masks));
    }
    for (Supplier<ByteSink> finder : finders) {
      feed(text, finder.get());
      if (text.indexOf('%') >= 0) {
        feed(text, Unescaper.ofUrl(false, finder.get()));
      }
      for (int level = 1;
          level <= ESCAPE_LEVELS && text.contains("\\".repeat(1 << level - 1));
          level++) {
        ByteSink sink = finder.get();
        for (int i = 0; i < level; i++) {
          sink = Unescaper.ofBackslashes(sink);
        }
        feed(text, sink);
      }
    }
    if (text.indexOf('+') >= 0) {
      feed(text, Unescaper.ofUrl(true, new ValueFinder(known, masks)));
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
}
