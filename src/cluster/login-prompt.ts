import { isatty } from 'node:tty';

/** The program that a kubeconfig names under `exec`, as the user should know it. */
export interface CredentialPlugin {
  context: string;
  server: string;
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** One run of a plugin, while it is on show. */
export interface LoginView {
  /** Gets what the plugin writes to stderr. Without it, the plugin writes to our own. */
  print?(text: string): void;
  /** With the error, when the plugin gave no credential and was not cancelled. */
  close(failure?: Error): void;
}

/** Where a credential plugin meets the user. */
export interface LoginPrompt {
  /** Whether the plugin may read our standard input. */
  readonly interactive: boolean;
  /** Two minutes unless given. */
  readonly timeoutMs?: number;
  /** Asked before each run. It gives the reason, when the plugin must not run. */
  refusal?(plugin: CredentialPlugin): string | undefined;
  open(plugin: CredentialPlugin, cancel: () => void): LoginView;
}

const SILENCE_MS = 3000;

/** As in kubectl, the plugin has the terminal, and Ctrl+C ends it with us. */
export const terminalPrompt: LoginPrompt = {
  get interactive() {
    return isatty(0);
  },
  open({ context, command }) {
    const notice = `Waiting for ${command}, the credential plugin of context "${context}". Ctrl+C cancels.\n`;
    // A line of ours would break into a question that the plugin is asking.
    const timer = this.interactive ? undefined : setTimeout(() => process.stderr.write(notice), SILENCE_MS);
    return { close: () => clearTimeout(timer) };
  },
};
