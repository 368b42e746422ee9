import * as vscode from 'vscode';
import { attachOnce } from '../core/attach';
import type { AttachEntry, Host } from '../core/host';
import { jvm, live } from '../core/on-demand';
import { pickSession } from '../core/pick';
import { ask } from '../core/search';
import { inert } from '../core/text';
import { withProgress } from './progress';

/** Loading the agent into a JVM that is already running, and taking it out again. */
export function registerProcesses(host: Host): void {
  host.attachSections.push({ title: 'Running without a probe', order: 10, entries: () => entries(host) });
  host.command('cacheglass.attachToProcess', async (pid: unknown) =>
    attachToProcess(host, typeof pid === 'number' ? pid : await askForPid()),
  );
  host.command('cacheglass.stopProbe', (argument: unknown) => stop(host, argument));
}

async function entries(host: Host): Promise<AttachEntry[]> {
  const [{ listOperatorJvms }, { discover }] = [await jvm(), await live()];
  const [jvms, probed] = await Promise.all([listOperatorJvms(), discover()]);
  return jvms
    .filter(({ pid }) => !probed.some((announcement) => announcement.pid === pid))
    .map(({ pid, name, cwd }) => ({
      label: name,
      icon: 'server-process',
      description: `pid ${pid} · loads the agent`,
      detail: cwd,
      run: () => attachToProcess(host, pid, name),
    }));
}

async function askForPid(): Promise<number> {
  const validateInput = (text: string) =>
    /^\s*[1-9]\d{0,9}\s*$/.test(text) ? undefined : 'A pid is a number.';
  return Number(
    await ask({ title: 'Attach to Process', prompt: "The operator's process id", validateInput }),
  );
}

async function attachToProcess(host: Host, pid: number, name?: string): Promise<void> {
  const [{ checkJvm, pidTarget }, { discover }] = [await jvm(), await live()];
  const subject = name ? `${name} (pid ${pid})` : `process ${pid}`;
  if (!(await discover()).some((announcement) => announcement.pid === pid)) {
    await checkJvm(pid);
    const detail =
      'The operator keeps running, and its caches stay as they are. The agent only reads, and answers on a loopback port behind a token. "Stop Probe" takes it out again.';
    const question = inert(`Load the Cacheglass agent into ${subject}?`);
    if (!(await vscode.window.showInformationMessage(question, { modal: true, detail }, 'Load Agent')))
      return;
  }
  const session = await withProgress(`Attaching to ${subject}`, async () =>
    attachOnce(host, await pidTarget(pid)),
  );
  await host.reveal({ sessionId: session.id });
}

async function stop(host: Host, argument: unknown): Promise<void> {
  const { id, info } = await pickSession(host, argument);
  if (info.probe.language !== 'java')
    throw new Error(
      `The probe of ${info.name} is built into it. Start it without CACHEGLASS_ENABLE instead.`,
    );
  const [{ stopProbe }, { discover }] = [await jvm(), await live()];
  // The pid that a pod or a recording reports means some other process here.
  const local = (await discover()).find(({ instance }) => instance === info.instance);
  if (!local) {
    throw new Error(
      `${info.name} is not running on this machine, so its probe cannot be stopped from here. For a pod, take the agent out of its Deployment.`,
    );
  }
  await withProgress(`Stopping the probe of ${info.name}`, () => stopProbe(local.pid));
  host.sessions.remove(id);
}
