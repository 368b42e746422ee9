// Checks the Go probe: gofmt, go vet, staticcheck and its unit tests under the race detector.
import * as path from 'node:path';
import { go } from '../dev/go';
import { cacheDir, publish, run } from '../dev/tools';

const STATICCHECK = 'v0.8.2';

const root = path.join(__dirname, '..');
const core = path.join(root, 'probes', 'go', 'probe');
/** ctrlprobe is checked from a module that uses it, so that controller-runtime is compiled in one version only. */
const user = path.join(root, 'test', 'fixtures', 'go', 'operator');

async function main(): Promise<void> {
  const gofmt = path.join((await go(core, ['env', 'GOROOT'])).trim(), 'bin', 'gofmt');
  const unformatted = await run(gofmt, ['-l', path.dirname(core), path.dirname(user)]);
  if (unformatted) throw new Error(`Run gofmt -w on:\n${unformatted}`);
  const tools = await publish(path.join(cacheDir, `staticcheck-${STATICCHECK}`), (GOBIN) =>
    go(core, ['install', `honnef.co/go/tools/cmd/staticcheck@${STATICCHECK}`], { GOBIN }),
  );
  for (const [cwd, packages] of [
    [core, ['.']],
    [user, ['.', 'cacheglass.internal/ctrlprobe']],
  ] as const) {
    await go(cwd, ['vet', ...packages]);
    await run(path.join(tools, 'staticcheck'), [...packages], { cwd, env: { GOWORK: 'off' } });
  }
  process.stdout.write(await go(core, ['test', '-race', '.']));
  // This one races on purpose, and is left out under the detector.
  process.stdout.write(await go(core, ['test', '-run', 'WhileTheyAreChanged', '.']));
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
