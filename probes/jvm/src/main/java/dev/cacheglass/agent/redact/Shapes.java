package dev.cacheglass.agent.redact;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds what is a credential by its form, whatever its value. Each search is linear in the text.
 */
final class Shapes {
  private static final Pattern CREDENTIAL_NAME =
      Pattern.compile(
          "(?i)password|passwd|_pwd|_pass|secret|token|credential|(?:api|access|private)[_.-]?key");
  private static final Pattern ABOUT_CREDENTIAL =
      Pattern.compile("(?i)(?:name|namespace|file|path|dir|url|uri|endpoint|id|ttl)$");

  /** A quotation mark, however often it is escaped. */
  private static final String QUOTE = "\\\\{0,7}+[\"']";

  private static final String KEY =
      "(?:password|passwd|secret|token|(?:api|access|secret|private)[_.-]?key)";

  /** The first group of each is hidden. */
  private static final Pattern[] SPANS = {
    Pattern.compile("://[^\\s/:@\"]{0,256}+:([^\\s/\"]{1,512})@"),
    Pattern.compile("Bearer ++([\\w.~+/=-]{16,}+)"),
    Pattern.compile(
        "(?i)authorization(?:"
            + QUOTE
            + ")? ?[:=] ?(?:\\[]string\\{|\\[)?(?:"
            + QUOTE
            + ")?(?:(?:basic|bearer|token|negotiate|apikey) ++)?"
            + "((?:digest|aws4-\\S++|oauth) [^\\r\\n]++|[^\\s\"'\\\\,;\\[\\]{}]++)"),
  };

  /** A value follows each. */
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?i)"
              + KEY
              + "(?:=| = |"
              + QUOTE
              + " ?: ?(?="
              + QUOTE
              + "))|(?:password|passwd)(?:: ++|:(?="
              + QUOTE
              + "))");

  private static final Pattern VARIABLE =
      Pattern.compile(
          String.format(
              "(?i)name(?:%1$s)?[:=] ?(?:%1$s)?([\\w.-]{1,256}+)(?:%1$s)?,?\\s{0,64}+(?:%1$s)?"
                  + "value(?:%1$s)?[:=] ?",
              QUOTE));
  private static final Pattern OPENING_QUOTE = Pattern.compile(QUOTE);
  private static final Pattern BARE_VALUE =
      Pattern.compile("[^\\s\"'&,;(){}\\[\\]][^\\s\"&,;)}]*+");
  private static final Pattern PEM_BEGIN = Pattern.compile("-----BEGIN [A-Z0-9 ]{1,64}+-----");
  private static final Pattern PEM_END = Pattern.compile("-----END [A-Z0-9 ]{1,64}+-----");
  private static final Pattern PRINTS_SECRET =
      Pattern.compile("\\bSecret[({]|kind" + QUOTE + " ?: ?" + QUOTE + "Secret\\b|[sS]tringData");
  private static final Pattern SECRET_MEMBER =
      Pattern.compile(
          "\\b(?:[dD]ata|[sS]tringData|[aA]nnotations)(?:" + QUOTE + ")? ?[:=] ?(?=\\{|map\\[)");
  private static final Pattern GO_MAP_TYPE = Pattern.compile("map\\[string](?:\\[])?\\w++(?=\\{)");

  private Shapes() {}

  static boolean namesCredential(String name) {
    return CREDENTIAL_NAME.matcher(name).find() && !ABOUT_CREDENTIAL.matcher(name).find();
  }

  static void find(String text, Masks masks) {
    if (text.indexOf(':') >= 0 || text.indexOf('=') >= 0) {
      findAssignments(text, masks);
      findVariables(text, masks);
      findPrintedSecret(text, masks);
    }
    for (Pattern shape : SPANS) {
      for (Matcher span = shape.matcher(text); span.find(); ) {
        masks.add(span.start(1), span.end(1));
      }
    }
    Matcher begin = PEM_BEGIN.matcher(text);
    Matcher end = PEM_END.matcher(text);
    for (int at = 0; begin.find(at); masks.add(begin.start(), at)) {
      at = end.find(begin.end()) ? end.end() : text.length();
    }
  }

  private static void findAssignments(String text, Masks masks) {
    Matcher name = ASSIGNMENT.matcher(text);
    for (int at = 0; name.find(at); ) {
      at = hideValue(text, name.end(), masks);
    }
  }

  private static void findVariables(String text, Masks masks) {
    Matcher variable = VARIABLE.matcher(text);
    for (int at = 0; variable.find(at); ) {
      at =
          namesCredential(variable.group(1))
              ? hideValue(text, variable.end(), masks)
              : variable.end();
    }
  }

  /** Hides the quoted or bare value that starts here, and gives its end. */
  private static int hideValue(String text, int start, Masks masks) {
    Matcher quote = OPENING_QUOTE.matcher(text).region(start, text.length());
    if (quote.lookingAt()) {
      int end = closingQuote(text, quote.end(), quote.group());
      masks.add(quote.end(), end);
      return end;
    }
    Matcher bare = BARE_VALUE.matcher(text).region(start, text.length());
    if (!bare.lookingAt() || bare.group().equals("null")) {
      return start;
    }
    masks.add(start, bare.end());
    return bare.end();
  }

  /** A quotation mark inside the value has more backslashes than those around it. */
  private static int closingQuote(String text, int from, String quote) {
    int level = quote.length();
    int backslashes = 0;
    for (int at = from; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == quote.charAt(level - 1) && backslashes % (2 * level) == level - 1) {
        return at - level + 1;
      }
      backslashes = next == '\\' ? backslashes + 1 : 0;
    }
    return text.length();
  }

  private static void findPrintedSecret(String text, Masks masks) {
    if (!PRINTS_SECRET.matcher(text).find()) {
      return;
    }
    Matcher member = SECRET_MEMBER.matcher(text);
    for (int at = 0; member.find(at); masks.add(member.end(), at)) {
      Matcher type = GO_MAP_TYPE.matcher(text).region(member.end(), text.length());
      at = closingBracket(text, type.lookingAt() ? type.end() : member.end());
    }
  }

  /** A bracket that the next member does not follow belongs to a value. */
  private static int closingBracket(String text, int from) {
    int depth = 0;
    for (int at = from; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == '{' || next == '[') {
        depth++;
      } else if ((next == '}' || next == ']') && --depth <= 0) {
        if (at + 1 == text.length() || ",)} \r\n".indexOf(text.charAt(at + 1)) >= 0) {
          return at + 1;
        }
      }
    }
    return text.length();
  }
}
