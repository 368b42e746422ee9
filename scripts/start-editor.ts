// Opens the demo's editor, in a profile of its own so that the user's settings and extensions are left alone.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { packageFile } from '../src/package-files';
import { editorProfile, packageExtension, startCodeServer, workbenchUrl } from '../dev/editor-server';
import { Child } from '../dev/processes';
import { findProgram } from '../dev/tools';

export interface Editor {
  /** It ends when the user closes a desktop editor. */
  process: Child;
  instructions: string;
}

export async function openEditor(folder: string, file: string, kubeconfig: string): Promise<Editor> {
  const settings = {
    'cacheglass.autoAttach': true,
    'window.autoDetectColorScheme': true,
    'cacheglass.kubeconfig': kubeconfig,
  };
  const desktop = desktopEditor();
  if (desktop) {
    const { folder: profile, args } = editorProfile(settings);
    const options = [
      '--wait',
      '--new-window',
      '--disable-workspace-trust',
      `--extensionDevelopmentPath=${packageFile()}`,
    ];
    process.prependListener('exit', () => closeDesktopEditor(profile));
    const child = new Child(desktop, [...args, ...options, folder, file]);
    return { process: child, instructions: `VS Code is opening, with a profile in ${profile}.` };
  }
  const vsix = await packageExtension();
  // The editor has a terminal, and every user of this machine can reach a port on loopback.
  const password = randomBytes(6).toString('hex');
  const { url, server } = await startCodeServer({ vsix, settings, password });
  return {
    process: server,
    instructions: `Open this in a browser, with the password ${password}\n\n  ${workbenchUrl(url, folder, { openFile: file })}`,
  };
}

/** `code` starts the editor apart from itself. The editor writes its pid into the profile, which only the demo uses. */
function closeDesktopEditor(profile: string): void {
  try {
    const pid = Number(readFileSync(path.join(profile, 'data', 'code.lock'), 'utf8'));
    if (pid > 0) process.kill(pid, 'SIGKILL');
  } catch {
    // The user has closed it.
  }
}

function desktopEditor(): string | undefined {
  const { CACHEGLASS_CODE_SERVER, DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (CACHEGLASS_CODE_SERVER || (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY))
    return undefined;
  return (
    findProgram('code') ??
    findProgram('code', ['/Applications/Visual Studio Code.app/Contents/Resources/app/bin'])
  );
}
