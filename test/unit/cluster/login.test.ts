import assert from 'node:assert/strict';
import { eventually } from '../../../dev/eventually';
import { allowLoginRetry, credentialsFor } from '../../../src/cluster/credentials';
import { FakePlugin } from '../../bed/fake-plugin';

describe('a fake credential plugin', () => {
  const WAIT = 'echo "Open the login page" >&2; exec sleep 600';
  let printed, cancel, closed;

  function contextOf(plugin, prompt = {}, exec = {}) {
    [printed, closed] = ['', []];
    const open = (_, given) => {
      cancel = given;
      return { print: (text) => (printed += text), close: (failure) => closed.push(failure) };
    };
    const server = 'https://api.test';
    return {
      name: 'far',
      server,
      cluster: { server },
      user: plugin.user(exec),
      prompt: { interactive: false, open, ...prompt },
    };
  }
  const tokenOf = async (context, signal?) => (await credentialsFor(context, signal)).headers.authorization;

  it('runs again when its answer has expired or is refused, and not before', async () => {
    const plugin = new FakePlugin({ token: 'a', expirationTimestamp: '2001-01-01T00:00:00Z' });
    assert.equal(await tokenOf(contextOf(plugin)), 'Bearer a');
    plugin.behave({ token: 'b' });
    assert.equal(await tokenOf(contextOf(plugin)), 'Bearer b');
    plugin.behave({ token: 'c' });
    const kept = await credentialsFor(contextOf(plugin));
    assert.equal(kept.headers.authorization, 'Bearer b');
    assert.equal(kept.refused(new Error('401')), true);
    assert.equal(await tokenOf(contextOf(plugin)), 'Bearer c');
    assert.equal(plugin.runs.length, 3);
  });

  it('shows its prompt, ends when cancelled, and stays away until the user asks again', async () => {
    const plugin = new FakePlugin({ token: 'a' }, WAIT);
    const context = contextOf(plugin);
    const outcome = assert.rejects(tokenOf(context), /plugin login of context "far" was cancelled/);
    await eventually(() => assert.equal(printed, 'Open the login page\n'));
    cancel();
    await outcome;
    assert.deepEqual(closed, [undefined]);
    await eventually(() => assert.ok(!plugin.running));
    plugin.behave({ token: 'a' });
    await assert.rejects(tokenOf(context), /was cancelled/);
    allowLoginRetry(context);
    assert.equal(await tokenOf(context), 'Bearer a');
  });

  it('is ended at the time limit', async () => {
    const plugin = new FakePlugin({}, WAIT);
    await assert.rejects(tokenOf(contextOf(plugin, { timeoutMs: 300 })), /did not finish in 0.3 s/);
    await eventually(() => assert.ok(!plugin.running));
  });

  it('runs until the last request that waits for it gives up', async () => {
    const plugin = new FakePlugin({}, WAIT);
    const context = contextOf(plugin);
    const [first, last] = [new AbortController(), new AbortController()].map((controller) => {
      const outcome = assert.rejects(tokenOf(context, controller.signal), { name: 'AbortError' });
      return () => (controller.abort(), outcome);
    });
    await eventually(() => assert.ok(printed));
    await first();
    assert.deepEqual([plugin.running, closed], [true, []]);
    await last();
    await eventually(() => assert.ok(!plugin.running));
    assert.equal(plugin.runs.length, 1);
  });

  it('does not run where the prompt refuses, but its kept answer serves there', async () => {
    const plugin = new FakePlugin({ token: 'a' });
    const background = contextOf(plugin, { refusal: () => 'is not allowed.' });
    await assert.rejects(tokenOf(background), /context "far" is not allowed/);
    assert.equal(plugin.runs.length, 0);
    await tokenOf(contextOf(plugin));
    assert.equal(await tokenOf(background), 'Bearer a');
  });

  for (const [script, exec, message] of [
    ['echo hunter2 >&2; exit 3', {}, /failed \(exit code 3\).$/],
    ['echo hunter2', {}, /did not print an ExecCredential/],
    ['', {}, /gave neither a token nor a certificate/],
    ['exec yes hunter2', {}, /printed over 1 MB/],
    ['', { command: '/absent/login', installHint: 'Install\nit.' }, /was not found. Install it.$/],
    ['', { interactiveMode: 'Always' }, /needs a terminal/],
  ]) {
    it(`says ${message}, without quoting its output`, () =>
      assert.rejects(
        tokenOf(contextOf(new FakePlugin({}, script), {}, exec)),
        (error) => message.test(error.message) && !error.message.includes('hunter2'),
      ));
  }
});
