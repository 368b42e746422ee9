import assert from 'node:assert/strict';
import { JOSDK_5 } from '../../../dev/java';
import type { Scenario } from './scenario';
import type { Scene } from './scene';

const withTarget = (scene: Scene, name: string, targetName?: string) =>
  scene.api.apply({ ...scene.primary, metadata: { ...scene.primary.metadata, name }, spec: { targetName } });

/** Primaries that do not converge, for a reason that no rule knows. */
export const progressFaults: Scenario[] = [
  {
    name: 'OptionalFieldRead',
    josdk: JOSDK_5,
    live: ['reconcile-failing'],
    says: /fails with “Cannot invoke "String\.length\(\)".* in OptionalFieldRead\.reconcile/,
    lines: ['target.length()'],
    verdict: /is failing: \d runs in a row have failed over \d+ s/,
    provoke: (scene) => withTarget(scene, scene.namespace),
    symptom: /NullPointerException/,
    repair: (scene) => scene.create(),
  },
  {
    name: 'ThreeErrors',
    josdk: JOSDK_5,
    live: [...Array(3).fill('reconcile-failing'), ...Array(3).fill('retries-exhausted')],
    says: /Site \S+\/a and \S+\/b fails with "The theme is missing"/,
    lines: Array(2).fill(['The theme is missing', 'The quota is used up', 'Integer.parseInt']).flat(),
    verdict: /is failing: .*For input string.*no retry is left/,
    async provoke(scene) {
      for (const [name, target] of Object.entries({ a: 'theme', b: 'theme', c: 'quota' }))
        await withTarget(scene, name, target);
      await scene.create();
    },
    symptom: async (scene) => assert.equal(scene.log.match(/Exhausted retries/gi)?.length, 4),
  },
  {
    name: 'CallWithoutTimeout',
    josdk: JOSDK_5,
    live: ['reconcile-stuck'],
    says: /its reconcile has run for \d+ s, and is in CallWithoutTimeout\.charge/,
    lines: ['receipt.join()'],
    verdict: /is stuck: its reconcile has run/,
    provoke: (scene) => scene.create(),
    symptom: /Charging/,
  },
];
