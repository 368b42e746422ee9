// Installs the dependencies when they are missing or older than the lock file, so that one command is enough.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  console.log('Installing dependencies…');
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error', {
    stdio: 'inherit',
  });
}
