// Runs a credential plugin once, by client-go's ExecCredential protocol.
import spawn from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import * as path from 'node:path';
import * as z from 'zod';
import type { ExecEntry } from './kubeconfig-file';
import type { CredentialPlugin, LoginPrompt, LoginView } from './login-prompt';

const TIMEOUT_MS = 120_000;
const KILL_AFTER_MS = 2000;
const MAX_OUTPUT_BYTES = 1 << 20;

export interface PluginCredential {
  token?: string;
  cert?: string;
  key?: string;
  /** Infinity when the plugin names no time. */
  expiresAt: number;
}

export interface PluginCall {
  plugin: CredentialPlugin;
  exec: ExecEntry;
  /** For a plugin with `provideClusterInfo`. */
  cluster?: object;
  prompt: LoginPrompt;
}

/** A plugin gave no credential. The message never holds what it printed, since a report may quote it. */
export class LoginError extends Error {
  constructor(
    { command, context }: CredentialPlugin,
    problem: string,
    /** The user cancelled the login, or let it time out. */
    readonly declined = false,
  ) {
    super(`The credential plugin ${path.basename(command)} of context "${context}" ${problem}`);
  }
}

const ExecCredential = z.object({
  status: z.object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.string().nullish(),
  }),
});

export async function runPlugin(call: PluginCall, abandoned: AbortSignal): Promise<PluginCredential> {
  const { plugin, exec, prompt } = call;
  if (exec.interactiveMode === 'Always' && !prompt.interactive)
    throw new LoginError(plugin, 'needs a terminal (interactiveMode: Always), and there is none here.');
  const stop = new AbortController();
  const cancelled = new LoginError(plugin, 'was cancelled.', true);
  const cancel = () => stop.abort(cancelled);
  const { timeoutMs = TIMEOUT_MS } = prompt;
  const overdue = new LoginError(plugin, `did not finish in ${timeoutMs / 1000} s.`, true);
  const timer = setTimeout(() => stop.abort(overdue), timeoutMs);
  abandoned.addEventListener('abort', cancel);
  const view = prompt.open(plugin, cancel);
  try {
    const credential = readCredential(plugin, await outputOf(call, view, stop));
    view.close();
    return credential;
  } catch (error) {
    view.close(error === cancelled ? undefined : (error as Error));
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

async function outputOf(call: PluginCall, view: LoginView, stop: AbortController): Promise<string> {
  const { plugin, exec, cluster, prompt } = call;
  const interactive = prompt.interactive && exec.interactiveMode !== 'Never';
  const apiVersion = exec.apiVersion ?? 'client.authentication.k8s.io/v1beta1';
  const info = JSON.stringify({ kind: 'ExecCredential', apiVersion, spec: { cluster, interactive } });
  const child = spawn(plugin.command, plugin.args, {
    env: { ...process.env, ...plugin.env, KUBERNETES_EXEC_INFO: info },
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', view.print ? 'pipe' : 'inherit'],
    windowsHide: !interactive,
  });
  const endWithUs = () => child.kill();
  process.once('exit', endWithUs);
  child.stderr?.setEncoding('utf8').on('data', (text: string) => view.print?.(text));
  const chunks: Buffer[] = [];
  let size = 0;
  child.stdout!.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_OUTPUT_BYTES) stop.abort(new LoginError(plugin, 'printed over 1 MB.'));
  });
  try {
    // Not "close": a browser that the plugin has opened may hold its stderr for good.
    await Promise.all([
      once(child, 'exit', { signal: stop.signal }),
      once(child.stdout!, 'end', { signal: stop.signal }),
    ]);
  } catch (error) {
    terminate(child);
    stop.signal.throwIfAborted();
    const { code } = error as NodeJS.ErrnoException;
    const problem = code === 'ENOENT' ? `was not found. ${exec.installHint ?? ''}` : `cannot run (${code}).`;
    throw new LoginError(plugin, problem.replace(/\s+/g, ' ').trim());
  } finally {
    process.off('exit', endWithUs);
    (child.stderr as Socket | null)?.unref();
  }
  if (child.exitCode !== 0)
    throw new LoginError(plugin, `failed (${child.signalCode ?? `exit code ${child.exitCode}`}).`);
  return Buffer.concat(chunks).toString();
}

/** Only the plugin itself: its children may include the user's browser. */
function terminate(child: ChildProcess): void {
  child.stdout?.destroy();
  if (child.pid === undefined || !child.kill()) return;
  const timer = setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS);
  child.once('exit', () => clearTimeout(timer));
}

function readCredential(plugin: CredentialPlugin, output: string): PluginCredential {
  let status;
  try {
    ({ status } = ExecCredential.parse(JSON.parse(output)));
  } catch {
    throw new LoginError(plugin, 'did not print an ExecCredential in JSON.');
  }
  const [token, cert, key] = [status.token, status.clientCertificateData, status.clientKeyData].map(
    (value) => value || undefined,
  );
  if (!cert !== !key || !(token ?? cert))
    throw new LoginError(plugin, 'gave neither a token nor a certificate with its key.');
  return { token, cert, key, expiresAt: Date.parse(status.expirationTimestamp ?? '') || Infinity };
}
