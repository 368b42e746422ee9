import assert from 'node:assert/strict';
import type { NodeResult, RunKind } from '../../src/protocol/primaries';
import { eventually } from '../../dev/eventually';
import type { Bench } from './subject';

/** `config` has a ready condition. Below it, `account` has a precondition and a delete condition, and `role` an activation condition. */
export function describeWorkflows(bench: Bench): void {
  const inWords = ({ name, state, waitingFor, conditions }: NodeResult) =>
    [
      `${name}: ${state}`,
      ...(waitingFor ?? []).map((other) => `for ${other}`),
      ...Object.entries(conditions).map(([kind, met]) => `${kind}=${met}`),
    ].join(' ');

  async function expectRun(name: string, kind: RunKind, expected: string[]): Promise<NodeResult[]> {
    const { runs } = await bench.primary(name, ({ runs }) =>
      assert.deepEqual(runs?.find((run) => run.kind === kind)?.nodes.map(inWords), expected),
    );
    return runs!.find((run) => run.kind === kind)!.nodes;
  }

  const inactive = 'role: inactive activation=false';

  it('describes the nodes, their edges and their conditions', async () => {
    const { controllers } = await bench.client.read('state', {});
    const [workflow] = controllers.find(({ name }) => name === bench.controller)!.workflows!;
    assert.equal(workflow?.id, 'managed');
    assert.deepEqual(
      workflow.nodes.map(({ name, dependsOn, conditions, type }) => [
        name,
        type?.kind,
        dependsOn,
        Object.keys(conditions),
      ]),
      [
        ['config', 'ConfigMap', [], ['ready']],
        ['account', 'ServiceAccount', ['config'], ['precondition', 'delete']],
        ['role', 'Role', ['config'], ['activation']],
      ],
    );
    assert.equal(workflow.nodes[0]?.source, bench.maps);
  });

  it('shows nodes waiting for one that is not ready', async () => {
    await bench.widget('flow', { notReady: true });
    const [config] = await expectRun('flow', 'reconcile', [
      'config: notReady ready=false',
      'account: waiting for config',
      'role: waiting for config',
    ]);
    await bench.primary('flow', ({ runs }) =>
      assert.deepEqual(runs?.[0]?.nodes[0]?.objects, [bench.key('flow')]),
    );
    assert.equal(config?.error, undefined);
    await eventually(async () => {
      const { controller } = bench;
      const { items } = await bench.client.read('primaries', {
        controller,
        node: 'config',
        nodeState: 'notReady',
      });
      assert.deepEqual(
        items.map(({ key }) => key),
        [bench.key('flow')],
      );
      const counts = await bench.client.read('nodes', { controller });
      assert.equal(
        counts.items.find(({ node, kind }) => node === 'config' && kind === 'reconcile')?.states.notReady,
        1,
      );
    });
  });

  it('shows an activated node, and its source for as long as it is registered', async () => {
    const roles = async () =>
      (await bench.client.read('state', {})).sources.filter(({ type }) => type.kind === 'Role');
    await bench.widget('flow', { withRole: true });
    await expectRun('flow', 'reconcile', [
      'config: ready ready=true',
      'account: ready precondition=true',
      'role: ready activation=true',
    ]);
    assert.deepEqual(
      (await roles()).map(({ dynamic }) => dynamic),
      [true],
    );
    await bench.widget('flow');
    await expectRun('flow', 'reconcile', [
      'config: ready ready=true',
      'account: ready precondition=true',
      inactive,
    ]);
    await eventually(async () => assert.deepEqual(await roles(), []));
  });

  it('shows a false precondition, and the deletion that follows it', async () => {
    await bench.widget('flow', { noAccount: true, holdDelete: true });
    await expectRun('flow', 'reconcile', [
      'config: ready ready=true',
      'account: deleting precondition=false delete=false',
      inactive,
    ]);
    await bench.widget('flow', { noAccount: true });
    await expectRun('flow', 'reconcile', [
      'config: ready ready=true',
      'account: preconditionFalse precondition=false delete=true',
      inactive,
    ]);
  });

  it('shows the node that failed, with its error, and the end of the retries', async () => {
    await bench.widget('flow', { fail: 'no such thing' });
    const [config] = await expectRun('flow', 'reconcile', [
      'config: failed',
      'account: waiting for config',
      'role: waiting for config',
    ]);
    assert.equal(config?.error?.message, 'no such thing');
    assert.ok(config.error.frames?.some(({ file, line }) => file === 'Dependents.java' && line));
    await bench.primary('flow', ({ phase, attempt }) => assert.deepEqual([phase, attempt], ['failed', 2]));
    await bench.widget('flow');
    await bench.primary('flow', ({ phase }) => assert.equal(phase, 'idle'));
  });

  it('shows a cleanup that waits, and then its end', async () => {
    const widget = await bench.settled('leaving', { holdDelete: true });
    await bench.api.delete(widget);
    await expectRun('leaving', 'cleanup', [
      'config: waiting for account',
      'account: deleting delete=false',
      inactive,
    ]);
    const { items } = await bench.client.read('primaries', { controller: bench.controller, deleting: true });
    assert.deepEqual(
      items.map(({ key, finalizers }) => [key, finalizers?.length]),
      [[bench.key('leaving'), 1]],
    );
    await bench.api.patch(widget, { spec: { holdDelete: false } });
    const { runs } = await bench.entry(
      'reconcile',
      { primary: bench.key('leaving') },
      ({ kind, runs }) => kind === 'cleanup' && runs?.[0]?.nodes[0]?.state !== 'waiting',
    );
    assert.deepEqual(runs?.[0]?.nodes.map(inWords), [
      'config: skipped',
      'account: deleted delete=true',
      inactive,
    ]);
  });
}
