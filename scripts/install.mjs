// Installs the dependencies when they are missing or older than the lock file, so that one command is enough.
// With --if-missing it is called by npm itself, which gives a global install from git no development dependencies.
import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const isDue = process.argv.includes('--if-missing')
  ? !existsSync('node_modules/tsx')
  : modified('node_modules/.package-lock.json') < modified('package-lock.json');

if (isDue) {
  console.log('Installing dependencies…');
  execSync(
    'npm ci --global=false --prefix . --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error',
    { stdio: 'inherit' },
  );
}
