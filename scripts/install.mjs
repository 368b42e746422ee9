// Installs the dependencies when they are missing or older than the lock file, so that one command is enough.
// With --if-missing it is called by npm itself, which gives a global install from git no development dependencies.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, statSync, unlinkSync } from 'node:fs';
import * as path from 'node:path';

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

// For a global install from git, npm first links its temporary clone into the prefix. It then unpacks the package
// through that link, and deletes the clone. So the link becomes a folder, once npm's inner install has ended.
const {
  npm_config_global: isGlobal,
  npm_config_global_prefix: prefix,
  _PACOTE_NO_PREPARE_: isInner,
} = process.env;
if (isGlobal === 'true' && prefix && !isInner && path.basename(process.cwd()).startsWith('git-clone')) {
  const installed = path.join(
    prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
    'cacheglass',
  );
  if (existsSync(installed) && realpathSync(installed) === realpathSync('.')) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
