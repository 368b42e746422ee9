package dev.cacheglass.agent.facts;

import dev.cacheglass.agent.josdk.ApiPath;
import dev.cacheglass.agent.memory.Budget;
import dev.cacheglass.agent.memory.Footprint;
import dev.cacheglass.agent.redact.Redaction;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Trees;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the fields in which what a write sent differs from what was there, or from what was stored.
 */
public final class WrittenFields {
  private static final int MAX_FIELDS = 20;

  /** A tree that is parsed from JSON takes up to this many bytes for each character. */
  private static final int PARSED_BYTES = 12;

  /** The object's identity, and what the server and JOSDK change on every write. */
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "/(?:apiVersion|kind|metadata/(?:resourceVersion|managedFields|generation|uid"
              + "|creationTimestamp|name|namespace|selfLink"
              + "|annotations/javaoperatorsdk\\.io~1previous))");

  /** What the server matches the items of a list by, when it merges or reorders them. */
  private static final List<String> ITEM_KEYS =
      List.of("name", "type", "uid", "containerPort", "port", "mountPath");

  final String verb;
  final ApiPath path;
  private final ControllerFacts controller;
  private final Object cached;
  private final String body;
  private final byte[] answer;
  private final List<Supplier<Json>> altered = new ArrayList<>(0);
  private final List<Supplier<Json>> changed = new ArrayList<>(0);
  private Bodies bodies;

  /** The cached object is null when there was none. */
  public WrittenFields(
      ControllerFacts controller,
      String verb,
      ApiPath path,
      Object cached,
      String body,
      byte[] answer) {
    this.controller = controller;
    this.verb = verb;
    this.path = path;
    this.cached = cached;
    this.body = body;
    this.answer = answer;
  }

  long weight(long cap) {
    return 640 + Json.weight(body) + answer.length + new Footprint(cached, cap).retained();
  }

  /**
   * Those that the server altered come first. Null for a subresource that is no part of its object.
   */
  List<Json> find(Budget budget, Bodies describer) {
    if (path.subresource != null && !path.subresource.equals("status")) {
      return null;
    }
    bodies = describer;

    try (Budget.Lease parsed = budget.lease((long) PARSED_BYTES * (body.length() + answer.length));
        Budget.Lease converted = bodies.roomFor(cached)) {
      Object before = cached != null ? Bodies.tree(controller, cached) : null;
      Object sent = Trees.parse(body);
      Object stored = Trees.parse(new String(answer, StandardCharsets.UTF_8));
      Redaction root = path.isOfSecrets() ? Redaction.SECRET : Redaction.RESOURCE;
      if (sent instanceof List) {
        compareOperations(root, before, Trees.items(sent), stored);
      } else {
        compare("", root, before, path.isOfSecrets() ? withEncodedData(sent) : sent, stored);
      }
      return Stream.concat(altered.stream(), changed.stream())
          .limit(MAX_FIELDS)
          .map(Supplier::get)
          .collect(Collectors.toCollection(ArrayList::new));
    }
  }

  /** The server stores a Secret's stringData as data, which is no loss. */
  private static Object withEncodedData(Object secret) {
    Map<String, Object> members = Trees.members(secret);
    Map<String, Object> data = new LinkedHashMap<>(Trees.members(members.get("data")));
    Trees.members(members.remove("stringData"))
        .forEach(
            (name, value) ->
                data.put(
                    name,
                    Base64.getEncoder()
                        .encodeToString(String.valueOf(value).getBytes(StandardCharsets.UTF_8))));
    if (!data.isEmpty()) {
      members.put("data", data);
    }
    return secret;
  }

  /**
   * A JSON patch. Its indexes count in a list that it is changing, so its moves are not followed.
   */
  private void compareOperations(
      Redaction root, Object before, List<Object> operations, Object stored) {
    Set<Object> shifted = new HashSet<>();
    for (Object operation : operations) {
      String pointer = String.valueOf(Trees.child(operation, "path"));
      if (!"replace".equals(Trees.child(operation, "op")) && pointer.matches(".*/(?:\\d+|-)")) {
        shifted.add(pointer.substring(0, pointer.lastIndexOf('/')));
      }
    }
    Set<String> compared = new HashSet<>();
    for (Object operation : operations) {
      if (!List.of("add", "replace", "remove").contains(Trees.child(operation, "op"))) {
        continue;
      }
      String pointer = "";
      Redaction redaction = root;
      Object was = before;
      Object is = stored;
      String[] steps = ((String) Trees.child(operation, "path")).split("/", -1);
      for (int i = 1; i < steps.length && !shifted.contains(pointer); i++) {
        String name = steps[i].replace("~1", "/").replace("~0", "~");
        pointer += "/" + steps[i];
        redaction =
            was instanceof List || is instanceof List ? redaction : redaction.below(name, was, is);
        was = Trees.child(was, name);
        is = Trees.child(is, name);
      }
      boolean inShiftedList = shifted.contains(pointer) && is instanceof List;
      boolean intoSecret = root == Redaction.SECRET && pointer.startsWith("/stringData");
      if (compared.add(pointer) && !intoSecret) {
        compare(pointer, redaction, was, inShiftedList ? is : Trees.child(operation, "value"), is);
      }
    }
  }

  private void compare(
      String pointer, Redaction redaction, Object before, Object sent, Object stored) {
    if (BOOKKEEPING.matcher(pointer).matches()) {
      return;
    }
    if (sent instanceof Map && (stored == null || stored instanceof Map)) {
      compareMembers(pointer, redaction, before, Trees.members(sent), stored);
    } else if (sent instanceof List && stored instanceof List && isAligned(before, sent)) {
      List<Object> items = Trees.items(sent);
      for (int i = 0; i < items.size(); i++) {
        compare(
            pointer + "/" + i,
            redaction,
            match(items, i, before),
            items.get(i),
            match(items, i, stored));
      }
    } else {
      boolean kept = covers(stored, sent);
      List<Supplier<Json>> found = kept ? changed : altered;
      boolean differs =
          !kept || cached != null && !(covers(before, sent) && isAligned(before, sent));
      if (differs && found.size() < MAX_FIELDS) {
        found.add(
            () ->
                Json.of("path", pointer)
                    .with("before", bodies.excerpt(redaction, before))
                    .with("sent", bodies.excerpt(redaction, sent))
                    .with("stored", bodies.excerpt(redaction, stored)));
      }
    }
  }

  private void compareMembers(
      String pointer, Redaction redaction, Object before, Map<String, Object> sent, Object stored) {
    Set<String> names = new LinkedHashSet<>(sent.keySet());
    // An update or an apply removes a field by leaving it out.
    for (String name : Trees.members(before).keySet()) {
      if (!verb.equals("patch") && Trees.members(stored).get(name) == null) {
        names.add(name);
      }
    }
    for (String name : names) {
      // The directives of a strategic merge patch are no fields.
      if (!name.startsWith("$")) {
        compare(
            pointer + Trees.step(name),
            redaction.below(name, before, sent, stored),
            Trees.members(before).get(name),
            sent.get(name),
            Trees.child(stored, name));
      }
    }
  }

  /**
   * A whole list that has lost items is told as a whole. A patch or an apply may send only some.
   */
  private boolean isAligned(Object before, Object sent) {
    List<Object> items = Trees.items(sent);
    boolean merges = !verb.equals("update") && keyOf(items) != null;
    return merges || Trees.items(before).size() <= items.size();
  }

  /** The member that tells the items apart, or null. */
  private static String keyOf(List<Object> items) {
    for (String key : items.isEmpty() ? List.<String>of() : ITEM_KEYS) {
      Set<Object> values = new HashSet<>();
      if (items.stream()
          .map(item -> Trees.members(item).get(key))
          .allMatch(value -> value != null && values.add(value))) {
        return key;
      }
    }
    return null;
  }

  /**
   * The item of another list that stands for this one: by its key, by its value or by its place.
   */
  private static Object match(List<Object> items, int index, Object list) {
    Object item = items.get(index);
    List<Object> others = Trees.items(list);
    Object inPlace = index < others.size() ? others.get(index) : null;
    if (covers(inPlace, item)) {
      return inPlace;
    }
    String key = keyOf(items);
    for (Object other : others) {
      if (key == null
          ? covers(other, item)
          : covers(Trees.members(other).get(key), Trees.child(item, key))) {
        return other;
      }
    }
    return key == null ? inPlace : null;
  }

  /** Whether a value has all that was sent. It may have more, as the server adds defaults. */
  private static boolean covers(Object value, Object sent) {
    if (value == null) {
      return isEmpty(sent);
    } else if (sent instanceof Map) {
      return value instanceof Map
          && Trees.members(sent).entrySet().stream()
              .allMatch(each -> covers(Trees.child(value, each.getKey()), each.getValue()));
    } else if (sent instanceof List) {
      List<Object> items = Trees.items(sent);
      return value instanceof List
          && IntStream.range(0, items.size())
              .allMatch(i -> covers(Trees.child(value, "" + i), items.get(i)));
    } else if (sent instanceof Number && value instanceof Number) {
      return new BigDecimal(sent.toString()).compareTo(new BigDecimal(value.toString())) == 0;
    }
    return sent == null ? isEmpty(value) : sent.equals(value);
  }

  private static boolean isEmpty(Object value) {
    return value == null
        || value instanceof List && Trees.items(value).isEmpty()
        || value instanceof Map
            && Trees.members(value).values().stream().allMatch(WrittenFields::isEmpty);
  }
}
