import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { run } from '../../../dev/tools';
import {
  NamespaceAccess,
  deploymentPatch,
  deploymentTarget,
  PATCH_FILE,
  ReplicaFollower,
  replicaLister,
} from '../../../src/cluster/pods';
import { attach } from '../../../src/live';
import { agentJar } from '../../../src/package-files';
import { eventually } from '../../../dev/eventually';
import { FakeKubelet } from '../../bed/fake-kubelet';
import { Lamps } from '../../bed/lamps';
import { freePort, temporaryFolder } from '../../../dev/processes';

describe('a patched deployment, through the real API server and a fake kubelet', () => {
  const sessions = new Map();
  let lamps, kubelet, deployment, choice, follower, single;

  const read = (kind, name) =>
    lamps.cluster.api.get({ apiVersion: 'v1', kind, metadata: { name, namespace: lamps.namespace } });

  /** Does a kubelet's work: the JVM gets only what the cluster holds, and has no home folder to write to. */
  async function startReplica(name) {
    const { containers, volumes } = deployment.spec.template.spec;
    const [{ mountPath }] = containers[0].volumeMounts;
    const mount = path.join(temporaryFolder('pod'), 'mount');
    mkdirSync(mount);
    for (const [file, bytes] of Object.entries(
      (await read('ConfigMap', volumes[0].configMap.name)).binaryData,
    ))
      writeFileSync(path.join(mount, file), Buffer.from(bytes, 'base64'));
    const env = { HOME: '/dev/null', CACHEGLASS_DISCOVERY_DIR: undefined };
    for (const { name, value, valueFrom } of containers[0].env) {
      const reference = valueFrom?.secretKeyRef;
      env[name] =
        value?.replace(mountPath, mount) ?? atob((await read('Secret', reference.name)).data[reference.key]);
    }
    const port = await freePort();
    const pod = await kubelet.runPod(deployment, name, { [env.CACHEGLASS_PORT]: port });
    const args = await Lamps.args(lamps.namespace, name);
    const start = () => lamps.start({ args, agent: false, env: { ...env, CACHEGLASS_PORT: String(port) } });
    return { pod, start, operator: await start() };
  }

  const expectReplicas = (expected) =>
    eventually(() => {
      const shown = [...sessions].map(([pod, { status, state }]) => [
        pod,
        status.kind === 'live' ? state.leadership : status.kind,
      ]);
      assert.deepEqual(Object.fromEntries(shown), expected);
    }, 90_000);

  before(async () => {
    lamps = await Lamps.prepare();
    kubelet = await FakeKubelet.start(lamps.cluster);
    choice = { kubeconfig: lamps.kubeconfig, name: 'lamps' };
  });

  after(async () => {
    follower?.stop();
    for (const session of [single, ...sessions.values()]) session?.close();
    kubelet?.stop();
    await lamps?.stop();
  });

  it('is patched by the commands at the top of the patch, as they stand', async () => {
    const before = await lamps.deploy('lamps', { env: [{ name: 'JAVA_TOOL_OPTIONS', value: '-Xmx200m' }] });
    const request = {
      container: 'operator',
      context: 'cacheglass',
      kubeconfig: lamps.kubeconfig,
      agentJar,
      shell: 'posix',
    };
    const patch = deploymentPatch({
      ...request,
      deployment: await (await NamespaceAccess.open(choice)).deployment('lamps'),
    });
    const cwd = temporaryFolder('patch');
    writeFileSync(path.join(cwd, PATCH_FILE), patch);
    const commands = [...patch.matchAll(/^# {3}(kubectl .*)$/gm)].map((match) => match[1]);
    const kubectl = lamps.cluster.programs.sibling('kubectl');
    assert.ok(kubectl, 'kubectl is needed beside kube-apiserver');
    const env = { PATH: `${path.dirname(kubectl)}${path.delimiter}${process.env.PATH}`, KUBECACHEDIR: cwd };
    await run('sh', ['-ec', commands.join('\n')], { cwd, env });
    deployment = await lamps.cluster.api.get(before);
    const [container] = deployment.spec.template.spec.containers;
    assert.equal(container.image, 'lamps:1');
    assert.equal(
      container.env.find(({ name }) => name === 'JAVA_TOOL_OPTIONS').value,
      '-Xmx200m -javaagent:/opt/cacheglass/cacheglass-agent.jar',
    );
    await assert.rejects(replicaLister(choice), /has no running pod with a probe/);
  });

  it('shows each replica as leader or standby, through a restart and a rollout', async () => {
    const first = await startReplica('lamps-a');
    await lamps.light('desk');
    follower = new ReplicaFollower(
      replicaLister(choice),
      {
        attach: async ({ pod, target }) => void sessions.set(pod, await attach(target)),
        detach: ({ pod }) => (sessions.get(pod).close(), sessions.delete(pod)),
        trouble: () => undefined,
      },
      300,
    );
    await follower.start();
    const second = await startReplica('lamps-b');
    await expectReplicas({ 'lamps-a': 'leader', 'lamps-b': 'standby' });
    single = await attach(deploymentTarget(choice));
    assert.equal(single.info.process.pid, first.operator.pid);

    await second.operator.stop();
    await expectReplicas({ 'lamps-a': 'leader', 'lamps-b': 'disconnected' });
    const restarted = await second.start();
    await expectReplicas({ 'lamps-a': 'leader', 'lamps-b': 'standby' });

    await kubelet.removePod(first.pod);
    await first.operator.stop();
    await expectReplicas({ 'lamps-b': 'leader' });
    await eventually(() => assert.equal(single.info.process.pid, restarted.pid));
    await lamps.expectCached(single, ['desk']);
  });
});
