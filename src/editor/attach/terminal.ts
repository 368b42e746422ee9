import * as path from 'node:path';
import * as vscode from 'vscode';
import { pathVariable, probeEnvironment } from '../../launch/environment';
import type { Host } from '../core/host';
import type { Launched } from './launched';
import { TERMINAL_NAME, TERMINAL_PROFILE } from './manifest';

export function registerTerminal(host: Host, launched: Launched): void {
  const options = async (): Promise<vscode.TerminalOptions> => ({
    name: TERMINAL_NAME,
    iconPath: new vscode.ThemeIcon('eye'),
    message: 'Cacheglass attaches to any operator that you start here, and keeps it for Open Recent Run.',
    env: { ...(await launched.environment()), ...(await terminalEnvironment()) },
  });
  const open = async () => {
    const terminal = vscode.window.createTerminal(await options());
    terminal.show();
    return terminal;
  };
  host.command('cacheglass.openOperatorTerminal', open);
  host.own(
    vscode.window.registerTerminalProfileProvider(TERMINAL_PROFILE, {
      async provideTerminalProfile() {
        if (!vscode.workspace.isTrusted) throw new Error(`Trust this workspace to use an ${TERMINAL_NAME}.`);
        const profile = new vscode.TerminalProfile(await options());
        // The editor may leave it in the background, and the user would then type into a plain terminal.
        const opening = vscode.window.onDidOpenTerminal((terminal) => {
          if (terminal.name !== TERMINAL_NAME) return;
          opening.dispose();
          terminal.show();
        });
        return profile;
      },
    }),
  );
  host.attachSections.push({
    title: 'Start one',
    order: 30,
    entries: () => [
      {
        label: `Open an ${TERMINAL_NAME}`,
        icon: 'terminal',
        description: 'what starts there attaches by itself',
        run: open,
      },
    ],
  });

  const resume = ({ name }: vscode.Terminal) => {
    if (name === TERMINAL_NAME && vscode.workspace.isTrusted) launched.watch();
  };
  vscode.window.terminals.forEach(resume);
  host.own(vscode.window.onDidOpenTerminal(resume));
}

async function terminalEnvironment(): Promise<Record<string, string>> {
  const inherited = inheritedEnvironment();
  const changed = await probeEnvironment(inherited);
  const name = pathVariable(inherited);
  const [wrapper] = changed[name]?.split(path.delimiter) ?? [];
  if (!wrapper) return changed;
  // A shell's profile often puts Go first on PATH. The editor's shell integration applies this after the profile.
  const first = `${wrapper}${path.delimiter}`.replaceAll(':', '\\x3a');
  return { ...changed, VSCODE_ENV_PREPEND: `${name}=${first}` };
}

/** What it would be in any other terminal. */
function inheritedEnvironment(): Record<string, string | undefined> {
  const system = process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'osx' : 'linux';
  const settings = vscode.workspace.getConfiguration('terminal.integrated.env');
  const configured = Object.entries(settings.get<Record<string, string | null>>(system) ?? {});
  return {
    ...process.env,
    ...Object.fromEntries(
      configured.map(([name, value]) => [
        name,
        value?.replace(/\$\{env:(\w+)\}/g, (_, other: string) => process.env[other] ?? ''),
      ]),
    ),
  };
}
