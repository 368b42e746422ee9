import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import {
  NamespaceAccess,
  deploymentTarget,
  listContexts,
  listWorkloads,
  podTarget,
} from '../../../src/cluster/pods';
import { attach, connect } from '../../../src/live';
import { eventually } from '../../../dev/eventually';
import { FakeKubelet } from '../../bed/fake-kubelet';
import { announcementOf } from '../../../dev/java';
import { Lamps, PROBE_PORT } from '../../bed/lamps';
import { freePort } from '../../../dev/processes';

describe('a pod, through the real API server and a fake kubelet', () => {
  const token = 'a-token-that-only-the-secret-holds';
  let lamps, kubelet, deployment, ports, choice;

  before(async () => {
    lamps = await Lamps.prepare();
    kubelet = await FakeKubelet.start(lamps.cluster);
    const operator = await lamps.start({ env: { CACHEGLASS_TOKEN: token } });
    ports = { [PROBE_PORT]: Number(new URL((await announcementOf(operator)).url).port) };
    deployment = await lamps.deployProbed('lamps', `${token}\n`);
    await kubelet.runPod(deployment, 'lamps-a', ports);
    await lamps.light('desk');
    choice = { kubeconfig: lamps.kubeconfig, name: 'lamps-a' };
  });

  after(async () => {
    kubelet?.stop();
    await lamps?.stop();
  });

  it('lists contexts, namespaces and workloads, those with a probe first', async () => {
    await lamps.deploy('bare');
    assert.deepEqual(await listContexts(lamps.kubeconfig), [
      { name: 'cacheglass', cluster: 'cacheglass', current: true },
    ]);
    const access = await NamespaceAccess.open(choice);
    assert.ok((await access.namespaces()).includes(lamps.namespace));
    assert.deepEqual(await listWorkloads(access), [
      { kind: 'deployment', name: 'lamps', condition: '0/1 ready', probed: true },
      { kind: 'pod', name: 'lamps-a', condition: 'Running', probed: true },
      { kind: 'deployment', name: 'bare', condition: '0/1 ready', probed: false },
    ]);
  });

  it('reads the caches with the token from the Secret, outlives a dropped forward, and leaves none open', async () => {
    const session = await attach(podTarget(choice));
    try {
      await lamps.expectCached(session, ['desk']);
      const statuses = [];
      session.onChange(() => statuses.push(session.status.kind));
      await eventually(() => {
        if (!statuses.includes('disconnected')) kubelet.dropForwards();
        assert.ok(statuses.includes('disconnected'));
      });
      await lamps.light('floor');
      await lamps.expectCached(session, ['desk', 'floor']);
      assert.equal(session.status.kind, 'live');
    } finally {
      session.close();
    }
    await eventually(() => assert.equal(kubelet.openForwards, 0));
  });

  it('names each missing permission, and needs no others', async () => {
    const rules = [];
    const account = `reader-${lamps.namespace}`;
    const user = await lamps.cluster.api.account(account, rules);
    const kubeconfig = lamps.cluster.writeKubeconfig({ token: user, namespace: lamps.namespace });
    const target = deploymentTarget({ kubeconfig, name: 'lamps' });
    for (const [group, resource, verbs, message] of [
      ['apps', 'deployments', ['get'], /may not get deployments.apps "lamps" in namespace lamps-/],
      ['', 'pods', ['list'], /may not list pods in namespace .* allows "list" on "pods"/],
      [
        '',
        'pods/portforward',
        ['get', 'create'],
        /forward the port: .* "get" and "create" on "pods\/portforward"/,
      ],
      ['', 'secrets', ['get'], /authenticate: .* may not get secrets "lamps"/],
    ]) {
      await eventually(() => assert.rejects(target.resolve(), message));
      rules.push({ apiGroups: [group], resources: [resource], verbs });
      await lamps.cluster.api.account(account, rules);
    }
    (await eventually(() => connect(target))).close();
  });

  it('runs a login plugin once for many reconnects, and notices a new login', async () => {
    const kubeconfig = lamps.cluster.writeKubeconfig({ token: 'expired', namespace: lamps.namespace });
    const target = podTarget({ ...choice, kubeconfig });
    await assert.rejects(target.resolve(), /refused the credentials/);
    const runs = `${kubeconfig}.runs`;
    const status = { token: lamps.cluster.token, expirationTimestamp: '2100-01-01T00:00:00Z' };
    const args = ['-c', 'printf x >> "$0"; echo "$1"', runs, JSON.stringify({ status })];
    const config = JSON.parse(readFileSync(kubeconfig, 'utf8'));
    config.users[0].user = { exec: { command: 'sh', args } };
    writeFileSync(kubeconfig, JSON.stringify(config));
    for (let round = 0; round < 3; round++) (await connect(target)).close();
    assert.equal(readFileSync(runs, 'utf8'), 'x');
  });

  it('asks for the token only when the pod leads to none', async () => {
    await kubelet.runPod(await lamps.deployProbed('secretless'), 'secretless-a', ports);
    const secretless = { ...choice, name: 'secretless-a' };
    await assert.rejects(podTarget(secretless).resolve(), /names no Secret for the probe's token/);
    await assert.rejects(
      connect(podTarget({ ...secretless, fallbackToken: () => 'wrong' })),
      /refused the token/,
    );
    (await connect(podTarget({ ...secretless, fallbackToken: () => token }))).close();
    (await connect(podTarget({ ...choice, fallbackToken: () => assert.fail('asked') }))).close();
  });

  it("does not let a given port overrule the pod's own", async () => {
    (await connect(podTarget({ ...choice, port: 9999 }))).close();
  });

  it('says what is in the way', async () => {
    const pod = (name, more = {}) => podTarget({ ...choice, name, ...more }).resolve();
    await assert.rejects(pod('absent'), /has no pods "absent" in namespace/);
    await assert.rejects(pod('lamps-a', { context: 'other' }), /has no context "other"/);
    const stranger = lamps.cluster.writeKubeconfig({ token: 'expired' });
    await assert.rejects(pod('lamps-a', { kubeconfig: stranger }), /refused the credentials.*Log in again/);
    const down = lamps.cluster.writeKubeconfig({ server: `https://127.0.0.1:${await freePort()}` });
    await assert.rejects(pod('lamps-a', { kubeconfig: down }), /failed \(.*ECONNREFUSED/);

    await kubelet.runPod(await lamps.deploy('bare'), 'bare-a');
    await assert.rejects(pod('bare-a'), /names no probe.*Generate Deployment Patch/);
    await assert.rejects(
      deploymentTarget({ ...choice, name: 'bare' }).resolve(),
      /deployment bare .* has no probe/,
    );

    const silent = await kubelet.runPod(deployment, 'lamps-silent');
    await assert.rejects(
      pod('lamps-silent'),
      /nothing answers on port 7437 of pod lamps-silent \(.*connection refused\)/,
    );
    const containerStatuses = [{ name: 'operator', state: { waiting: { reason: 'ImagePullBackOff' } } }];
    await lamps.cluster.api.patch(silent, { status: { phase: 'Pending', containerStatuses } }, 'status');
    await assert.rejects(pod('lamps-silent'), /is not running \(ImagePullBackOff\)/);
    await eventually(() => assert.equal(kubelet.openForwards, 0));
  });
});
