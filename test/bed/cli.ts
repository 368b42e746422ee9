import { execFile } from 'node:child_process';
import { packageFile } from '../../src/package-files';
import { temporaryFolder } from '../../dev/processes';

export interface CliResult {
  code: number;
  stdout: string;
  stderr: string;
}

const emptyFolder = temporaryFolder('cwd');

/** Runs the built command line, in an empty folder unless told. */
export function cacheglass(
  args: (string | number)[],
  { cwd = emptyFolder, env = {}, input = '' } = {},
): Promise<CliResult> {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 256 << 20 };
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      [packageFile('dist', 'cli.js'), ...args.map(String)],
      options,
      (_, stdout, stderr) => resolve({ code: child.exitCode ?? -1, stdout, stderr }),
    );
    child.stdin!.end(input);
  });
}

/** The same with `--format json`, parsed. */
export async function cacheglassJson(...[args, options]: Parameters<typeof cacheglass>) {
  const result = await cacheglass([...args, '--format', 'json'], options);
  if (!result.stdout)
    throw new Error(`cacheglass ${args.join(' ')} exited with ${result.code}: ${result.stderr}`);
  return { ...result, json: JSON.parse(result.stdout) };
}
