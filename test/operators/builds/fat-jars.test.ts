import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { maven, run } from '../../../dev/tools';
import { OPERATOR, unmergedJars } from '../../bed/fat-jars';
import { javaProgram } from '../../../dev/java';
import { temporaryFolder } from '../../../dev/processes';
import { applyEdits, dependencies, findingsIn, pom, writeTree } from '../../bed/projects';

const KINDS = 'META-INF/services/io.fabric8.kubernetes.api.model.KubernetesResource';

/** It brings the core model. Two modules show the fault, and pack much faster than all of them. */
const TWO_MODULES = dependencies('io.fabric8:kubernetes-model-apps:7.8.0');

/** Which of two kinds, from different modules of the client, the module's fat jar still lists. */
async function kindsKept(module: string): Promise<string[]> {
  const jars = readdirSync(path.join(module, 'target')).map((name) => path.join(module, 'target', name));
  const [largest] = jars.sort((a, b) => statSync(b).size - statSync(a).size);
  const cwd = temporaryFolder('jar');
  await run(javaProgram('jar'), ['xf', largest!, KINDS], { cwd });
  const listed = readFileSync(path.join(cwd, KINDS), 'utf8').split(/\r?\n/);
  return ['Status', 'apps.Deployment'].filter((kind) =>
    listed.includes(`io.fabric8.kubernetes.api.model.${kind}`),
  );
}

describe('fat jars that Maven really builds', () => {
  const root = temporaryFolder('fat-jars');
  const builds = Object.entries(unmergedJars);

  before(async () => {
    const modules = builds.flatMap((_, index) => [`faulty${index}`, `mended${index}`]);
    for (const [index, module] of modules.entries()) {
      const [, tree] = builds[index >> 1];
      const renamed = {
        ...tree,
        'pom.xml': String(tree['pom.xml'])
          .replace('>operator<', `>${module}<`)
          .replace(OPERATOR, TWO_MODULES),
      };
      const folder = writeTree(renamed, path.join(root, module));
      if (module.startsWith('mended')) applyEdits((await findingsIn(folder))[0].fixes[0].edits);
    }
    const list = modules.map((module) => `<module>${module}</module>`).join('');
    writeTree({ 'pom.xml': pom(`<packaging>pom</packaging><modules>${list}</modules>`, 'all') }, root);
    await maven(root, ['package']);
  });

  for (const [index, [name]] of builds.entries()) {
    it(`${name} loses kinds, and keeps them after the quick fix`, async () => {
      assert.ok((await kindsKept(path.join(root, `faulty${index}`))).length < 2);
      assert.deepEqual(await kindsKept(path.join(root, `mended${index}`)), ['Status', 'apps.Deployment']);
    });
  }
});
