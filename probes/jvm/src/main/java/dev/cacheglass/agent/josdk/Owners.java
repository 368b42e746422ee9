package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A copy of an object's owner references. */
public final class Owners implements Json.Weighed {
  private static final String[] NAMES = {"apiVersion", "kind", "name", "uid", "controller"};

  /** The values of each owner in turn. */
  private final Object[] values;

  private Owners(Object[] values) {
    this.values = values;
  }

  /** Null when there are none. */
  public static Owners of(Object metadata) {
    List<Object> references = Reflect.field(metadata, "ownerReferences");
    if (references == null || references.isEmpty()) {
      return null;
    }
    Object[] owners = references.toArray();
    Object[] values = new Object[owners.length * NAMES.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = Reflect.field(owners[i / NAMES.length], NAMES[i % NAMES.length]);
    }
    return new Owners(values);
  }

  @Override
  public List<Json> get() {
    List<Json> owners = new ArrayList<>();
    for (int start = 0; start < values.length; start += NAMES.length) {
      var owner = new Json();
      for (int i = 0; i < NAMES.length; i++) {
        Object value = values[start + i];
        owner.with(NAMES[i], NAMES[i].equals("controller") ? value : Objects.toString(value, ""));
      }
      owners.add(owner);
    }
    return owners;
  }

  @Override
  public int weight() {
    int weight = 32;
    for (Object value : values) {
      weight += 8 + Json.weight(value);
    }
    return weight;
  }
}
