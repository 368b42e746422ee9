import * as vscode from 'vscode';
import type { Host } from '../core/host';
import { writeAgentCopy } from '../operators/agent-argument';
import { withAgent } from './java-options';
import type { Launched } from './launched';
import { TERMINAL_NAME, TERMINAL_PROFILE } from './manifest';

export function registerTerminal(host: Host, launched: Launched): void {
  const options = async (): Promise<vscode.TerminalOptions> => ({
    name: TERMINAL_NAME,
    iconPath: new vscode.ThemeIcon('eye'),
    message: 'Cacheglass attaches to any operator that you start here.',
    env: {
      ...(await launched.environment()),
      JAVA_TOOL_OPTIONS: withAgent(inheritedJavaOptions(), await writeAgentCopy(host)),
      CACHEGLASS_ENABLE: '1',
    },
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

/** What the variable would be in any other terminal. */
function inheritedJavaOptions(): string {
  const system = process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'osx' : 'linux';
  const settings = vscode.workspace.getConfiguration('terminal.integrated.env');
  const configured = settings.get<Record<string, string | null>>(system)?.JAVA_TOOL_OPTIONS;
  return (configured === undefined ? process.env.JAVA_TOOL_OPTIONS : configured) ?? '';
}
