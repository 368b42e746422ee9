package dev.cacheglass.agent.facts;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.cacheglass.agent.redact.Redaction;
import dev.cacheglass.agent.redact.SecretValues;
import dev.cacheglass.agent.support.Reflect;
import dev.cacheglass.agent.support.Unreadable;
import java.util.List;

/** Turns cached objects into JSON, with the operator's own serializer and no lock held. */
public final class Bodies {
  private static final int MAX_CHARACTERS = 8 << 20;
  private final SecretValues secrets;

  Bodies(SecretValues secrets) {
    this.secrets = secrets;
  }

  /** Not redacted: it must not leave the probe. */
  public String text(SourceFacts source, Object object) {
    try {
      return Reflect.call(source.controller.serialization(), "asJson", object);
    } catch (Unreadable e) {
      // The serializer's message may quote a value, so only the type of the fault is told.
      List<Throwable> chain = Failures.chain(e);
      String cause = Unreadable.reason(chain.get(chain.size() - 1));
      throw new Unreadable("The operator's serializer failed on this object: " + cause);
    }
  }

  JsonElement raw(SourceFacts source, Object object) {
    String text = text(source, object);
    if (text.length() > MAX_CHARACTERS) {
      throw new Unreadable("The object is over " + (MAX_CHARACTERS >> 20) + " MiB as JSON.");
    }
    return JsonParser.parseString(text);
  }

  JsonElement redact(SourceFacts source, JsonElement body) {
    if (!source.informer) {
      return Redaction.ofExternal(body, secrets);
    }
    return source.secret ? Redaction.ofSecret(body, secrets) : Redaction.ofResource(body, secrets);
  }

  public JsonElement redacted(SourceFacts source, Object object) {
    return redact(source, raw(source, object));
  }
}
