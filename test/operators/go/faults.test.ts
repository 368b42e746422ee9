import assert from 'node:assert/strict';
import type { RuleId } from '../../../src/model/finding';
import type { Manifest } from '../../../dev/api';
import { cacheglass, cacheglassJson } from '../../bed/cli';
import { sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { buildGo, GO_BUILD_TIMEOUT, type GoSample, startGoSample } from '../../bed/go';
import { temporaryFolder } from '../../../dev/processes';
import { Doctor, rulesInLog } from './support';

interface Stage extends GoSample {
  doctor: Doctor;
  widget: Manifest;
  child: Manifest;
  fixed: boolean;
}

interface Fault {
  title: string;
  scenario: string;
  rule: RuleId;
  message: RegExp;
  /** The operator may do everything but read Roles from a cache. */
  restricted?: boolean;
  /** Its log alone shows the fault too. */
  logged?: boolean;
  /** What happens once the Widget exists. */
  provoke?(stage: Stage): Promise<unknown>;
}

const childExists = ({ api, child }: Stage) => eventually(async () => assert.ok(await api.get(child)));

const faults: Fault[] = [
  {
    title: 'a cache selector that its own ConfigMap does not meet',
    scenario: 'selector',
    rule: 'selector-excludes-own-object',
    message: /made-by=another/,
  },
  {
    title: 'a ConfigMap that left the cache when its label was removed',
    scenario: 'label-removed',
    rule: 'selector-excludes-own-object',
    message: /made-by/,
    async provoke(stage) {
      await childExists(stage);
      await stage.api.patch(stage.child, { metadata: { labels: null } });
    },
  },
  {
    title: 'a read outside the cached namespaces',
    scenario: 'other-namespace',
    logged: true,
    rule: 'namespace-not-watched',
    message: /kube-public/,
  },
  {
    title: 'Pods listed by node without an index',
    scenario: 'pods-by-node',
    logged: true,
    rule: 'unknown-index',
    message: /spec\.nodeName/,
  },
  {
    title: 'DeleteAllOf by an indexed field',
    scenario: 'delete-by-index',
    logged: true,
    rule: 'unsupported-field-selector',
    message: /by-team/,
  },
  {
    title: 'a Get that starts a forbidden informer and hangs',
    scenario: 'forbidden',
    logged: true,
    rule: 'missing-watch-permission',
    message: /roles/,
    restricted: true,
  },
  {
    title: 'a write that differs on every reconcile',
    scenario: 'loop',
    rule: 'reconcile-loop',
    message: /written/,
  },
  {
    title: 'an owner that is not the controller',
    scenario: 'plain-owner',
    rule: 'mapper-key-not-set',
    message: /SetControllerReference/,
  },
  {
    title: 'a request without a namespace',
    scenario: 'request-without-namespace',
    rule: 'mapper-scope-mismatch',
    message: /namespace/,
    provoke: ({ api, namespace }) =>
      api.apply({
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'key', namespace, labels: { widget: 'one' } },
      }),
  },
  {
    title: 'a cleanup that keeps failing',
    scenario: 'finalizer',
    rule: 'deletion-stuck',
    message: /one/,
    async provoke(stage) {
      await childExists(stage);
      if (!stage.fixed) await stage.api.patch(stage.widget, { spec: { fail: 'the backend has gone' } });
      await stage.api.delete(stage.widget);
    },
  },
];

describe('faulty Go operators, and their corrected twins', () => {
  let stage: Stage;

  async function begin(
    { scenario, restricted }: Pick<Fault, 'scenario' | 'restricted'>,
    fixed: boolean,
  ): Promise<void> {
    const cluster = await sharedCluster();
    const group = 'faults.cacheglass.test';
    const rules = [
      { apiGroups: ['', group], resources: ['*'], verbs: ['*'] },
      { apiGroups: ['rbac.authorization.k8s.io'], resources: ['roles'], verbs: ['get'] },
    ];
    const kubeconfig = restricted
      ? cluster.writeKubeconfig({ token: await cluster.api.account('go-restricted', rules) })
      : undefined;
    const sample = await startGoSample({
      group,
      kubeconfig,
      args: [`-scenario=${scenario}`, `-fixed=${fixed}`],
    });
    const metadata = { name: 'one', namespace: sample.namespace };
    const widget = { apiVersion: `${group}/v1`, kind: 'Widget', metadata, spec: { text: 'hello' } };
    stage = {
      ...sample,
      fixed,
      widget,
      child: { apiVersion: 'v1', kind: 'ConfigMap', metadata },
      doctor: new Doctor(sample.announcement, cluster.kubeconfig),
    };
    await sample.api.apply(widget);
  }

  before(function () {
    this.timeout(GO_BUILD_TIMEOUT);
    return buildGo('operator');
  });

  afterEach(async () => {
    stage.doctor.close();
    await stage.operator.stop();
  });

  for (const fault of faults) {
    it(`finds ${fault.title}`, async () => {
      await begin(fault, false);
      await fault.provoke?.(stage);
      const { message } = await stage.doctor.finds(fault.rule);
      assert.match(message, fault.message);
      assert.doesNotMatch(message, /JOSDK|fabric8|Mappers\.|dependent/);
      if (fault.logged)
        await eventually(async () => assert.ok((await rulesInLog(stage.operator)).includes(fault.rule)));
    });

    it(`is silent about the twin of ${fault.title}`, async () => {
      await begin(fault, true);
      await fault.provoke?.(stage);
      await childExists(stage);
      await stage.doctor.findsNothing();
      assert.deepEqual(await rulesInLog(stage.operator), []);
    });
  }

  it('serves status, get, explain, diagnose and record on the command line', async () => {
    await begin({ scenario: 'selector' }, false);
    await stage.doctor.finds('selector-excludes-own-object');
    const { operator, namespace } = stage;
    const kubeconfig = ['--kubeconfig', (await sharedCluster()).kubeconfig];
    const status = await cacheglass(['status', operator.pid]);
    assert.match(status.stdout, /controller-runtime 0\.25[^]*ConfigMap.*made-by=another/);
    assert.doesNotMatch(status.stdout, /workflow/i);
    assert.deepEqual((await cacheglassJson(['get', operator.pid, 'Widget', 'one'])).json.spec, {
      text: 'hello',
    });
    const explained = await cacheglass([
      'explain',
      operator.pid,
      `Widget/${namespace}/one`,
      `ConfigMap/${namespace}/one`,
      ...kubeconfig,
    ]);
    assert.match(explained.stdout, /made-by=another/);
    const recording = `${temporaryFolder()}/go.cacheglass`;
    assert.equal((await cacheglass(['record', operator.pid, '-o', recording, ...kubeconfig])).code, 0);

    await operator.stop();
    const { json } = await cacheglassJson(['diagnose', recording]);
    assert.equal(json.findings[0].rule, 'selector-excludes-own-object');
  });
});
