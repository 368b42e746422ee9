import assert from 'node:assert/strict';
import { describeCaches } from './caches';
import { describeClients } from './clients';
import { describeFuzzing } from './fuzzing';
import { describeGuards } from './guards';
import { describeHistory } from './history';
import { describePrimaries } from './primaries';
import { describeProgress } from './progress';
import { describeRequests } from './requests';
import { describeRoutine } from './routine';
import { describeSecrets } from './secrets';
import { describeSelectors } from './selectors';
import { Bench, type Subject } from './subject';
import { describeWorkflows } from './workflows';

export { describeFaults } from './faults';
export { Bench, defineWidget, GROUP, type Subject } from './subject';

export const ALL_CAPABILITIES = [
  'temporaryCache',
  'primaryIndex',
  'workflows',
  'events',
  'reconciles',
  'lookups',
  'writes',
  'watches',
  'changes',
  'progress',
  'stacks',
  'requests',
  'writeDiffs',
  'memory',
];

/**
 * Declares the tests that every probe must pass, inside the caller's `describe`, and stops the operator after
 * them. The probe must state exactly these capabilities, so that no test is left out silently.
 * Gives the bench, for tests that the caller adds.
 */
export function conformance(start: () => Promise<Subject>, capabilities = ALL_CAPABILITIES): Bench {
  const bench = new Bench();
  before(async () => bench.open(await start()));
  after(async () => {
    bench.client?.close();
    await bench.subject?.operator.stop();
  });

  it('says what it is, as its announcement does', async () => {
    const { announcement, operator } = bench.subject;
    const info = await bench.client.read('info', {});
    assert.deepEqual(
      [info.protocol, info.instance, info.name, info.process.pid],
      [1, announcement.instance, announcement.name, operator.pid],
    );
    assert.deepEqual(info.capabilities.toSorted(), capabilities.toSorted());
  });

  const can = (capability: string) => capabilities.includes(capability);
  describe('caches', () => describeCaches(bench, can));
  describe('selectors', () => describeSelectors(bench));
  describe('primaries', () => describePrimaries(bench));
  if (can('workflows')) describe('workflows', () => describeWorkflows(bench));
  describe('history', () => describeHistory(bench, can));
  if (can('progress')) describe('progress', () => describeProgress(bench, can));
  describe('requests', () => describeRequests(bench, can));
  describe('secrets', () => describeSecrets(bench, can));
  describe('guards', () => describeGuards(bench));
  describe('generated requests', () => describeFuzzing(bench));
  describe('clients', () => describeClients(bench));
  if (can('writeDiffs')) describe('routine writes', () => describeRoutine(bench));
  return bench;
}
