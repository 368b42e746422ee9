import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const ATTEMPTS = 30;
const PAUSE_MS = 200;

export async function openWalkthrough(extensionId: string): Promise<void> {
  const run = vscode.commands.executeCommand;
  const id = `${extensionId}#cacheglass.start`;
  // VS Code reads the walkthroughs on first use, and opens its own until it has. Unticking a step fails until then.
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    try {
      await run('welcome.markStepIncomplete', `${id}#example`);
      break;
    } catch {
      await sleep(PAUSE_MS);
    }
  }
  await run('workbench.action.openWalkthrough', id);
}
