package dev.cacheglass.agent;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Uses jdk.attach, and so is loaded only once that module is known to be there. */
final class AgentLoader {
  /** The system property that Agent sets. Naming that class would compile it for Java 11. */
  private static final String OUTCOME = "cacheglass.outcome";

  private static final String RESTART = " Restart it with -javaagent instead.";

  private AgentLoader() {}

  /** Gives "ok" or "error", then words for the user. */
  static String load(String pid, String options) {
    String process = "error Process " + pid;
    if (ProcessHandle.of(Long.parseLong(pid)).isEmpty()) {
      return process + " does not exist.";
    }
    // Attaching sends SIGQUIT, which ends a program that is not a JVM.
    if (!isJvm(pid)) {
      return process
          + " is not a JVM of this user that accepts attaching. A native image takes no agent. A"
          + " JVM with -XX:+DisableAttachMechanism needs -javaagent at its start.";
    }
    try {
      Path jar =
          Path.of(AgentLoader.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      VirtualMachine target = VirtualMachine.attach(pid);
      try {
        target.loadAgent(jar.toString(), options);
        return target
            .getSystemProperties()
            .getProperty(OUTCOME, process + " loaded the agent, but it did not answer.");
      } finally {
        target.detach();
      }
    } catch (AttachNotSupportedException e) {
      return process
          + " has attaching disabled, or does not respond ("
          + e.getMessage()
          + ")."
          + RESTART;
    } catch (AgentLoadException | AgentInitializationException e) {
      String reason = String.valueOf(e.getMessage());
      return reason.contains("EnableDynamicAgentLoading")
          ? process + " runs with -XX:-EnableDynamicAgentLoading." + RESTART
          : process
              + " could not load the agent ("
              + reason
              + "). Its runtime needs the java.instrument module, and must be able to read the"
              + " jar.";
    } catch (IOException | URISyntaxException e) {
      return process
          + " could not be reached ("
          + e.getMessage()
          + "). Run the command as the user who owns it.";
    }
  }

  /** A JVM without performance counters is not listed, but on Linux its memory map shows it. */
  private static boolean isJvm(String pid) {
    // Cacheglass sets this once it has seen the JVM's library in the process.
    if (pid.equals(System.getProperty("cacheglass.checkedJvm"))
        || VirtualMachine.list().stream().anyMatch(each -> each.id().equals(pid))) {
      return true;
    }
    try (Stream<String> maps =
        Files.lines(Path.of("/proc", pid, "maps"), StandardCharsets.ISO_8859_1)) {
      return maps.anyMatch(line -> line.contains("/libjvm."));
    } catch (IOException e) {
      return false;
    }
  }
}
