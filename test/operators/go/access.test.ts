import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { WithholdingReader } from '../../../src/live';
import type { Finding, RuleId } from '../../../src/model/finding';
import { knownSignatures } from '../../../src/rules';
import { Diagnoser } from '../../../src/rules/engine/live';
import { buildGo, GO_BUILD_TIMEOUT, type GoSample, startGoSample } from '../../bed/go';
import { fillWithSecrets } from '../../bed/scenarios/resource-faults';
import { Doctor } from './support';

const READ = ['get', 'list', 'watch'];
/** None of these reads back from the Go type as it is written here. */
const SPEC = {
  timeout: '5m',
  memory: '0.5Gi',
  until: '2030-01-01T02:00:00.5+02:00',
  ratio: 0.123456789,
  paused: false,
  unknown: 'kept',
};

describe('the permissions and caches of Go operators', () => {
  let program: string;
  let sample: GoSample;
  let doctor: Doctor;

  const object = (kind: string, name: string, labels?: object, rest?: object) => ({
    apiVersion: kind === 'Widget' ? `${sample.group}/v1` : 'v1',
    kind,
    metadata: { name, namespace: sample.namespace, labels },
    ...rest,
  });
  const configMap = (name: string, labels: object) =>
    sample.api.apply(object('ConfigMap', name, labels, { data: { colour: 'green' } }));

  /** `verbs` are those that it has on core kinds. */
  async function begin(scenario: string, fixed: boolean, verbs = ['*']): Promise<void> {
    const cluster = await sharedCluster();
    const namespace = await cluster.api.namespace('access');
    const group = `${namespace}.cacheglass.test`;
    const token = await cluster.api.account(namespace, [
      { apiGroups: [group], resources: ['*'], verbs: ['*'] },
      { apiGroups: [''], resources: ['configmaps'], verbs: scenario === 'swallowed' ? ['*'] : verbs },
      { apiGroups: [''], resources: ['secrets', 'serviceaccounts'], verbs },
    ]);
    const [kubeconfig, args] = [
      cluster.writeKubeconfig({ token }),
      [`-scenario=${scenario}`, `-fixed=${fixed}`],
    ];
    sample = await startGoSample({ program, group, namespaces: [namespace], kubeconfig, args });
    doctor = new Doctor(sample.announcement, cluster.kubeconfig);
  }

  const create = () => sample.api.apply(object('Widget', 'one', { tier: 'web' }, { spec: SPEC }));
  const reconciled = () =>
    eventually(async () =>
      assert.equal((await sample.api.get(object('Widget', 'one')))?.status?.observedGeneration, 1),
    );

  async function finds(rule: RuleId, says: RegExp, line?: RegExp): Promise<Finding> {
    const began = Date.now();
    const finding = await eventually(async () => {
      const found = await doctor.finds(rule);
      assert.match(found.message, says);
      return found;
    });
    console.log(`      ${rule} after ${((Date.now() - began) / 1000).toFixed(1)} s`);
    const { code } = finding.subject!;
    if (line) assert.match(readFileSync(code!.file!, 'utf8').split('\n')[code!.line! - 1], line);
    return finding;
  }

  before(async function () {
    this.timeout(GO_BUILD_TIMEOUT);
    program = await buildGo('operator/access');
  });

  afterEach(async () => {
    doctor.close();
    await sample.operator.stop('SIGKILL');
  });

  it('names a refused create as the cause of the failing reconcile, also without free text', async () => {
    await begin('none', false, READ);
    await create();
    const marker =
      /may not create configmaps in access-.*kubebuilder:rbac:groups="",resources=configmaps,verbs=create/;
    await finds('missing-permission', marker, /ctrl\.CreateOrUpdate/);
    assert.equal((await doctor.finds('reconcile-failing')).causedBy, 'missing-permission');
    const withheld = await new Diagnoser(new WithholdingReader(doctor.client, knownSignatures)).diagnose();
    assert.deepEqual(
      withheld.map(({ rule, causedBy }) => [rule, causedBy]),
      [
        ['missing-permission', undefined],
        ['reconcile-failing', 'missing-permission'],
      ],
    );
  });

  it('names a refusal that the code ignores', async () => {
    await begin('swallowed', false, READ);
    await create();
    await reconciled();
    const { severity } = await finds('missing-permission', /may not create serviceaccounts/, /_ = r\.Create/);
    assert.equal(severity, 'warning');
  });

  it("does not take a quota's 403 for a missing permission", async () => {
    await begin('none', false);
    const limits = { hard: { configmaps: '0' } };
    const quota = await sample.api.apply(object('ResourceQuota', 'none', {}, { spec: limits }));
    await sample.api.patch(quota, { status: { ...limits, used: limits.hard } }, 'status');
    await eventually(() => assert.rejects(configMap(`probe-${Date.now()}`, {}), /exceeded quota/));
    await create();
    await finds('reconcile-failing', /exceeded quota/);
    assert.deepEqual(
      (await doctor.findings()).map(({ rule }) => rule),
      ['reconcile-failing'],
    );
  });

  const provoke: Record<string, () => Promise<unknown>> = {
    swallowed: async () => undefined,
    transform: () => configMap('tiered', { tier: 'web' }),
    mapper: () => sample.api.apply(object('ServiceAccount', 'stray')),
    mutate: () =>
      configMap('tiered', { tier: 'web' }).then(() => configMap('painted', { painted: 'mutate' })),
    spin: () => configMap('painted', { painted: 'spin' }),
    'one-secret': () => fillWithSecrets(sample.api, sample.namespace, 'licence'),
  };

  async function play(scenario: string, fixed: boolean): Promise<void> {
    await begin(scenario, fixed);
    await eventually(() => assert.match(sample.operator.output, /Starting workers/));
    await provoke[scenario]();
    await sleep(300);
    await create();
    await reconciled();
  }

  it('names the line of a mapper that panics', async () => {
    await play('mapper', false);
    await finds(
      'mapper-threw',
      /ServiceAccount \S+\/stray with the panic ".*index out of range/,
      /parts\[1\]/,
    );
  });

  it('names the fields that a mapper and a reconciler change in place, and no value', async () => {
    await play('mutate', false);
    const { message } = await finds('cache-mutated', /differ in data\.colour and metadata\.labels\.tier\./);
    assert.doesNotMatch(message, /scribbled|green/);
  });

  it('names an object that is changed in a tight loop, and the operator lives', async () => {
    await play('spin', false);
    await finds('cache-mutated', /cached ConfigMap \S+\/painted in place/);
    // Each new diagnosis reads the object at once.
    for (let count = 0; count < 20; count++) {
      doctor.close();
      doctor = new Doctor(sample.announcement, (await sharedCluster()).kubeconfig);
      await doctor.finds('cache-mutated');
    }
    assert.ok(sample.operator.alive, sample.operator.output.slice(-2000));
  });

  it('names the Get that caches every Secret', async () => {
    await play('one-secret', false);
    await finds('oversized-cache', /41 objects.* use 1 of them.*GetAPIReader.*use=licence/, /reader\.Get/);
  });

  for (const scenario of Object.keys(provoke).filter((each) => each !== 'spin')) {
    it(`finds nothing in the twin of ${scenario}`, async () => {
      await play(scenario, true);
      await doctor.findsNothing();
    });
  }
});
