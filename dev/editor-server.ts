import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { findProgram, installFromCondaForge, run } from './tools';
import { packageFile } from '../src/package-files';
import { eventually } from './eventually';
import { Child, temporaryFolder } from './processes';

/** 4.99.4 is VS Code 1.99, the oldest that Cacheglass supports. */
const version = process.env.CACHEGLASS_CODE_SERVER ?? '4.114.0';

/** Keep the editor off the network, and its first screen free of walkthroughs and chat. */
const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.enableExperiments': false,
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'remote.autoForwardPorts': false,
  'git.enabled': false,
};

/** A fresh user profile, for desktop VS Code or code-server. It gives the arguments that select it. */
export function editorProfile(settings: object = {}): { folder: string; args: string[] } {
  const folder = temporaryFolder('editor');
  for (const scope of ['User', 'Machine']) {
    mkdirSync(path.join(folder, 'data', scope), { recursive: true });
    const file = path.join(folder, 'data', scope, 'settings.json');
    writeFileSync(file, JSON.stringify({ ...quietSettings, ...settings }));
  }
  const args = [
    '--user-data-dir',
    path.join(folder, 'data'),
    '--extensions-dir',
    path.join(folder, 'extensions'),
  ];
  return { folder, args };
}

async function codeServerCommand(): Promise<[string, ...string[]]> {
  const prefix = await installFromCondaForge(`code-server-${version}`, [`code-server=${version}`]);
  // The package's own launcher takes any node from PATH and splits arguments at spaces.
  if (prefix)
    return [path.join(prefix, 'bin', 'node'), path.join(prefix, 'share/code-server/out/node/entry.js')];
  const installed = findProgram('code-server');
  if (installed) return [installed];
  throw new Error(
    'No editor was found. Put code-server on PATH, or install micromamba, mamba or conda, and it will be fetched from conda-forge.',
  );
}

/** Packs what was last built into a temporary VSIX. */
export async function packageExtension(): Promise<string> {
  const packagePath = path.join(temporaryFolder('vsix'), 'cacheglass.vsix');
  await run(findProgram('npm')!, ['run', '-s', 'vsix', '--', '--out', packagePath], { cwd: packageFile() });
  return packagePath;
}

export interface CodeServerOptions {
  /** A VSIX to install first. */
  vsix?: string;
  settings?: object;
  /** It reaches the extension host. */
  env?: NodeJS.ProcessEnv;
  /** Leaves workspace trust on, so that folders open in Restricted Mode. */
  untrusted?: boolean;
  password?: string;
}

/** Starts VS Code for the browser, on loopback. */
export async function startCodeServer(options: CodeServerOptions): Promise<{ url: string; server: Child }> {
  const [program, ...entry] = await codeServerCommand();
  const trust = { 'security.workspace.trust.startupPrompt': 'never' };
  const { folder, args } = editorProfile({ ...trust, ...options.settings });
  const common = [...entry, ...args, '--config', path.join(folder, 'config.yaml')];
  const env = {
    XDG_DATA_HOME: folder,
    EXTENSIONS_GALLERY: '{}',
    // In an editor's terminal, this would make code-server talk to that editor.
    VSCODE_IPC_HOOK_CLI: undefined,
    PASSWORD: options.password,
    ...options.env,
  };
  if (options.vsix) await run(program, [...common, '--install-extension', options.vsix], { env });
  const flags = [
    '--bind-addr=127.0.0.1:0',
    `--auth=${options.password ? 'password' : 'none'}`,
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
    ...(options.untrusted ? [] : ['--disable-workspace-trust']),
  ];
  const server = new Child(program, [...common, ...flags], { env });
  const url = await eventually(() => {
    const found = /http:\/\/127\.0\.0\.1:\d+/.exec(server.output)?.[0];
    assert.ok(found, `code-server did not start:\n${server.output}`);
    return found;
  }, 120_000);
  return { url, server };
}

/** The address that opens a folder. Each entry of `paths` is an option of the workbench that takes a file. */
export function workbenchUrl(url: string, folder: string, paths: Record<string, string> = {}): string {
  const payload = Object.entries(paths).map(([name, file]) => [
    name,
    `vscode-remote://${new URL(url).host}${file}`,
  ]);
  const query = new URLSearchParams({
    folder,
    payload: JSON.stringify([...payload, ['skipWelcome', 'true']]),
  });
  return `${url}/?${query.toString().replaceAll('+', '%20')}`;
}
