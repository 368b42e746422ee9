import fc from 'fast-check';
import assert from 'node:assert/strict';
import { ConnectionError } from '../../../src/live';
import { parseChanges } from '../../../src/live/client';
import { changedEvent } from './fake-probe';

async function collect(chunks: string[]) {
  const changes = [];
  for await (const changed of parseChanges(chunks)) changes.push(changed);
  return changes;
}

describe('the event stream', () => {
  it('gives the same events however it is cut, with any line ending and foreign events between', async () => {
    const sources = fc.array(fc.array(fc.string({ unit: 'grapheme' })), { maxLength: 5 });
    const noise = fc.constantFrom('', ': comment\n\n', 'event: other\ndata: [\n\n');
    await fc.assert(
      fc.asyncProperty(
        sources,
        noise,
        fc.constantFrom('\n', '\r\n'),
        fc.array(fc.nat()),
        async (lists, between, ending, cuts) => {
          const text = lists
            .map((list) => between + changedEvent({ sources: list }))
            .join('')
            .replaceAll('\n', ending);
          const offsets = [
            0,
            ...cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b),
            text.length,
          ];
          const changes = await collect(
            offsets.slice(1).map((end, index) => text.slice(offsets[index], end)),
          );
          assert.deepEqual(
            changes.map((changed) => changed.sources),
            lists,
          );
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });

  it('fails on garbage only by calling it nonsense', async () => {
    const piece = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.json(),
      fc.constantFrom('event: changed\n', 'data: ', '\n', '\n\n', changedEvent()),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece), async (chunks) => {
        const outcome = await collect(chunks).catch((error) => error);
        assert.ok(
          Array.isArray(outcome) || (outcome instanceof ConnectionError && outcome.kind === 'nonsense'),
          outcome,
        );
      }),
      { seed: 2, numRuns: 1000 },
    );
  });
});
