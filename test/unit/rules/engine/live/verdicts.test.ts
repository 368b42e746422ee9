import assert from 'node:assert/strict';
import fc from 'fast-check';
import { RefusedError } from '../../../../../src/live/errors';
import { readVerdicts } from '../../../../../src/live/verdicts';
import { findingsAbout } from '../../../../../src/model/operator/findings';
import { countByState, isTroubled } from '../../../../../src/model/operator/verdict';
import { mayCause } from '../../../../../src/rules';
import { CONFLICT, FakeOperator, PAGE, PRIMARY } from './fake-operator';

const frame = (line: number) => ({
  className: 'shop.Billing',
  function: 'charge',
  file: 'Billing.java',
  line,
});
const thrown = (message: string, line = 9) => ({
  type: 'java.lang.IllegalStateException',
  message,
  frames: [frame(line)],
});

describe('verdicts', () => {
  let operator: FakeOperator;
  beforeEach(() => (operator = new FakeOperator({ progress: true })));

  const verdict = async (key = PRIMARY) =>
    (await (await readVerdicts(operator)).of(operator.controller, key))!.verdict;
  const severities = async () =>
    (await operator.diagnoser.diagnose()).map(({ rule, severity }) => `${rule} ${severity}`);

  it('say that a large cache was not searched, also while that search is reused', async () => {
    const { read } = operator;
    operator.state.sources[0].size = 50_000;
    operator.read = (route, query) =>
      route === 'primaries' ? Promise.reject(new RefusedError('busy', 'Busy.')) : read(route, query);
    for (let look = 0; look < 2; look++) {
      await operator.rules();
      assert.match(operator.diagnoser.coverage.notChecked.join(), /primaries of sites could not be read/);
      operator.wait(2000);
    }
  });

  function fail(times: number, error: object, primary = PRIMARY) {
    for (let count = 0; count < times; count++) {
      operator.wait(3000);
      operator.reconcile({ primary, error });
    }
  }

  it('tell a primary that never ran from one that ran before a late attach, and from one that has settled', async () => {
    assert.equal((await verdict()).summary, 'unknown: never ran');
    operator.snapshot.info.probe.late = true;
    assert.match(
      (await verdict()).message,
      /^The state of Site shop\/site is unknown: it has not run since the probe was attached/,
    );
    operator.reconcile();
    operator.wait(4000);
    assert.equal(
      (await verdict()).message,
      'Site shop/site is settled: its last run succeeded 4 s ago, and nothing is pending.',
    );
  });

  it("give a waiting primary's node, condition and detail, or its next run", async () => {
    const lastRunAt = operator.state.now;
    operator.controller.workflows = [
      {
        id: 'managed',
        nodes: [{ name: 'web', dependsOn: [], conditions: { ready: { className: 'shop.WebReady' } } }],
      },
    ];
    const nodes = [
      { name: 'web', state: 'notReady', conditions: { ready: false }, details: { ready: '0 of 2 replicas' } },
    ];
    operator.primary(PRIMARY, {
      lastRunAt,
      runs: [{ workflow: 'managed', kind: 'reconcile', at: lastRunAt, nodes }],
    });
    assert.match(
      (await verdict()).message,
      /is waiting: the node web .*ready postcondition WebReady is false, and says "0 of 2 replicas"\.$/,
    );
    operator.primary(PRIMARY, { lastRunAt, rescheduled: true, nextRunAt: lastRunAt + 20_000 });
    assert.equal((await verdict()).summary, 'waiting: runs in 20 s');
    assert.deepEqual(await operator.rules(), []);
  });

  it('take two failures for work and three for failing, even from a probe that does not count them', async () => {
    fail(2, thrown('No credit'));
    assert.deepEqual(
      [(await verdict()).state, await operator.rules(), operator.diagnoser.unsettled],
      ['working', [], true],
    );
    fail(1, thrown('No credit'));
    assert.equal(
      (await verdict()).message,
      'Site shop/site is failing: 3 runs in a row have failed over 6 s, the last with "No credit" in Billing.charge (Billing.java:9).',
    );
    assert.deepEqual(await severities(), ['reconcile-failing error']);
    operator.wait(60_000);
    assert.match((await verdict()).message, /3 runs in a row have failed over 6 s,/);
  });

  it('count the runs that failed before a late attach, where every retry is for a failure', async () => {
    const { now } = operator.state;
    const seen = {
      lastRunAt: now,
      lastError: thrown('No credit'),
      failures: { count: 2, since: now - 8000 },
    };
    operator.primary(PRIMARY, { ...seen, phase: 'retrying', attempt: 4 });
    assert.match((await verdict()).message, /4 runs in a row have failed over at least 8 s,/);
    operator.primary(PRIMARY, { ...seen, phase: 'failed', attempt: 5 });
    assert.equal((await verdict()).failedRuns, 6);
    operator.state.framework = { name: 'controller-runtime' };
    assert.match((await verdict()).message, /2 runs in a row have failed over 8 s,/);
  });

  it('sit out an outage of the API server, and not that of another service', async () => {
    fail(5, { type: 'java.net.ConnectException', message: 'Connection refused' });
    assert.equal((await verdict()).state, 'failing');
    operator.watchError({ message: 'Connection refused' });
    assert.equal((await verdict()).state, 'working');
  });

  it('make one finding of errors that differ only in their primaries, and one for each other error', async () => {
    for (const name of ['north', 'south']) fail(3, thrown(`No ledger for ${name}-books`), `shop/${name}`);
    fail(3, thrown('No credit'), 'shop/east');
    fail(3, thrown('No credit', 20), 'shop/west');
    const findings = await operator.diagnoser.diagnose();
    assert.deepEqual(
      findings.map(({ subject }) => [subject!.primaries, subject!.code!.line]),
      [
        [['shop/east'], 9],
        [['shop/north', 'shop/south'], 9],
        [['shop/west'], 20],
      ],
    );
    assert.match(findings[1].message, /"No ledger for north-books" \(for shop\/north\)/);
  });

  it('keep the errors of failing cleanups apart', async () => {
    const deleting = {
      deletionTimestamp: '1970-01-01T00:00:00Z',
      finalizers: [operator.controller.finalizer],
      phase: 'failed',
    };
    operator.primary('shop/a', { ...deleting, lastError: thrown('No ledger') });
    operator.primary('shop/b', { ...deleting, lastError: thrown('No credit') });
    const messages = (await operator.diagnoser.diagnose()).map(({ message }) => message);
    assert.match(
      messages.join('\n'),
      /^Site shop\/a cannot finish .*"No ledger".*\nSite shop\/b cannot finish .*"No credit".*$/,
    );
  });

  it('call a deletion stuck whose own finalizer nobody removes, where none is declared', async () => {
    operator.state.framework = { name: 'controller-runtime' };
    delete operator.controller.finalizer;
    const { now } = operator.state;
    const deleting = { deletionTimestamp: new Date(now).toISOString(), lastRunAt: now };
    operator.primary(PRIMARY, { ...deleting, finalizers: ['sites.example.test/cleanup'] });
    operator.primary('shop/b', { ...deleting, finalizers: ['foregroundDeletion'] });
    assert.deepEqual(await operator.rules(), []);
    operator.wait(60_000);
    assert.deepEqual([(await verdict()).state, (await verdict('shop/b')).state], ['stuck', 'waiting']);
    assert.deepEqual(await severities(), ['deletion-stuck warning']);
  });

  describe('on a long run', () => {
    async function runFor(seconds: number, lineAt: (second: number) => number) {
      for (let second = 0; second < seconds; second += 2) {
        operator.wait(2000);
        operator.stack(PRIMARY, { frames: [frame(lineAt(second))] });
        await operator.rules();
      }
      return severities();
    }

    beforeEach(() => operator.run(PRIMARY));

    it('are a warning when it stands still, and an error once a primary waits behind it', async () => {
      assert.deepEqual(await runFor(28, () => 9), []);
      assert.deepEqual(await runFor(2, () => 9), ['reconcile-stuck warning']);
      operator.queue('shop/next');
      assert.deepEqual(await runFor(30, () => 9), ['reconcile-stuck error']);
      const [{ message }] = await operator.diagnoser.diagnose();
      assert.match(
        message,
        /has run for 60 s, and is in Billing\.charge \(Billing\.java:9\)\. The only worker is busy, and 1 primary has waited for 30 s\./,
      );
    });

    it('stay when its primary is deleted', async () => {
      operator.primary(PRIMARY, { cached: false, phase: 'running', runningSince: operator.state.now });
      assert.deepEqual(await runFor(30, () => 9), ['reconcile-stuck warning']);
      const [{ message }] = await operator.diagnoser.diagnose();
      assert.match(
        message,
        /Billing\.java:9\)\. It is not in the cache now, but the run still holds a worker\./,
      );
    });

    it('are a hint while it moves and nobody waits', async () => {
      assert.deepEqual(await runFor(90, (second) => Math.floor(second / 20) + 1), ['reconcile-stuck hint']);
    });

    it('take a breakpoint for no fault, while it holds and afterwards', async () => {
      operator.queue('shop/next');
      operator.wait(600_000);
      operator.stack(PRIMARY, { state: 'suspended', frames: [frame(9)] });
      assert.deepEqual([(await verdict()).summary, await operator.rules()], ['working: at a breakpoint', []]);
      operator.stack(PRIMARY, { frames: [frame(9)] }, 590_000);
      assert.deepEqual(await operator.rules(), []);
    });

    it('say that a probe without times cannot tell', async () => {
      operator.snapshot.info.capabilities = ['reconciles'];
      operator.primary(PRIMARY, { phase: 'running' });
      assert.deepEqual(await runFor(40, () => 9), []);
      assert.match(
        operator.diagnoser.coverage.notChecked.join(),
        /Whether a run of sites is stuck was not checked/,
      );
    });
  });

  it('do not take a write that returns the version of the edit that caused it for a loop', async () => {
    for (let version = 1; version <= 30; version++) {
      operator.wait(500);
      // Each edit arrives during the run before, whose status patch changes nothing.
      operator.event({
        source: 'sites',
        key: PRIMARY,
        action: 'update',
        resourceVersion: `${version + 1}`,
        changes: [{ path: '/spec/html' }],
      });
      operator.reconcile({
        causes: [{ kind: 'event', key: PRIMARY, resourceVersion: `${version}` }],
        writes: [
          {
            group: 'example.test',
            plural: 'sites',
            key: PRIMARY,
            verb: 'patch',
            subresource: 'status',
            resourceVersion: `${version + 1}`,
          },
        ],
      });
    }
    assert.deepEqual([(await verdict()).state, await operator.rules()], ['settled', []]);
  });

  it('find the one troubled primary among 5,000 without reading the others', async () => {
    for (let number = 0; number < 5000; number++) operator.primary(`shop/${number}`, { lastRunAt: 0 });
    operator.primary(PRIMARY, { phase: 'failed', lastError: thrown('No credit') });
    const { read } = operator;
    let rows = 0;
    operator.read = async (route, query) => {
      const answer = await read(route, query);
      if (route === 'primaries') rows += answer['items'].length;
      return answer;
    };
    const verdicts = await readVerdicts(operator);
    assert.deepEqual(
      [(await verdicts.troubled(operator.controller)).map(({ primary }) => primary.key), rows],
      [[PRIMARY], 1],
    );
    const { failing, settled } = countByState(await verdicts.all(operator.controller));
    assert.deepEqual([failing, settled], [1, 5000]);
  });

  it('that are troubled always have a finding on their line, with a cause that may be one', async () => {
    const deleting = () => ({
      deletionTimestamp: new Date(operator.state.now).toISOString(),
      finalizers: [operator.controller.finalizer],
    });
    const moves: ((key: string, line: number) => void)[] = [
      (primary) => operator.reconcile({ primary }),
      (key, line) => fail(line, thrown('No credit', line), key),
      (key, line) => fail(3, { type: '*errors.errorString', message: `error ${line} of ${key}` }, key),
      (primary) => operator.reconcile({ primary, writes: [{ code: 409 }], error: CONFLICT }),
      (key, line) => operator.primary(key, { phase: 'failed', lastError: thrown('No ledger', line) }),
      (key, attempt) => operator.primary(key, { phase: 'retrying', attempt }),
      (key, line) =>
        operator.primary(key, { ...deleting(), phase: 'failed', lastError: thrown('No ledger', line) }),
      (key) => operator.primary(key, deleting()),
      (key) => operator.run(key),
      (key, line) => (operator.run(key), operator.stack(key, { frames: [frame(line)] })),
      (key) => operator.queue(key),
      (primary, line) => {
        for (let version = 1; version <= 12; version++) {
          operator.wait(500);
          const causes = [{ kind: 'event', key: PAGE, resourceVersion: `${primary} ${version - 1}` }];
          operator.reconcile({
            primary,
            causes,
            writes: [{ verb: 'update', resourceVersion: `${primary} ${version}`, caller: frame(line) }],
          });
        }
      },
      (_, steps) => operator.wait(steps * 12_000),
    ];
    const script = fc.array(fc.tuple(fc.constantFrom(...moves), fc.nat(15), fc.integer({ min: 1, max: 4 })), {
      maxLength: 30,
      size: 'max',
    });
    const seen = new Set<string>();
    await fc.assert(
      fc.asyncProperty(script, fc.boolean(), async (steps, late) => {
        operator = new FakeOperator({ progress: true });
        operator.snapshot.info.probe.late = late;
        for (const [move, number, line] of steps) move(`shop/p${number}`, line);
        const findings = await operator.diagnoser.diagnose();
        for (const judged of await (await readVerdicts(operator)).all(operator.controller)) {
          const { state, trouble, code, message } = judged.verdict;
          assert.equal(isTroubled(state), trouble !== undefined);
          if (!trouble) continue;
          seen.add(trouble.kind);
          const lines = findingsAbout(findings, judged).map(({ subject }) => JSON.stringify(subject!.code));
          assert.ok(lines.includes(JSON.stringify(code)), message);
        }
        for (const { rule, causedBy } of findings)
          assert.ok(
            !causedBy || (mayCause(causedBy, rule) && findings.some((each) => each.rule === causedBy)),
          );
      }),
      { seed: 7, numRuns: 150 },
    );
    assert.equal(seen.size, 7, [...seen].join());
  });
});
