import * as vscode from 'vscode';
import type { Host } from '../core/host';

export function register(host: Host): void {
  host.command('cacheglass.addGoProbe', async (goMod?: unknown) => {
    const { addProbe } = await import('./add-probe');
    await addProbe(goMod instanceof vscode.Uri ? goMod : undefined);
  });
}
