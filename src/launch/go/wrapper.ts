// A program called `go`, first on PATH, that hands each build to the real one with the probe added.
import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { packageFile } from '../../package-files';
import { store } from '../store';
import { BUILDING } from './arguments';
import type { GoCall } from './inject';

/** By this file a wrapper knows its own folder on PATH, and that of any other version of Cacheglass. */
const MARK = 'cacheglass-wrapper';

/** Undefined when there is no Go among these folders, so that scripts that look for it do not find one. */
export async function goWrapperFolder(searchPath: string): Promise<string | undefined> {
  const go = process.platform === 'win32' ? 'go.exe' : 'go';
  const folders = withoutWrappers(searchPath).split(path.delimiter);
  if (!folders.some((folder) => existsSync(path.join(folder, go)))) return undefined;
  const helper = [process.execPath, packageFile('dist', 'launch.js')];
  return store('go', {
    [MARK]: '',
    go: `#!/bin/sh
set -f
IFS=:
cacheglass_path=
for cacheglass_folder in $PATH; do
  [ -e "$cacheglass_folder/${MARK}" ] || cacheglass_path="$cacheglass_path:$cacheglass_folder"
done
unset IFS
PATH=\${cacheglass_path#:}
case $1 in ${BUILDING.join('|')}|-C|-C=*)
  if cacheglass_call=$(ELECTRON_RUN_AS_NODE=1 ${helper.map(quote).join(' ')} print-go "$@" </dev/null); then
    eval "$cacheglass_call"
  else
    echo 'cacheglass: building without the probe: Cacheglass was updated or removed. Open a new terminal.' >&2
  fi
esac
exec go "$@"
`,
    'go.cmd': [
      '@setlocal',
      '@set ELECTRON_RUN_AS_NODE=1',
      `@${helper.map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ')} run-go %*`,
      '',
    ].join('\r\n'),
  });
}

export function withoutWrappers(searchPath: string): string {
  return searchPath
    .split(path.delimiter)
    .filter((folder) => !existsSync(path.join(folder, MARK)))
    .join(path.delimiter);
}

/** What the wrapper evaluates before it becomes Go. */
export function asShell({ args, env }: GoCall): string {
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${quote(value)}\n`);
  return `${exports.join('')}set -- ${args.map(quote).join(' ')}\n`;
}

function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
