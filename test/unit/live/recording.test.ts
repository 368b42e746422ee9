import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { AttachError, openRecording, type Reader } from '../../../src/live';
import { packageFile } from '../../../src/package-files';
import { Diagnoser } from '../../../src/rules/engine/live';
import { temporaryFolder } from '../../../dev/processes';

// Every later release must open this very file. Never record it again: add another for a new version.
const VERSION_1 = packageFile('test', 'fixtures', 'recordings', 'version-1.cacheglass');
const bytes = readFileSync(VERSION_1);
const lines = gunzipSync(bytes).toString().trimEnd().split('\n');
const scratch = path.join(temporaryFolder(), 'a récording.cacheglass');

function open(content: Uint8Array | string[], maxBytes?: number) {
  writeFileSync(scratch, Array.isArray(content) ? gzipSync(content.join('\n')) : content);
  return openRecording(scratch, maxBytes);
}

const books = async (reader: Reader) =>
  (await reader.read('objects', { source: 'library/books' })).items.map(({ name }) => name);
const rulesOf = async (reader: Reader) => (await new Diagnoser(reader).diagnose()).map(({ rule }) => rule);

describe('a recording in format version 1', () => {
  it('opens whole: objects, bodies, indexes, primaries, history and findings, at each moment', async () => {
    const recording = await openRecording(VERSION_1);
    assert.deepEqual(
      [recording.info.name, recording.times.length, recording.cutOff],
      ['Library', 2, undefined],
    );
    assert.deepEqual(await books(recording), ['emma']);
    const { body } = await recording.read('object', { source: 'library/books', key: 'default/emma' });
    assert.deepEqual((body as { data: object }).data, { text: 'revised' });
    const index = await recording.read('index', { source: 'library/books', index: 'primary-to-secondary' });
    assert.deepEqual(
      index.items.map(({ key, members }) => [key, members]),
      [['default/fiction', ['default/emma']]],
    );
    const primaries = (await recording.read('primaries', { controller: 'library' })).items;
    assert.deepEqual(
      primaries.map(({ key, phase, runs }) => [key, phase, runs?.[0]?.nodes[0]?.state]),
      [
        ['default/broken', 'failed', 'failed'],
        ['default/fiction', 'idle', 'ready'],
      ],
    );
    const events = (await recording.read('history', { source: 'library/books', type: 'event' })).items;
    assert.deepEqual(
      events.map((entry) => entry.type === 'event' && `${entry.action} ${entry.key}`),
      ['add default/dune', 'add default/emma', 'update default/emma', 'delete default/dune'],
    );
    assert.deepEqual(await rulesOf(recording), ['reconcile-failing', 'retries-exhausted']);
    assert.deepEqual(
      recording.recordedFindings.map(({ rule }) => rule),
      ['retries-exhausted'],
    );

    recording.seek(0);
    assert.deepEqual([await books(recording), await rulesOf(recording)], [['dune'], []]);
  });

  it('shows the last whole frame when it is cut off in a later one, or has rubbish after it', async () => {
    const cut = await open(lines.slice(0, -2));
    assert.deepEqual([cut.times.length, await books(cut)], [1, ['dune']]);
    assert.match(cut.cutOff!, /cut off/);
    assert.deepEqual(await books(await open([...lines.slice(0, -1), '{"type": "beg'])), ['emma']);
  });

  it('refuses a newer format, a file past the limit, and other files, each by name', async () => {
    await assert.rejects(
      open(['{"format":"cacheglass-recording","version":3}', 'anything']),
      /format version 3.*Update Cacheglass/,
    );
    await assert.rejects(open([lines[0]!, ' '.repeat(3 << 20)], 1 << 20), /more than the limit of 1 MB/);
    for (const content of [Buffer.alloc(0), gunzipSync(bytes), ['{"kind":"List"}']])
      await assert.rejects(open(content), /is not a Cacheglass recording/);
    await assert.rejects(openRecording(`${scratch}.absent`), /no such file/);
    await assert.rejects(openRecording(path.dirname(scratch)), /directory/);
  });

  it('opens up to any cut without a finding that the whole lacks, or says that it cannot', async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(bytes.length - 30), async (length) => {
        const recording = await open(bytes.subarray(0, length)).catch((error) =>
          assert.ok(error instanceof AttachError, error),
        );
        if (!recording) return;
        assert.ok(recording.cutOff);
        assert.deepEqual(
          (await rulesOf(recording)).filter(
            (rule) => !['reconcile-failing', 'retries-exhausted'].includes(rule),
          ),
          [],
        );
      }),
      { seed: 3, numRuns: 100 },
    );
  });

  it('survives damaged bytes and shuffled, repeated or altered lines', async () => {
    const damaged = fc
      .tuple(fc.nat(bytes.length - 1), fc.nat(255))
      .map(([at, value]) => Uint8Array.from(bytes).fill(value, at, at + 1));
    const altered = fc
      .tuple(fc.constantFrom(...lines), fc.nat(400), fc.json())
      .map(([line, at, json]) => line.slice(0, at) + json + line.slice(at));
    const shuffled = fc.array(
      fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...lines.slice(1)) }, altered),
      { maxLength: 40, size: 'max' },
    );
    await fc.assert(
      fc.asyncProperty(
        fc.oneof(
          damaged,
          shuffled.map((rest) => [lines[0]!, ...rest]),
        ),
        async (content) => {
          const recording = await open(content).catch((error) =>
            assert.ok(error instanceof AttachError, error),
          );
          if (recording) assert.ok(Array.isArray(await rulesOf(recording)));
        },
      ),
      { seed: 4, numRuns: 200 },
    );
  });
});

describe('a recording in format version 2', () => {
  it('opens whole: bodies, messages, a stuck run and its findings', async () => {
    const recording = await openRecording(
      packageFile('test', 'fixtures', 'recordings', 'version-2.cacheglass'),
    );
    assert.deepEqual([recording.info.name, recording.cutOff], ['website-operator', undefined]);
    const { body } = await recording.read('object', {
      source: 'website-reconciler/content',
      key: 'prod/blog',
    });
    assert.match(JSON.stringify((body as { data: object }).data), /<h1>/);
    const findings = await new Diagnoser(recording).diagnose();
    const said = (id: string) =>
      findings.flatMap(({ rule, message }) => (rule === id ? message : [])).join('\n');
    assert.match(said('mapper-scope-mismatch'), /Secret prod\/intranet/);
    assert.match(said('reconcile-failing'), /secrets "intranet" already exists/);
    assert.match(said('reconcile-stuck'), /prod\/archive is stuck.*Importer\.java:15/);
  });
});
