import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { Api } from '../../../dev/api';
import { sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { announcementOf } from '../../../dev/java';
import { Child } from '../../../dev/processes';
import type { RuleId } from '../../../src/model/finding';
import { cacheglassJson } from '../../bed/cli';
import { buildGo, GO_BUILD_TIMEOUT, goFixture } from '../../bed/go';
import { fillWithSecrets } from '../../bed/scenarios/resource-faults';
import { Doctor } from './support';

const GROUP = 'lab.example.com';

/** For each fault, every finding that it must give: the rule, its words, and the text of its line. */
const expected: Record<string, [RuleId, RegExp, string?][]> = {
  stamp: [['reconcile-loop', /differs each time: status\.lastSync/, 'Status().Update']],
  stampsec: [['reconcile-loop', /differs each time: status\.lastSync/, 'Status().Update']],
  defaults: [['desired-never-matches', /the server fills in spec\./, 'CreateOrUpdate']],
  conflict: [
    ['stale-write', /Widget conflict\/a gets 409.* the same reconcile/, '&again'],
    ['reconcile-failing', /Widget conflict\/a fails/, '&again'],
  ],
  fight: [['field-fight', /data\.colour.* the controller (red|blue)/, 'r.Patch']],
  fightx: [['field-fight', /data\.colour.* the field manager blue/, 'r.Patch']],
  rbac: [
    ['missing-permission', /may not create configmaps in rbac/, 'CreateOrUpdate'],
    ['reconcile-failing', /forbidden/, 'CreateOrUpdate'],
  ],
  oom: [['oversized-cache', /Secret cache holds .* use 1 of them/, '"licence"']],
  mutate: [['cache-mutated', /data\.colour and metadata\.labels\.tier/]],
  pruned: [
    ['fields-dropped', /discards status\.newField/, 'Status().Update'],
    ['fields-dropped', /sets status\.phase and writes the object itself/, 'r.Update'],
  ],
  panics: [['reconcile-failing', /assignment to entry in nil map/, 'w.Labels["seen"]']],
  hang: [['reconcile-stuck', /hang\/a is stuck: .* waits for a lock.* only worker is busy/, 'hangs here']],
};

describe('a Go operator with one planted fault in each run', () => {
  const running: Child[] = [];
  const operators = new Map<string, Child>();
  let [api, kubeconfig, program] = [undefined as unknown as Api, '', ''];

  const widget = (namespace: string, name: string, mode = '') => ({
    apiVersion: `${GROUP}/v1`,
    kind: 'Widget',
    metadata: { namespace, name },
    spec: { mode },
  });

  function start(fault: string, env: NodeJS.ProcessEnv = {}): Child {
    const operator = new Child(program, [fault], {
      env: { KUBECONFIG: kubeconfig, CACHEGLASS_ENABLE: '1', COLOUR: 'red', ...env },
    });
    running.push(operator);
    return operator;
  }

  async function plant(fault: string): Promise<Child> {
    const cluster = await sharedCluster();
    await api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: fault } });
    if (['fight', 'fightx', 'mutate'].includes(fault)) {
      const metadata = { namespace: fault, name: 'm', labels: { tier: 'web' } };
      await api.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { colour: 'green' } });
    }
    if (['conflict', 'pruned', 'hang'].includes(fault)) await api.apply(widget(fault, 'a', 'always'));
    if (fault !== 'hang') await api.apply(widget(fault, 'w'));
    if (fault === 'oom') await fillWithSecrets(api, fault, 'licence');
    if (fault === 'fightx') start(fault, { COLOUR: 'blue' });
    if (fault !== 'rbac') return start(fault);
    const token = await api.account('planted', [
      { apiGroups: ['', GROUP], resources: ['configmaps', 'widgets'], verbs: ['get', 'list', 'watch'] },
    ]);
    return start(fault, { KUBECONFIG: cluster.writeKubeconfig({ token }) });
  }

  before(async function () {
    this.timeout(GO_BUILD_TIMEOUT);
    [{ api, kubeconfig }, program] = await Promise.all([sharedCluster(), buildGo('operator/planted')]);
    await api.apply(parse(readFileSync(goFixture('operator/planted/crd.yaml'), 'utf8')));
    await eventually(() => api.list(`${GROUP}/v1`, 'Widget'));
    // It takes longest to count as a fault, so it runs beside the others.
    operators.set('hang', await plant('hang'));
    await eventually(() => assert.match(operators.get('hang')!.output, /Starting workers/));
    await api.apply(widget('hang', 'b'));
  });

  afterEach(() => Promise.all(running.splice(1).map((each) => each.stop())));
  after(() => operators.get('hang')?.stop());

  for (const [fault, findings] of Object.entries(expected)) {
    it(`names ${fault} as ${findings[0][0]}`, async () => {
      const doctor = new Doctor(
        await announcementOf(operators.get(fault) ?? (await plant(fault))),
        kubeconfig,
      );
      await eventually(async () => {
        const found = await doctor.findings();
        assert.deepEqual(
          found.map(({ rule }) => rule),
          findings.map(([rule]) => rule),
          JSON.stringify(found, null, 1),
        );
        for (const [index, [, says, text]] of findings.entries()) {
          const { message, subject } = found[index];
          assert.match(message, says);
          const line =
            text && readFileSync(subject!.code!.file!, 'utf8').split('\n')[subject!.code!.line! - 1];
          assert.ok(!text || line!.includes(text), line);
        }
      }).finally(() => doctor.close());
    });
  }

  it('explains a change that a generation filter hides', async () => {
    const operator = await plant('eventually');
    await announcementOf(operator);
    const explain = async () =>
      (await cacheglassJson(['explain', operator.pid, 'widget/eventually/w', '--kubeconfig', kubeconfig]))
        .json;
    await eventually(async () => assert.equal((await explain()).verdict?.state, 'settled'));
    await api.patch(widget('eventually', 'w'), { metadata: { annotations: { go: '1' } } });
    await eventually(async () =>
      assert.match(
        (await explain()).answer,
        /A change started no run: .*metadata\.annotations.* dropped the event/,
      ),
    );
  });
});
