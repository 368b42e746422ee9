import assert from 'node:assert/strict';
import { sourceHealth } from '../../../../../src/model/health';
import { FakeOperator } from './fake-operator';

const EXPIRED = { code: 410, message: 'too old resource version: 7 (9)' };
const AHEAD = { verb: 'list', code: 504, message: 'Timeout: Too large resource version: 7, current: 3' };
const FORBIDDEN = {
  code: 403,
  message:
    'configmaps is forbidden: User "op" cannot watch resource "configmaps" in API group "" at the cluster scope',
};
const REFUSED = { message: 'Connection refused' };

describe('live rules about watches', () => {
  let operator: FakeOperator;
  beforeEach(() => (operator = new FakeOperator()));

  const health = () => sourceHealth(operator.pages, operator.state.now).level;

  function fail(times: number, error: object, pause = 1000) {
    for (let count = 0; count < times; count++) {
      operator.wait(pause);
      operator.watchError(error);
    }
  }

  it('takes 410s that are each followed by a list as healthy', async () => {
    for (let count = 0; count < 5; count++) {
      fail(3, REFUSED);
      fail(1, EXPIRED);
      assert.deepEqual(await operator.rules(), []);
      assert.equal(health(), 'retrying');
      operator.relist();
    }
    assert.equal(health(), 'healthy');
  });

  it('reports three 410s at one version, until a list succeeds', async () => {
    fail(3, EXPIRED);
    assert.deepEqual(await operator.rules(), ['watch-stuck-expired']);
    operator.relist();
    assert.deepEqual(await operator.rules(), []);
  });

  it('needs one 410 when the client cannot read a Status, and warns before it', async () => {
    const payloadType = 'io.fabric8.kubernetes.api.model.GenericKubernetesResource';
    operator.state.client!.statusType = payloadType;
    assert.deepEqual(await operator.rules(), ['unmerged-service-files']);
    fail(1, { ...EXPIRED, payloadType });
    assert.deepEqual(await operator.rules(), ['unmerged-service-files', 'watch-stuck-expired']);
    assert.equal(health(), 'broken');
  });

  it('does not count errors across a gap in the history', async () => {
    fail(2, EXPIRED);
    assert.deepEqual(await operator.rules(), []);
    operator.overflow();
    fail(1, EXPIRED);
    assert.deepEqual(await operator.rules(), []);
  });

  it('lets client-go finish its own retries of a list that is ahead, whatever failed before', async () => {
    operator.state.client = { name: 'client-go', version: 'v0.18.5' };
    fail(5, REFUSED);
    fail(11, AHEAD, 4000);
    assert.deepEqual(await operator.rules(), []);
    fail(1, AHEAD);
    const [finding] = await operator.diagnoser.diagnose();
    assert.match(finding.message, /list at resourceVersion 7.*\(at 3\).*from v0\.18\.5/);
  });

  it('sits out the 403s of an API server that is starting', async () => {
    fail(3, REFUSED);
    fail(4, FORBIDDEN, 3000);
    assert.deepEqual(await operator.rules(), []);
    assert.ok(operator.diagnoser.unsettled);
    fail(4, FORBIDDEN, 3000);
    assert.deepEqual(await operator.rules(), ['missing-watch-permission']);
  });

  it('reports one refusal after which the client never tries again', async () => {
    operator.watchError(FORBIDDEN);
    operator.wait(3000);
    assert.deepEqual(await operator.rules(), []);
    operator.wait(5000);
    assert.deepEqual(await operator.rules(), ['missing-watch-permission']);
  });

  it('waits for the slow retry of a client that has been through an outage', async () => {
    fail(6, REFUSED);
    operator.watchError(FORBIDDEN);
    operator.wait(60_000);
    assert.deepEqual(await operator.rules(), []);
  });

  it('reports a role that grants list and not watch, although each list clears the error', async () => {
    for (let count = 0; count < 4; count++) {
      operator.relist();
      fail(1, FORBIDDEN, 2000);
    }
    assert.match((await operator.diagnoser.diagnose())[0].message, /^op may not watch configmaps/);
  });

  it('takes a watch that has opened again as healthy, before any message clears its errors', async () => {
    fail(10, FORBIDDEN);
    assert.deepEqual(await operator.rules(), ['missing-watch-permission']);
    Object.assign(operator.pages.informers[0], { connected: true, lastWatchAt: operator.state.now + 1 });
    assert.deepEqual(await operator.rules(), []);
    assert.equal(health(), 'healthy');
  });

  it('says nothing of a long outage, or of a watch that is being recycled', async () => {
    operator.pages.informers[0].connected = false;
    assert.equal(health(), 'healthy');
    fail(30, REFUSED, 30_000);
    assert.deepEqual(await operator.rules(), []);
    assert.equal(sourceHealth(operator.pages, operator.state.now).summary, 'watch failing for 15 min');
  });

  it('gives a source the health of its worst informer', () => {
    operator.pages.informers.push({ namespace: 'shop', stoppedBy: { type: 'Error' } });
    assert.equal(sourceHealth(operator.pages, 0).summary, 'informer stopped in shop');
  });
});
