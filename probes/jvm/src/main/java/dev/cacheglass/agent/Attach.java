package dev.cacheglass.agent;

import java.util.List;

/** The jar's command line, which loads the agent into a JVM that is already running. */
public final class Attach {
  private static final String USAGE =
      "Usage: java -jar cacheglass-agent.jar attach PID [OPTION,...]\n"
          + "       java -jar cacheglass-agent.jar stop PID";

  private Attach() {}

  public static void main(String[] arguments) {
    String outcome = run(List.of(arguments));
    boolean ok = outcome.startsWith("ok ");
    (ok ? System.out : System.err).println(outcome.substring(outcome.indexOf(' ') + 1));
    System.exit(ok ? 0 : 1);
  }

  private static String run(List<String> arguments) {
    if (arguments.size() < 2
        || !arguments.get(0).matches("attach|stop")
        || !arguments.get(1).matches("[1-9]\\d{0,9}")) {
      return "error " + USAGE;
    }
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      return "error This Java runtime lacks the jdk.attach module. Run the command with a full"
          + " JDK.";
    }
    boolean stop = arguments.get(0).equals("stop");
    String options = stop ? "stop" : String.join(",", arguments.subList(2, arguments.size()));
    return AgentLoader.load(arguments.get(1), options);
  }
}
