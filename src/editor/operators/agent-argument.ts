import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, rename, rm } from 'node:fs/promises';
import * as path from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import { agentJar } from '../../package-files';
import type { Host } from '../core/host';

export async function copyAgentArgument(host: Host): Promise<void> {
  const argument = `-javaagent:${await writeAgentCopy(host)}`;
  await vscode.env.clipboard.writeText(/\s/.test(argument) ? `"${argument}"` : argument);
  void vscode.window.showInformationMessage(
    "Copied. Add it to the operator's JVM options, before -jar or the main class, and start the operator.",
  );
}

/** Keeps an argument that was copied under an earlier version of Cacheglass up to date. */
export function updateAgentCopy(host: Host): void {
  if (!existsSync(agentCopy(host))) return;
  writeAgentCopy(host).catch((error: unknown) =>
    host.log.warn(`The agent was not updated: ${messageOf(error)}`),
  );
}

/** The extension's own folder goes with each update, and a JVM does not start when its agent is missing. */
function agentCopy({ context }: Host): string {
  return path.join(context.globalStorageUri.fsPath, path.basename(agentJar));
}

/** Gives a path that always has the latest agent. */
export async function writeAgentCopy(host: Host): Promise<string> {
  const copy = agentCopy(host);
  if (existsSync(copy) && (await readFile(copy)).equals(await readFile(agentJar))) return copy;
  await mkdir(path.dirname(copy), { recursive: true });
  // A running JVM has the old file mapped, so it is replaced and not overwritten.
  const draft = `${copy}.${process.pid}`;
  await copyFile(agentJar, draft);
  try {
    await rename(draft, copy);
  } catch (error) {
    await rm(draft, { force: true });
    // Windows does not replace a file that a JVM holds. The earlier agent serves until the next activation.
    if (!existsSync(copy)) throw error;
    host.log.warn(`The agent was not updated: ${messageOf(error)}`);
  }
  return copy;
}
