package dev.cacheglass.agent.facts;

import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes names that are the same after a restart. */
final class Names {
  /** What JOSDK generates for something that the user left unnamed: a class and a hash. */
  private static final Pattern GENERATED =
      Pattern.compile("([\\w$]+(?:\\.[\\w$]+)*\\.[A-Z][\\w$]*)(?:#-?\\d+|@\\p{XDigit}+)");

  private Names() {}

  static String withoutHash(String name) {
    Matcher generated = GENERATED.matcher(name);
    return generated.matches() ? generated.group(1) : name;
  }

  static String unique(String name, Predicate<String> taken) {
    String candidate = name;
    for (int number = 2; taken.test(candidate); number++) {
      candidate = name + "-" + number;
    }
    return candidate;
  }
}
