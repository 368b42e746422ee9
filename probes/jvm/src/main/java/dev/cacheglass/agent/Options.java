package dev.cacheglass.agent;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The agent's options, with the environment behind them. */
final class Options {
  private static final List<String> KNOWN =
      List.of("port", "name", "tokenFile", "discoveryDir", "tag", "history", "stop");
  private static final Pattern TOKEN = Pattern.compile("\\p{Graph}{1,1024}");

  private final Map<String, String> given = new HashMap<>();
  private final String history;

  /** Throws IllegalArgumentException, with words for the user, when an option is wrong. */
  Options(String text) {
    for (String option : text == null ? new String[0] : text.split("(?<!,),(?!,)")) {
      // A comma in a value is written twice.
      String[] sides = option.replace(",,", ",").split("=", 2);
      if (!option.isEmpty() && !KNOWN.contains(sides[0])) {
        throw new IllegalArgumentException(
            "\""
                + sides[0]
                + "\" is not an option of the agent. It takes "
                + String.join(", ", KNOWN)
                + ".");
      }
      given.put(sides[0], sides.length == 2 ? sides[1] : "");
    }
    history = Objects.toString(value("history", "CACHEGLASS_HISTORY"), "always").strip();
    if (!List.of("always", "attached").contains(history)) {
      throw new IllegalArgumentException(
          "The history must be \"always\" or \"attached\", not \"" + history + "\".");
    }
  }

  private String value(String option, String variable) {
    String value = given.containsKey(option) ? given.get(option) : System.getenv(variable);
    return value == null || value.isBlank() ? null : value;
  }

  boolean stop() {
    return given.containsKey("stop");
  }

  int port() {
    String port = Objects.toString(value("port", "CACHEGLASS_PORT"), "0").strip();
    if (!port.matches("\\d{1,5}") || Integer.parseInt(port) > 65535) {
      throw new IllegalArgumentException(
          "The port must be a number from 0 to 65535, not \"" + port + "\".");
    }
    return Integer.parseInt(port);
  }

  boolean historyAwaitsClient() {
    return history.equals("attached");
  }

  String tag() {
    return value("tag", "CACHEGLASS_TAG");
  }

  /** A random one, unless the user chose it. */
  String token() {
    String file = given.get("tokenFile");
    String token;
    try {
      token = file != null ? Files.readString(Path.of(file)) : value("token", "CACHEGLASS_TOKEN");
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "The token file " + file + " cannot be read (" + e.getClass().getSimpleName() + ").", e);
    }
    if (token == null) {
      return random(32);
    }
    if (!TOKEN.matcher(token.strip()).matches()) {
      throw new IllegalArgumentException(
          "The token must be 1 to 1024 printable ASCII characters, with no space.");
    }
    return token.strip();
  }

  static String random(int bytes) {
    byte[] random = new byte[bytes];
    new SecureRandom().nextBytes(random);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(random);
  }

  /** The JVM's user.home ignores the environment, which the editor goes by. */
  Path discoveryDir() {
    String chosen = value("discoveryDir", "CACHEGLASS_DISCOVERY_DIR");
    String home = System.getenv(File.separatorChar == '\\' ? "USERPROFILE" : "HOME");
    return chosen != null
        ? Path.of(chosen)
        : Path.of(
            home == null || home.isEmpty() ? System.getProperty("user.home") : home,
            ".cacheglass",
            "operators");
  }

  /** The jar's or main class's name, unless that says nothing; then the working folder's. */
  String name() {
    String chosen = value("name", "CACHEGLASS_NAME");
    if (chosen != null) {
      return chosen;
    }
    String command = System.getProperty("sun.java.command", "");
    Matcher jar =
        Pattern.compile("([^/\\\\]+?)(-\\d[^/\\\\]*?)?(-runner|-dev)?\\.jar( .*)?$")
            .matcher(command);
    String main = command.split(" ")[0];
    boolean isClass = main.matches("[\\w$]+(\\.[\\w$]+)*") && !main.endsWith(".jar");
    String name = !isClass && jar.find() ? jar.group(1) : main.substring(main.lastIndexOf('.') + 1);
    Path folder = Path.of(System.getProperty("user.dir")).getFileName();
    boolean bland =
        name.matches("(?i)|app|application|main|runner|quarkus-run|.*launcher")
            || name.matches("(?i)surefirebooter|ForkedBooter|GradleWorkerMain|RemoteTestRunner");
    return bland && folder != null ? folder.toString() : name.isEmpty() ? "operator" : name;
  }
}
