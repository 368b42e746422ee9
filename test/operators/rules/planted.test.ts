import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { announcementOf } from '../../../dev/java';
import type { Child } from '../../../dev/processes';
import type { RuleId } from '../../../src/model/finding';
import { cacheglassJson } from '../../bed/cli';
import { fillWithSecrets } from '../../bed/scenarios/resource-faults';
import { frameworkFixture, Shops } from '../../bed/shops';
import { Doctor } from '../go/support';

const RBAC = 'rbac.authorization.k8s.io';
const ALL = ['*'];

describe('an operator on the Quarkus extension, with planted faults', () => {
  let shops: Shops;
  let operator: Child;
  let doctor: Doctor;

  const object = (apiVersion: string, kind: string, name: string) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: shops.namespace },
  });
  const key = (name: string) => `${shops.namespace}/${name}`;
  const ask = async (command: string, ...args: string[]) => {
    const { kubeconfig } = shops.cluster;
    const options = { cwd: frameworkFixture('quarkus') };
    return (await cacheglassJson([command, operator.pid, ...args, '--kubeconfig', kubeconfig], options)).json;
  };

  /** Gives the text of the line that the finding names. */
  async function finds(rule: RuleId, says: RegExp): Promise<string | undefined> {
    const { subject } = await eventually(async () => {
      const findings = await doctor.findings();
      const found = findings.find((each) => each.rule === rule && says.test(each.message));
      assert.ok(found, JSON.stringify(findings, null, 1));
      return found;
    }, 120_000);
    const { file, line } = subject?.code ?? {};
    if (!file || !line) return undefined;
    return readFileSync(`${frameworkFixture('quarkus')}/src/main/java/shop/${file}`, 'utf8').split('\n')[
      line - 1
    ];
  }

  const remove = (name: string) => shops.cluster.api.delete(object('example.test/v1', 'Shop', name));

  before(async function () {
    this.timeout(900_000);
    const { api } = await sharedCluster();
    shops = await Shops.prepare({ token: await api.account('shops', []) });
    const rules = [
      { apiGroups: ['example.test', 'apps'], resources: ALL, verbs: ALL },
      { apiGroups: [''], resources: ['configmaps', 'pods'], verbs: ALL },
      { apiGroups: [''], resources: ['secrets', 'services'], verbs: ['get', 'list', 'watch'] },
    ];
    for (const namespace of [shops.namespace, 'other']) {
      const common = { apiVersion: `${RBAC}/v1`, metadata: { name: 'shops', namespace } };
      await api.apply({ ...common, kind: 'Role', rules });
      await api.apply({
        ...common,
        kind: 'RoleBinding',
        roleRef: { apiGroup: RBAC, kind: 'Role', name: 'shops' },
        subjects: [{ kind: 'ServiceAccount', name: 'shops', namespace: 'default' }],
      });
    }
    operator = await shops.start();
    doctor = new Doctor(await announcementOf(operator), shops.cluster.kubeconfig);
  });

  after(async () => {
    doctor?.close();
    await operator?.stop();
  });

  it('gives the detail of a condition that holds a node up, and follows the missing Service to it', async () => {
    await shops.shop('plain');
    await eventually(async () => {
      const { verdict, answer } = await ask('explain', `shop/${key('plain')}`, 'svc/plain');
      assert.match(verdict.message, /is waiting: the node web .*0 of 2 replicas are ready/);
      assert.match(answer, /front makes Service objects, and waits for web/);
    });
  });

  it('names the Service that it may not create, once that node is ready', async () => {
    const status = { replicas: 2, readyReplicas: 2 };
    await shops.cluster.api.patch(object('apps/v1', 'Deployment', 'plain'), { status }, 'status');
    await finds('missing-permission', /may not patch services/);
    assert.match((await ask('explain', `shop/${key('plain')}`, 'svc/plain')).answer, /refused \(403\)/);
    await remove('plain');
  });

  it('names a 403 that the code swallows', async () => {
    await shops.shop('swallow', 'swallow');
    assert.match(
      (await finds('missing-permission', /may not patch configmaps in kube-public/))!,
      /serverSideApply/,
    );
  });

  it('names a null pointer', async () => {
    await shops.shop('npe', 'npe');
    assert.match((await finds('reconcile-failing', /npe fails .*is null/))!, /secretName\.trim/);
    await remove('npe');
  });

  it('names a field that the server leaves out', async () => {
    await shops.shop('nomatch', 'nomatch');
    const deployment = object('apps/v1', 'Deployment', 'nomatch');
    for (let turn = 1; turn <= 5; turn++) {
      await eventually(() => shops.cluster.api.patch(deployment, { status: { replicas: turn } }, 'status'));
      await ask('status');
    }
    await finds('desired-never-matches', /nomatch .* leaves out \S+\.stdin/);
  });

  it('names a value that is new in every run', async () => {
    await shops.shop('stamp', 'stamp');
    const deployment = object('apps/v1', 'Deployment', 'stamp');
    // It stands for the controller that answers each new template with a new status.
    for (let turn = 1; turn <= 5; turn++) {
      await eventually(() => shops.cluster.api.patch(deployment, { status: { replicas: turn } }, 'status'));
      await ask('status');
    }
    await finds('desired-never-matches', /stamp .* a new value in \S+\.env\[0\]\.value/);
    await remove('stamp');
  });

  it('names two controllers that fight over the replicas', async () => {
    await Promise.all([shops.shop('fought'), shops.tuner('fought')]);
    await finds('field-fight', /spec\.replicas of Deployment \S+\/fought.* the controller (shop|tuner)/);
    await shops.cluster.api.delete(object('example.test/v1', 'Tuner', 'fought'));
  });

  it('names an object in a namespace that it does not watch', async () => {
    await shops.shop('elsewhere', 'elsewhere');
    await eventually(async () => {
      const about = (await doctor.findings()).filter(({ subject }) =>
        subject?.primaries?.includes(key('elsewhere')),
      );
      assert.match(about[0].rule, /illegal-owner-reference|namespace-not-watched/);
    });
    await remove('elsewhere');
  });

  it('explains a primary that the selector in application.properties leaves out', async () => {
    await shops.cluster.api.apply({ ...object('example.test/v1', 'Shop', 'unlabelled'), spec: {} });
    assert.match(
      (await ask('explain', `shop/${key('unlabelled')}`)).answer,
      /selector "tier=live" leaves it out/,
    );
  });

  it('names the cache of every Secret, and the grant that is never used', async () => {
    await fillWithSecrets(shops.cluster.api, shops.namespace, 'licence');
    await finds('oversized-cache', /Secret cache holds 41 objects/);
    const { unused } = await ask('rbac', '--user', 'system:serviceaccount:default:shops');
    assert.match(JSON.stringify(unused), /"pods"/);
  });

  it('names the call in which a reconcile and a node hang, and who waits behind them', async () => {
    await Promise.all([shops.shop('hang', 'hang'), shops.shop('hangnode', 'hangnode')]);
    await eventually(async () => assert.equal((await ask('primaries', '--state', 'working')).total, 2));
    await shops.shop('behind');
    for (const says of [
      /\/hang is stuck.*Billing\.charge.*Both workers/,
      /\/hangnode is stuck.*the node PageDependent/,
    ])
      assert.match((await finds('reconcile-stuck', says))!, /join\(\)/);
  });
});
