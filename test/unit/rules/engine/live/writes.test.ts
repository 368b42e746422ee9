import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readVerdicts } from '../../../../../src/live/verdicts';
import { WithholdingReader } from '../../../../../src/live/withholding';
import { findingsAbout } from '../../../../../src/model/operator/findings';
import { knownSignatures } from '../../../../../src/rules';
import { Diagnoser } from '../../../../../src/rules/engine/live';
import { FakeOperator, PAGE, PRIMARY } from './fake-operator';

const CALLER = { className: 'example.Sites', function: 'reconcile', file: 'Sites.java', line: 42 };
const SITE = { group: 'example.test', plural: 'sites', key: PRIMARY };
const TIMER = { kind: 'schedule' };
const MASK = '<redacted>';
const SALT = '/spec/template/spec/containers/0/env/0/value';

describe('the rules about writes', () => {
  let operator: FakeOperator;
  let version: number;

  function begin(): void {
    operator = new FakeOperator();
    version = 100;
  }
  beforeEach(begin);

  const change = (path: string, before: unknown, sent: unknown) => ({ path, before, sent, stored: sent });
  const heard = () => ({ kind: 'event', source: 'pages', key: PAGE, resourceVersion: `${version}` });
  const edited = () => ({ kind: 'event', source: 'sites', key: PRIMARY, resourceVersion: `${++version}` });
  const update = (fields: object = {}) => ({
    verb: 'update',
    code: 200,
    manager: 'sites',
    caller: CALLER,
    resourceVersion: `${version}`,
    ...fields,
  });

  function repeat(times: number, pause: number, step: (turn: number) => void): void {
    for (let turn = 1; turn <= times; turn++) {
      operator.wait(pause);
      step(turn);
    }
  }

  function updatedBy(manager: string | undefined, path?: string): void {
    const changes = path && [{ path }];
    operator.event({ action: 'update', resourceVersion: `${++version}`, manager, changes });
  }

  /** A run that changes one field, with the event that follows. */
  function changes(field: ReturnType<typeof change>, run: object = {}, write: object = {}): void {
    const causes = [heard()];
    updatedBy('sites', field.path);
    operator.reconcile({ causes, ...run, writes: [update({ fields: [field], ...write })] });
  }

  /** Also checks that a default recording's facts give the same rules. */
  async function found(...rules: string[]) {
    const findings = await operator.diagnoser.diagnose();
    const withheld = await new Diagnoser(new WithholdingReader(operator, knownSignatures)).diagnose();
    for (const each of [findings, withheld])
      assert.deepEqual(
        each.map(({ rule }) => rule),
        rules,
      );
    return findings;
  }

  async function judged(key = PRIMARY) {
    return (await (await readVerdicts(operator)).of(operator.controller, key))!;
  }

  describe('desired-never-matches', () => {
    const defaulted = { path: '/spec/revisionHistoryLimit', before: 10, stored: 10 };
    const idle =
      (write: object, cause: () => object = edited) =>
      () => {
        const causes = [cause()];
        operator.reconcile({ causes, writes: [update({ resourceVersion: '7', ...write })] });
      };

    it('hints at an update that the server turns into what is there', async () => {
      const fields = [defaulted, { path: '/cpu', before: '2', sent: '2000m', stored: '2' }];
      repeat(4, 60_000, idle({ fields }));
      const [{ severity, message, subject }] = await found('desired-never-matches');
      assert.match(message, /stores cpu otherwise.*fills in spec\.revisionHistoryLimit/);
      assert.doesNotMatch(message, /2000m/);
      assert.deepEqual([severity, subject?.code], ['hint', CALLER]);
      assert.equal((await judged()).verdict.state, 'settled');

      operator.reconcile();
      await found();
    });

    it('warns when such runs follow each other by themselves', async () => {
      repeat(
        30,
        200,
        idle({ fields: [defaulted] }, () => TIMER),
      );
      assert.equal((await found('desired-never-matches'))[0].severity, 'warning');
      assert.match(
        (await judged()).verdict.message,
        /looping.*ConfigMap shop\/page \(spec\.rev\w+\) to no effect/,
      );
    });

    it("sees through JOSDK's own annotation", async () => {
      const previous = '/metadata/annotations/javaoperatorsdk.io~1previous';
      const run = (turn: number) => changes(change(previous, turn - 1, turn), {}, { node: 'page' });
      repeat(4, 500, run);
      assert.equal((await found('desired-never-matches'))[0].severity, 'hint');
      repeat(10, 500, run);
      assert.equal((await found('desired-never-matches'))[0].severity, 'warning');
    });

    for (const [what, write] of Object.entries({
      'an apply': { verb: 'apply', fields: [{ path: '/cpu', before: '2', sent: '2000m', stored: '2' }] },
      'a status': { subresource: 'status', fields: [{ path: '/status/ready', before: true, stored: true }] },
      'an update that the server stores as it is': { fields: [] },
    })) {
      it(`is silent about ${what} that changes nothing`, async () => {
        repeat(
          30,
          200,
          idle(write, () => TIMER),
        );
        await found();
      });
    }

    it('warns of a pod template that changes on every turn of its own rollout', async () => {
      const run = (turn: number) => {
        updatedBy('kube-controller-manager', '/status/replicas');
        changes(change(SALT, turn - 1, turn));
      };
      repeat(4, 1000, run);
      const [{ severity, message }] = await found('desired-never-matches');
      assert.deepEqual([severity, message.includes('containers[0].env[0].value')], ['warning', true]);
      repeat(10, 1000, (turn) => run(turn + 4));
      await found('desired-never-matches');
      assert.equal((await judged()).verdict.state, 'looping');
    });

    it('is silent about a pod template that follows the primary', async () => {
      repeat(20, 500, (turn) => changes(change(SALT, turn - 1, turn), { causes: [heard(), edited()] }));
      await found();
    });

    it('hints at a value that is new on every poll, but not at a heartbeat', async () => {
      const poll = (path: string, write = {}) =>
        repeat(8, 30_000, (turn) => changes(change(path, turn - 1, turn), { causes: [TIMER] }, write));
      poll('/status/checkedAt', { subresource: 'status' });
      poll('/metadata/annotations/checked-at', SITE);
      await found();
      poll('/data/password');
      assert.equal((await found('desired-never-matches'))[0].severity, 'hint');
    });
  });

  describe('reconcile-loop', () => {
    /** Each run is started by the write before it, and changes the object that `pick` names. */
    function chain(times: number, pick: (turn: number) => string): void {
      let causes: object[] = [edited()];
      repeat(times, 300, (turn) => {
        const version = { key: pick(turn), resourceVersion: `${1000 + turn}` };
        operator.reconcile({ causes, writes: [update(version)] });
        causes = [{ ...heard(), ...version }];
      });
    }

    it('names runs that rewrite other objects of a set in turn', async () => {
      chain(40, (turn) => `shop/copy-${turn % 3}`);
      const [{ message }] = await found('reconcile-loop');
      assert.match(message, /writes some of ConfigMap shop\/copy-\d, shop\/copy-\d and shop\/copy-\d/);
      assert.equal((await judged()).verdict.state, 'looping');
    });

    it('explains why another primary gets no worker', async () => {
      operator = new FakeOperator({ progress: true });
      operator.queue('shop/starved');
      chain(120, () => PAGE);
      operator.run(PRIMARY);
      assert.equal((await found('reconcile-loop', 'reconcile-stuck'))[1].causedBy, 'reconcile-loop');
    });

    it('is silent about a rollout that takes many objects through three steps each', async () => {
      chain(400, (turn) => `shop/member-${Math.floor(turn / 3)}`);
      await found();
    });
  });

  describe('field-fight', () => {
    const scaledBack = (turn: number) => {
      updatedBy('autoscaler', '/spec/replicas');
      updatedBy('kube-controller-manager', '/status/replicas');
      changes(change('/spec/replicas', 2 + turn, 2));
    };

    it('names the field manager that reverts a field, until it stops', async () => {
      repeat(6, 15_000, scaledBack);
      const [{ message, subject }] = await found('field-fight');
      assert.match(message, /spec\.replicas of ConfigMap shop\/page.*and the field manager autoscaler keeps/);
      assert.deepEqual(subject?.code, CALLER);
      assert.match(
        (await judged()).verdict.message,
        /looping.*shop\/page \(spec\.replicas\).*manager autoscaler/,
      );
      operator.wait(50_000);
      await found();
    });

    it('is one finding for two primaries that fight, and both are looping', async () => {
      repeat(8, 1000, () => {
        changes(change('/data/colour', 'blue', 'red'));
        changes(change('/data/colour', 'red', 'blue'), { primary: 'shop/twin' });
      });
      const findings = await found('field-fight');
      assert.match(
        findings[0].message,
        /Site shop\/site keeps.*the reconcile of Site shop\/twin in Sites\.rec/,
      );
      const twin = await judged('shop/twin');
      assert.deepEqual([twin.verdict.state, findingsAbout(findings, twin)], ['looping', findings]);
    });

    it('finds a fight over a masked value by the updates', async () => {
      repeat(8, 1000, () => {
        updatedBy('vault', '/data/token');
        changes(change('/data/token', MASK, MASK));
      });
      assert.match((await found('field-fight'))[0].message, /the field manager vault/);
    });

    it('names the only other writer when no changes were kept', async () => {
      repeat(8, 1000, () => {
        updatedBy('argocd');
        changes(change('/data/colour', 'blue', 'red'));
      });
      assert.match((await found('field-fight'))[0].message, /the field manager argocd/);
    });

    const nearMisses: Record<string, (turn: number) => void> = {
      'an autoscaler whose field the operator leaves alone': (turn) => {
        updatedBy('autoscaler', '/spec/replicas');
        changes(change('/data/text', turn - 1, turn), { causes: [edited()] });
      },
      'a masked value that follows the primary': () => {
        updatedBy('reloader', '/metadata/annotations/seen');
        changes(change('/data/token', MASK, MASK), { causes: [edited()] });
      },
      'a cache that lags': () => changes(change('/data/colour', 'blue', 'red'), { causes: [edited()] }),
      'writers that take turns with new values': (turn) => {
        updatedBy('agent', '/data/step');
        changes(change('/data/step', 2 * turn, 2 * turn + 1));
      },
    };
    for (const [what, step] of Object.entries(nearMisses)) {
      it(`is silent about ${what}`, async () => {
        repeat(20, 1000, step);
        await found();
      });
    }

    it('is silent about drift that is repaired now and then', async () => {
      repeat(20, 180_000, scaledBack);
      await found();
    });
  });

  describe('stale-write', () => {
    const error = { type: 'KubernetesClientException', message: 'the object has been modified', code: 409 };
    const refused = (sent: number, fields = {}) =>
      update({ code: 409, resourceVersion: undefined, sentResourceVersion: `${sent}`, ...fields });
    const overtaken =
      (run: object, write = {}) =>
      () => {
        const sent = version;
        updatedBy('agent', '/data/load');
        operator.reconcile({ ...run, writes: [refused(sent, write)] });
      };

    it('explains the failure of a run that its own earlier write overtakes', async () => {
      repeat(4, 2000, () => {
        const sent = version++;
        operator.reconcile({ error, writes: [update({ caller: { ...CALLER, line: 40 } }), refused(sent)] });
      });
      const [stale, failing] = await found('stale-write', 'reconcile-failing');
      assert.match(
        stale.message,
        /Sites\.java:42\)\. The last sent version 103, and the same reconcile in .*:40\) had/,
      );
      assert.equal(failing.causedBy, 'stale-write');
    });

    it('names the other writer when the code catches the error and tries again', async () => {
      repeat(4, 2000, overtaken({ outcome: 'rescheduled' }));
      assert.match((await found('stale-write'))[0].message, /the field manager agent had written/);
      assert.equal((await judged()).verdict.state, 'looping');
    });

    it('is silent about a burst, and about every second run', async () => {
      repeat(6, 100, overtaken({ error }));
      await found();
      repeat(10, 2000, () => {
        overtaken({ error })();
        operator.reconcile({ writes: [update({ resourceVersion: `${++version}` })] });
      });
      await found();
    });

    it('is silent when the run retries with success', async () => {
      repeat(10, 2000, () => operator.reconcile({ writes: [refused(version++), update()] }));
      await found();
    });

    it("leaves an apply that meets another manager's field to reconcile-failing", async () => {
      repeat(
        4,
        2000,
        overtaken({ error: { ...error, message: 'Apply failed with 1 conflict' } }, { verb: 'apply' }),
      );
      await found('reconcile-failing');
    });
  });

  describe('fields-dropped', () => {
    const pruned = {
      ...SITE,
      subresource: 'status',
      warnings: ['unknown field "status.shards[0].zone"'],
      fields: [{ path: '/status/shards/0/zone', sent: 'north' }],
    };
    const misdirected = { ...SITE, fields: [{ path: '/status/phase', sent: 'Ready' }] };
    const writes = (...each: object[]) => operator.reconcile({ causes: [TIMER], writes: each.map(update) });

    it('names a field that the CRD lacks, until a write keeps it', async () => {
      writes(pruned);
      writes();
      const [{ message }] = await found('fields-dropped');
      assert.match(message, /discards status\.shards\[0\]\.zone\. The installed CRD sites\.example\.test/);
      writes({ ...SITE, subresource: 'status' });
      await found();
    });

    it('names a status that went to the wrong endpoint, once the next run had its chance', async () => {
      writes(misdirected);
      await found();
      assert.ok(operator.diagnoser.unsettled);
      operator.wait(3000);
      assert.match((await found('fields-dropped'))[0].message, /sets status\.phase .* with patchStatus/);
    });

    it('names an annotation that went to the status twice, and no default or old value that went with it', async () => {
      const send = (field: object) => () =>
        operator.reconcile({
          causes: [edited()],
          writes: [update({ ...SITE, subresource: 'status', fields: [field] })],
        });
      const checksum = send({ path: '/metadata/annotations/checksum', sent: 'a' });
      repeat(3, 4000, send({ path: '/spec/replicas', sent: 1 }));
      await found();
      repeat(3, 4000, send({ path: '/metadata/annotations/load', before: '2', sent: '1', stored: '2' }));
      await found();
      checksum();
      operator.wait(4000);
      await found();
      checksum();
      const [{ message }] = await found('fields-dropped');
      assert.match(
        message,
        /sets metadata\.annotations\.checksum and writes only its status.*patchResourceAndStatus/,
      );
      operator.reconcile({
        writes: [update({ ...SITE, fields: [change('/metadata/annotations/checksum', undefined, 'a')] })],
      });
      await found();
    });

    it('is the one finding for runs that try again and again', async () => {
      repeat(30, 200, () => writes(misdirected));
      await found('fields-dropped');
      assert.equal((await judged()).verdict.state, 'looping');
    });

    const template = 'spec.template.metadata.creationTimestamp';
    const nearMisses: Record<string, object[][]> = {
      'defaults and normalised values': [
        [
          {
            fields: [
              { path: '/a', stored: 1 },
              { path: '/b', sent: '2000m', stored: '2' },
              { path: '/c', sent: false },
            ],
          },
        ],
      ],
      'a warning about a null': [
        [{ warnings: [`unknown field "${template}"`, 'unknown field "spec.none"'], fields: [] }],
      ],
      'a deprecation': [[{ warnings: ['v1 Endpoints is deprecated'] }]],
      'a dry run': [[{ ...pruned, dryRun: true }]],
      'a status that the same run writes properly': [[misdirected, { ...SITE, subresource: 'status' }]],
      'a status that the next run writes properly': [[misdirected], [{ ...SITE, subresource: 'status' }]],
      'the zero values of a typed status': [
        [{ ...SITE, fields: [{ path: '/status/ready', before: false, sent: false }] }],
      ],
      "a secondary's status": [[{ fields: [{ path: '/status/replicas', before: 3, sent: 0, stored: 3 }] }]],
    };
    for (const [what, runs] of Object.entries(nearMisses)) {
      it(`is silent about ${what}`, async () => {
        for (const run of runs) writes(...run);
        operator.wait(10_000);
        await found();
      });
    }
  });

  it('never warns of an operator that follows its primary, whatever others do to other fields', () => {
    const step = fc.record({ wanted: fc.nat(2), pause: fc.nat(3000), scaled: fc.boolean() });
    return fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 40 }), async (steps) => {
        begin();
        let stored = 0;
        for (const { wanted, pause, scaled } of steps) {
          operator.wait(pause);
          if (scaled) updatedBy('autoscaler', '/spec/replicas');
          if (wanted !== stored)
            changes(change(SALT, stored, wanted), { causes: [heard(), edited()] }, { node: 'web' });
          else operator.reconcile({ causes: [TIMER] });
          stored = wanted;
          assert.deepEqual(await operator.rules(), []);
        }
      }),
      { seed: 15, numRuns: 25 },
    );
  });
});
