package dev.cacheglass.agent.redact;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Recognises the values of the Secrets that the operator has handled, so that they can be taken out
 * of free text. It keeps fingerprints, never the values.
 */
public final class SecretValues {
  public static final String REDACTED = "<redacted>";
  private static final int SHORTEST = 6;
  private static final int PREFIX = 64;
  private static final int FIRST_SLOTS = 1 << 8;
  private static final int MAX_SLOTS = 1 << 19;
  private static final int LENGTH_BITS = 21;
  private static final long LENGTH_MASK = (1L << LENGTH_BITS) - 1;

  /** A Secret printed whole, as JSON or by toString, whether or not it was ever seen. */
  private static final Pattern PRINTED =
      Pattern.compile("(?s)\\b(data|stringData)(\\\\*\"\\s*:\\s*|=)\\{.*");

  /** Open addressing. A slot has the hash of a value's start, and the value's length. */
  private long[] slots;

  private int used;

  /** Takes a Secret, typed or generic. */
  public void learn(Object secret) {
    Map<?, ?> extra =
        Reflect.is(secret, "Secret")
            ? null
            : Reflect.optionalCall(secret, "getAdditionalProperties");
    Object data = extra == null ? Reflect.optionalCall(secret, "getData") : extra.get("data");
    if (data instanceof Map) {
      ((Map<?, ?>) data).values().forEach(value -> learnEncoded(String.valueOf(value)));
    }
  }

  /** Takes the body of a request that writes a Secret, in any of the patch formats. */
  public void learnSent(JsonElement sent) {
    if (sent.isJsonArray()) {
      sent.getAsJsonArray().forEach(this::learnSent);
    } else if (sent.isJsonObject()) {
      JsonObject object = sent.getAsJsonObject();
      learnAll(object.get("data"));
      learnAll(object.get("stringData"));
      if (object.has("path") && !object.get("path").toString().contains("/metadata")) {
        learnAll(object.get("value"));
      }
    }
  }

  private void learnAll(JsonElement values) {
    if (values instanceof JsonObject) {
      values.getAsJsonObject().entrySet().forEach(each -> learnAll(each.getValue()));
    } else if (values instanceof JsonPrimitive) {
      String value = values.getAsString();
      learnEncoded(value);
      byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
      learnEncoded(Base64.getEncoder().encodeToString(bytes));
    }
  }

  private void learnEncoded(String encoded) {
    add(encoded, encoded.length());
    int sample = Math.min(encoded.length(), 16 * PREFIX);
    try {
      byte[] bytes = Base64.getDecoder().decode(encoded.substring(0, sample));
      String plain = new String(bytes, StandardCharsets.UTF_8).strip();
      add(plain, plain.length() + (encoded.length() - sample) / 4 * 3);
    } catch (IllegalArgumentException expected) {
      // It was not base64, so it has only the one form.
    }
  }

  private synchronized void add(String value, int length) {
    if (value.length() < SHORTEST || full()) {
      return;
    }
    if (slots == null) {
      slots = new long[FIRST_SLOTS];
    } else if (used > slots.length / 2 && slots.length < MAX_SLOTS) {
      grow();
    }
    long hash = 0;
    for (int i = 0; i < Math.min(value.length(), PREFIX); i++) {
      hash = extend(hash, value.charAt(i));
    }
    int slot = find(slots, hash);
    used += slots[slot] == 0 ? 1 : 0;
    long longest = Math.max(slots[slot] & LENGTH_MASK, Math.min(length, LENGTH_MASK));
    slots[slot] = hash & ~LENGTH_MASK | longest;
  }

  private void grow() {
    long[] larger = new long[slots.length * 2];
    for (long each : slots) {
      if (each != 0) {
        larger[find(larger, each)] = each;
      }
    }
    slots = larger;
  }

  private boolean full() {
    return used > MAX_SLOTS / 4 * 3;
  }

  private static long extend(long hash, char next) {
    long mixed = (hash + next + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ mixed >>> 29;
  }

  private static int find(long[] table, long hash) {
    int slot = (int) (hash >>> LENGTH_BITS) & table.length - 1;
    while (table[slot] != 0 && (table[slot] ^ hash) >>> LENGTH_BITS != 0) {
      slot = slot + 1 & table.length - 1;
    }
    return slot;
  }

  /** An error's message, with known values and printed Secrets taken out. */
  public String scrubMessage(String message) {
    boolean mayPrintSecret = message.contains("Secret") || message.contains("stringData");
    return scrub(
        mayPrintSecret ? PRINTED.matcher(message).replaceFirst("$1$2" + REDACTED) : message);
  }

  public String scrub(String text) {
    long[] table;
    synchronized (this) {
      if (full()) {
        return REDACTED;
      }
      table = slots;
    }
    if (table == null) {
      return text;
    }
    var clean = new StringBuilder();
    long hiddenUntil = 0;
    for (int at = 0; at < text.length(); at++) {
      long length = longestAt(table, text, at);
      if (at >= hiddenUntil) {
        clean.append(length > 0 ? REDACTED : text.charAt(at));
      }
      hiddenUntil = Math.max(hiddenUntil, at + length);
    }
    return clean.toString();
  }

  private static long longestAt(long[] table, String text, int start) {
    long hash = 0;
    long longest = 0;
    for (int i = 0; i < PREFIX && start + i < text.length(); i++) {
      hash = extend(hash, text.charAt(start + i));
      if (i + 1 >= SHORTEST) {
        longest = Math.max(longest, table[find(table, hash)] & LENGTH_MASK);
      }
    }
    return longest;
  }

  /** A message for later. It is cut after it is scrubbed, so that no value is cut in half. */
  public Json.Weighed message(String text, int limit) {
    String kept = text.substring(0, Math.min(text.length(), limit + PREFIX));
    boolean cut = text.length() > limit + PREFIX;
    return new Json.Weighed() {
      @Override
      public Object get() {
        String clean = scrubMessage(kept);
        return cut ? clean.substring(0, Math.max(0, clean.length() - PREFIX)) + "…" : clean;
      }

      @Override
      public int weight() {
        return Json.weight(kept);
      }
    };
  }
}
