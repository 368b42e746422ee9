package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.http.Refusal;
import dev.cacheglass.agent.josdk.External;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Unreadable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Kubernetes' label selectors. fabric8 only sends them, and has no parser. */
final class LabelSelector {
  private static final String SPACE = "[ \t\r\n]";
  private static final String WORD = "[^ \t\r\n,()!=<>]";
  private static final Pattern REQUIREMENT =
      Pattern.compile(
          String.format(
              "%2$s*+(?:!%2$s*+(?<absent>%1$s++)|(?<key>%1$s++)%2$s*+"
                  + "(?:(?<operator>==|!=|[=<>])%2$s*+(?<value>%1$s*+)"
                  + "|(?<set>in|notin)%2$s*+\\((?<values>[^()]*+)\\))?)%2$s*+(?<end>,|\\z)",
              WORD, SPACE));
  private static final String NAME = "[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
  private static final String DNS_LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?";
  private static final Pattern VALUE = Pattern.compile("(?:" + NAME + ")?");
  private static final Pattern KEY =
      Pattern.compile("(?:(?=[^/]{1,253}/)" + DNS_LABEL + "(?:\\." + DNS_LABEL + ")*/)?" + NAME);

  /** The API server takes empty values in a set, except after an even run of commas at its end. */
  private static final Pattern PAIRED_COMMAS = Pattern.compile("(?<!,)(?:,,)++$");

  private final List<Predicate<Map<String, String>>> requirements = new ArrayList<>();

  /** Null and blank text select everything. */
  LabelSelector(String text) {
    if (text == null || text.matches(SPACE + "*")) {
      return;
    }
    Matcher next = REQUIREMENT.matcher(text);
    int at = 0;
    do {
      if (!next.region(at, text.length()).lookingAt()) {
        throw invalid("no requirement can be read at offset " + at);
      }
      requirements.add(requirement(next));
      at = next.end();
    } while (next.group("end").equals(","));
  }

  private static Predicate<Map<String, String>> requirement(Matcher parts) {
    boolean absent = parts.group("absent") != null;
    String key = checked(KEY, "key", parts.group(absent ? "absent" : "key"));
    boolean set = parts.group("set") != null;
    String operator = parts.group(set ? "set" : "operator");
    if (operator == null) {
      return labels -> labels.containsKey(key) != absent;
    }
    if (set && PAIRED_COMMAS.matcher(parts.group("values").replaceAll(SPACE, "")).find()) {
      throw invalid("a value is missing before the closing parenthesis");
    }
    Set<String> values = new HashSet<>();
    for (String value : parts.group(set ? "values" : "value").split(",", -1)) {
      values.add(
          checked(VALUE, "value", value.replaceAll("^" + SPACE + "+|" + SPACE + "+\\z", "")));
    }
    if (operator.equals("<") || operator.equals(">")) {
      Long bound = integer(parts.group("value"));
      if (bound == null) {
        throw invalid(operator + " needs a whole number");
      }
      int sign = operator.equals("<") ? -1 : 1;
      return labels -> {
        Long value = integer(labels.get(key));
        return value != null && Long.signum(value.compareTo(bound)) == sign;
      };
    }
    boolean negated = operator.equals("!=") || operator.equals("notin");
    return labels -> values.contains(labels.get(key)) != negated;
  }

  private static Long integer(String text) {
    if (text == null || text.isEmpty() || !Character.isDigit(text.charAt(0))) {
      return null;
    }
    try {
      return Long.valueOf(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  private static String checked(Pattern form, String what, String text) {
    if (!form.matcher(text).matches()) {
      throw invalid("\"" + text + "\" is not a label " + what);
    }
    return text;
  }

  private static Refusal invalid(String why) {
    return new Refusal(400, "invalid-selector", "The label selector is invalid: " + why + ".");
  }

  /** An external resource has no labels. */
  boolean matches(Object object) {
    if (requirements.isEmpty()) {
      return true;
    }
    boolean labelled = object != null && !(object instanceof External);
    Map<String, String> labels;
    try {
      labels = labelled ? Resources.labels(Resources.metadata(object)) : Map.of();
    } catch (Unreadable e) {
      // One broken object must not hide those that match.
      return false;
    }
    for (var requirement : requirements) {
      if (!requirement.test(labels)) {
        return false;
      }
    }
    return true;
  }
}
