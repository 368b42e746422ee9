import fc from 'fast-check';
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { parse } from 'yaml';
import { ReplicaFollower } from '../../../src/cluster/pods/follower';
import { deploymentPatch } from '../../../src/cluster/pods/patch';
import { probeSettings } from '../../../src/cluster/pods/probe-settings';
import { readSavedTarget } from '../../../src/editor/attach/saved-target';
import { eventually } from '../../../dev/eventually';
import { temporaryFolder } from '../../../dev/processes';

describe("what a pod's spec says about its probe", () => {
  const settings = (container, volumes = []) =>
    probeSettings({ containers: [{ name: 'proxy' }, { name: 'operator', ...container }], volumes });

  it('is read from variables', () => {
    const env = [
      { name: 'CACHEGLASS_PORT', value: '7000' },
      { name: 'CACHEGLASS_TOKEN', valueFrom: { secretKeyRef: { name: 's', key: 'k' } } },
    ];
    assert.deepEqual(settings({ env }), { port: 7000, tokens: [{ secret: 's', key: 'k' }] });
  });

  it('is read from a named port and whole Secrets, the last first', () => {
    const envFrom = [
      { secretRef: { name: 'a' } },
      { secretRef: { name: 'b' }, prefix: 'CACHEGLASS_' },
      { secretRef: { name: 'c' }, prefix: 'DB_' },
    ];
    assert.deepEqual(settings({ ports: [{ name: 'cacheglass', containerPort: 7001 }], envFrom }), {
      port: 7001,
      tokens: [
        { secret: 'b', key: 'TOKEN' },
        { secret: 'a', key: 'CACHEGLASS_TOKEN' },
      ],
    });
  });

  it("is read from the agent's options and a mounted Secret", () => {
    const container = {
      args: ['-javaagent:/a/cacheglass-agent.jar=port=7002,tokenFile=/run/probe/file', '-jar', 'a.jar'],
      volumeMounts: [
        { name: 'tls', mountPath: '/run/tls' },
        { name: 'probe', mountPath: '/run/probe' },
      ],
    };
    const volumes = [
      { name: 'tls', secret: { secretName: 'tls' } },
      { name: 'probe', secret: { secretName: 's', items: [{ key: 'k', path: 'file' }] } },
    ];
    assert.deepEqual(settings(container, volumes), { port: 7002, tokens: [{ secret: 's', key: 'k' }] });
  });

  it('has no port when the value is not one', () => {
    for (const value of ['', '0', '70000', '$(PORT)'])
      assert.equal(settings({ env: [{ name: 'CACHEGLASS_PORT', value }] }).port, undefined);
  });
});

describe('the Deployment patch', () => {
  const agentJar = path.join(temporaryFolder('patch'), "it's.jar");
  before(() => writeFileSync(agentJar, 'fake'));
  const patch = (container = {}, more = {}) => {
    const spec = { template: { spec: { containers: [{ name: 'on', ...container }] } } };
    const deployment = { metadata: { name: 'shop', namespace: 'prod' }, spec };
    return deploymentPatch({ deployment, container: 'on', context: 'c', agentJar, shell: 'posix', ...more });
  };
  const containerOf = (text) => parse(text, { version: '1.1' }).spec.template.spec.containers[0];
  const value = (text, name) => containerOf(text).env?.find((each) => each.name === name)?.value;
  const agent = '-javaagent:/opt/cacheglass/cacheglass-agent.jar';
  const elsewhere = (name) => ({ name, valueFrom: { configMapKeyRef: { name: 'a', key: 'b' } } });

  it('never replaces JVM options that the spec gives', () => {
    assert.equal(
      value(patch({ env: [{ name: 'JAVA_TOOL_OPTIONS', value: '-ea' }] }), 'JAVA_TOOL_OPTIONS'),
      `-ea ${agent}`,
    );
    assert.equal(value(patch({ env: [elsewhere('JAVA_TOOL_OPTIONS')] }), 'JDK_JAVA_OPTIONS'), agent);
    assert.equal(value(patch({ env: [elsewhere('JDK_JAVA_OPTIONS')] }), 'JAVA_TOOL_OPTIONS'), agent);
    assert.throws(
      () => patch({ env: ['JDK_JAVA_OPTIONS', 'JAVA_TOOL_OPTIONS'].map(elsewhere) }),
      /would lose/,
    );
  });

  it('avoids a port that is taken', () => {
    assert.equal(value(patch({ ports: [{ containerPort: 7437 }] }), 'CACHEGLASS_PORT'), '7438');
  });

  it('only renews the jar of a deployment that it has patched', () => {
    const again = patch(containerOf(patch()));
    assert.deepEqual(Object.keys(containerOf(again)), ['name', 'volumeMounts']);
    assert.doesNotMatch(again, /create secret/);
  });

  it('keeps any context name inside the comment, and quotes it for the shell', () => {
    const expected = parse(patch());
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'a: \n\r\u0085\u2028#"\'') }), (context) =>
        assert.deepEqual(parse(patch({}, { context })), expected),
      ),
      { seed: 5 },
    );
    assert.ok(patch({}, { context: "a'$(b)" }).includes(`kubectl '--context=a'\\''$(b)' `));
    assert.ok(patch({}, { context: "a'$(b)", shell: 'powershell' }).includes(`kubectl '--context=a''$(b)' `));
  });
});

describe('following replicas, with a fake list of pods', () => {
  it('keeps a pod that is gone until its successor is attached, and says each trouble once', async () => {
    const log = [];
    let pods = ['a'];
    let ready = true;
    let rounds = 0;
    const follower = new ReplicaFollower(
      async () => (rounds++, pods.map((pod) => ({ pod }))),
      {
        attach: async ({ pod }) => void (ready ? log.push(`+${pod}`) : assert.fail('not ready')),
        detach: ({ pod }) => log.push(`-${pod}`),
        trouble: (error) => log.push(error.message),
      },
      1,
    );
    await follower.start();
    [pods, ready] = [['b'], false];
    await eventually(() => assert.ok(rounds > 5));
    assert.deepEqual(log, ['+a', 'not ready']);
    ready = true;
    await eventually(() => assert.deepEqual(log, ['+a', 'not ready', '+b', '-a']));
    follower.stop();
  });
});

describe('a saved target', () => {
  it('may not carry a token, a kubeconfig or a path', () => {
    assert.deepEqual(readSavedTarget({ deployment: 'shop', namespace: 'prod' }), {
      deployment: 'shop',
      namespace: 'prod',
    });
    assert.match(
      readSavedTarget({ url: 'http://127.0.0.1:1', token: 'hush' }),
      /^Unrecognized key: "token"\.$/,
    );
    assert.match(readSavedTarget({ pod: 'a', kubeconfig: './theirs' }), /"kubeconfig"/);
    assert.match(readSavedTarget({ pod: '../../b/pods/a' }), /pod is not a Kubernetes name/);
    for (const entry of [null, 'pod', [], {}]) assert.match(readSavedTarget(entry), /needs a "deployment"/);
  });
});
