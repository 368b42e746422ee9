import fc from 'fast-check';
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { eventually } from '../../../dev/eventually';
import { temporaryFolder } from '../../../dev/processes';
import { type FlightResult, startRecorder } from '../../../src/app/flights';
import { review } from '../../../src/app/review';
import { discoveryFolder, openRecording } from '../../../src/live';
import { RecordingWriter } from '../../../src/live/recording/writer';
import { packageFile } from '../../../src/package-files';
import { fakeProbe, TOKEN } from './fake-probe';

const version1 = () => openRecording(packageFile('test', 'fixtures', 'recordings', 'version-1.cacheglass'));
const controller = (name: string, idle = 0) => ({ name, running: true, inputs: [], phases: { idle } });

describe('a recording', () => {
  it('gives back every state, although it holds each part only when that has changed', async () => {
    const { info } = await version1();
    const controllers = fc.uniqueArray(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(1)), {
      selector: ([name]) => name,
    });
    const frames = fc.array(fc.record({ controllers, whole: fc.boolean(), commits: fc.boolean() }), {
      maxLength: 12,
    });
    const folder = temporaryFolder();
    let files = 0;
    await fc.assert(
      fc.asyncProperty(frames, async (later) => {
        const writer = new RecordingWriter(path.join(folder, String(files++)), { messages: false }, 1 << 20);
        const written = [];
        for (const [now, frame] of [{ controllers: [], whole: true, commits: true }, ...later].entries()) {
          const state = {
            now,
            controllers: frame.controllers.map((each) => controller(...each)),
            sources: [],
          };
          await writer.write([{ type: 'begin', info, state, whole: frame.whole }]);
          if (frame.commits) written.push(await writer.commit({}).then(() => state));
        }
        await writer.end();
        const recording = await openRecording(writer.file);
        assert.deepEqual(
          recording.times.map((_, at) => (recording.seek(at), recording.state)),
          written,
        );
      }),
      { seed: 2, numRuns: 30 },
    );
  });

  it('is diagnosed at every moment, with the times at which each finding held', async () => {
    const { info, state } = await version1();
    const writer = new RecordingWriter(path.join(temporaryFolder(), 'long'), { messages: false }, 1 << 20);
    const finding = {
      rule: 'cache-out-of-date',
      severity: 'error',
      evidence: 'live',
      message: 'Stale.',
    } as const;
    for (let now = 0; now < 700; now++) {
      await writer.write([
        { type: 'begin', info, state: { ...state, now, controllers: [], sources: [] }, whole: now === 0 },
      ]);
      await writer.commit({ findings: now === 101 || (now >= 200 && now <= 500) ? [finding] : [] });
    }
    await writer.end();
    const { findings } = await review(await openRecording(writer.file));
    assert.deepEqual(
      findings.map(({ rule, held }) => [rule, held]),
      [
        [
          finding.rule,
          [
            { from: 101, to: 101 },
            { from: 200, to: 500 },
          ],
        ],
      ],
    );
  });
});

describe('the flight recorder (a fake probe)', () => {
  /** `handOver` waits as a probe does. */
  async function fly(
    maxBytes: number | undefined,
    job: (handOver: (occasion: string, names: string[]) => Promise<void>) => Promise<void>,
  ) {
    let controllers: object[] = [];
    const probe = await fakeProbe({
      state: (_, response) => response.end(JSON.stringify({ now: Date.now(), controllers, sources: [] })),
      primaries: (_, response) => response.end('{"total":0,"items":[]}'),
    });
    const [folder, tag, { pid }] = [temporaryFolder(), crypto.randomUUID(), process];
    const [handovers, results] = [path.join(folder, 'handovers'), [] as FlightResult[]];
    mkdirSync(discoveryFolder(), { recursive: true });
    const announcement = {
      protocol: 1,
      instance: 'one',
      pid,
      name: '../a b',
      url: probe.url,
      token: TOKEN,
      startedAt: 0,
      tag,
    };
    const announced = path.join(discoveryFolder(), `${pid}.json`);
    writeFileSync(announced, JSON.stringify(announcement));
    const recorder = await startRecorder({
      tag,
      folder,
      handovers,
      maxBytes,
      onEnd: (result) => results.push(result),
    });
    try {
      await job(async (occasion, names) => {
        controllers = names.map((name) => controller(name));
        const file = path.join(handovers, `${pid}--${crypto.randomUUID()}.${occasion}`);
        writeFileSync(file, '');
        await eventually(() => assert.ok(!existsSync(file)));
      });
    } finally {
      await recorder.close();
      probe.close();
      rmSync(announced);
    }
    assert.deepEqual([results.length, results[0].problem, existsSync(handovers)], [1, undefined, false]);
    assert.deepEqual([...new Set(results[0].files.map(path.dirname))], [folder]);
    return Promise.all(results[0].files.map((file) => openRecording(file)));
  }
  const namesIn = ({ state }) => state.controllers.map(({ name }) => name);

  it('ends with the operator as it ran, when its controllers stop one by one', async () => {
    const [recording] = await fly(undefined, async (handOver) => {
      await handOver('start', ['a', 'b']);
      await handOver('stop', ['a', 'b']);
      await handOver('stop', ['b']);
    });
    assert.deepEqual(namesIn(recording), ['a', 'b']);
  });

  it('goes on in another file at the size limit', async () => {
    const recordings = await fly(1500, async (handOver) => {
      for (const name of 'abcdef') await handOver('start', [name]);
    });
    assert.ok(recordings.length > 1);
    assert.deepEqual([namesIn(recordings.at(-1)), recordings.filter(({ cutOff }) => cutOff)], [['f'], []]);
  });
});
