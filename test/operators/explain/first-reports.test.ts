import assert from 'node:assert/strict';
import * as path from 'node:path';
import { cacheglass, cacheglassJson } from '../../bed/cli';
import { temporaryFolder } from '../../../dev/processes';
import { projectOf, type Scenario, type Scene, seeds, Stage } from '../../bed/scenarios';

type Finding = { rule: string; causedBy?: string; file?: string; line?: number };

/** What its reporter would have asked, and where the answer must end. */
const cases: [Scenario, (scene: Scene) => Promise<string[]>, string, string][] = [
  [seeds.fatJar, async () => [], 'watch', 'watch-stuck-expired'],
  [
    seeds.equalsIgnoresMetadata,
    async ({ api, group, namespace }) => [
      `Connector/${(await api.list(`${group}/v1`, 'Connector', namespace))[7]!.metadata.name}`,
    ],
    'returned',
    'equals-ignores-identity',
  ],
  [seeds.activationWithCleanup, async () => ['ConfigMap/any'], 'source', 'missing-event-source'],
  [
    seeds.clusterScopedDependent,
    async ({ namespace }) => [`Role/${namespace}`],
    'mapped',
    'mapper-scope-mismatch',
  ],
  [
    seeds.clusterScopedInformer,
    async ({ namespace }) => [`Role/${namespace}`],
    'mapped',
    'mapper-scope-mismatch',
  ],
];

describe('the command line on the faults from the first bug reports', () => {
  for (const [scenario, secondaryOf, step, rule] of cases) {
    it(`diagnoses and explains ${scenario.name}, live and from a recording alike`, async () => {
      const stage = await Stage.start([scenario], 'faulty');
      try {
        const scene = stage.scenes[0]!;
        await scene.play();
        const { pid } = stage.operator;
        const cluster = ['--kubeconfig', stage.cluster.kubeconfig];
        const options = ['--project', await projectOf([scenario], 'faulty'), ...cluster];
        const diagnose = async (target: string | number) => {
          const findings: Finding[] = (await cacheglassJson(['diagnose', target, ...options])).json.findings;
          return findings.map(({ rule, file, line }) => ({ rule, file, line }));
        };

        const file = path.join(temporaryFolder(), 'report.cacheglass');
        // Retries run out as time passes, so a finding may appear between the two.
        await scene.until(async () => {
          const live = await diagnose(pid);
          assert.deepEqual(
            live.map(({ rule }) => rule).filter((rule) => scenario.live!.includes(rule)),
            scenario.live,
          );
          assert.ok(live[0]!.line, 'The cause has no line.');
          assert.equal((await cacheglass(['record', pid, '-o', file, ...cluster])).code, 0);
          assert.deepEqual(await diagnose(file), live);
        });

        const question = [`${scene.primary.kind}/${scene.primaryKey}`, ...(await secondaryOf(scene))];
        for (const target of [pid, file]) {
          const { code, json } = await cacheglassJson(['explain', target, ...question, ...options]);
          const last = json.steps.at(-1);
          assert.deepEqual([code, last.step, last.rule], [1, step, rule], JSON.stringify(json, null, 1));
          assert.ok(json.findings.length > 0, JSON.stringify(json, null, 1));
        }
      } finally {
        await stage.stop();
      }
    });
  }
});
