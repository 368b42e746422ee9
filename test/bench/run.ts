// Runs every benchmark, one after the other, or those whose names are given: `npm run bench -- scale logs`.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import * as path from 'node:path';

const all = readdirSync(__dirname).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = wanted.filter((name) => !all.includes(name));
if (unknown.length > 0)
  throw new Error(`There is no benchmark ${unknown.join(', ')}. There are: ${all.join(', ')}.`);

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of wanted) {
  console.log(`\n== ${name}`);
  const { status } = spawnSync(
    process.execPath,
    ['--import', 'tsx', path.join(__dirname, `${name}.bench.ts`)],
    { stdio: 'inherit' },
  );
  if (status !== 0) process.exitCode = 1;
}
