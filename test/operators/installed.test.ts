import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { findProgram, run } from '../../dev/tools';
import { packageFile } from '../../src/package-files';
import { sharedCluster } from '../../dev/cluster';
import { copyExample } from '../../dev/example';
import { announcementOf } from '../../dev/java';
import { book, rack, reconciled, startLibrary } from '../bed/library';
import { temporaryFolder } from '../../dev/processes';

const npm = (cwd: string, ...args: string[]) => run(findProgram('npm')!, args, { cwd });

describe('the command line, installed outside the checkout', function () {
  this.timeout(900_000);

  const ways: Record<string, (folder: string) => Promise<string>> = {
    'the tarball': async (folder) =>
      path.join(
        folder,
        (await npm(packageFile(), 'pack', '--silent', '--pack-destination', folder))
          .trim()
          .split('\n')
          .at(-1)!,
      ),
    'a git URL of the last commit': async () => `git+${pathToFileURL(packageFile())}`,
  };
  const cases = Object.entries(ways).flatMap((way) =>
    [false, true].map((global) => [...way, global] as const),
  );
  for (const [way, packageFor, global] of cases) {
    it(`checks source and reads a running operator, from ${way}${global ? ', installed globally' : ''}`, async () => {
      const folder = copyExample(path.join(temporaryFolder(), 'my tools'));
      const prefix = path.join(folder, '..', 'prefix');
      writeFileSync(path.join(folder, 'package.json'), '{}');
      const where = global ? ['--global', '--prefix', prefix] : [];
      await npm(folder, 'install', ...where, await packageFor(temporaryFolder()));
      const bin = global ? path.join(prefix, 'bin') : path.join(folder, 'node_modules', '.bin');
      const cli = (...args: string[]) => run(path.join(bin, 'cacheglass'), args, { cwd: folder });
      await assert.rejects(cli('check', 'src', '--format', 'sarif'), /"ruleId": "mapper-scope-mismatch"/);

      const cluster = await sharedCluster();
      const namespace = await cluster.api.namespace();
      const agent = (await cli('agent-path')).trim();
      assert.ok(agent.includes('my tools'), agent);
      const operator = await startLibrary(cluster, [namespace], {
        agent: false,
        jvmArgs: [`-javaagent:${agent}`],
      });
      try {
        await announcementOf(operator);
        await cluster.api.apply(book(namespace, 'dune', { colour: 'red', rack: 'fiction' }));
        await cluster.api.apply(rack(namespace, 'fiction'));
        await reconciled(cluster.api, rack(namespace, 'fiction'), 1);
        assert.match(await cli('get', `${operator.pid}`, 'ConfigMap'), /dune/);
        assert.match(
          await cli(
            'explain',
            `${operator.pid}`,
            'Rack/fiction',
            'ConfigMap/dune',
            '--kubeconfig',
            cluster.kubeconfig,
          ),
          /✓ exists/,
        );
      } finally {
        await operator.stop();
      }
    });
  }
});
