import fc from 'fast-check';
import assert from 'node:assert/strict';
import { positionAt } from '../../../src/app/moment';
import { clock } from '../../../src/model/operator/entry-wording';

describe('a moment of a recording', () => {
  const start = new Date(2026, 0, 14, 23, 59, 50, 200).getTime();
  const times = [0, 400, 5000, 12_000, 20_000].map((ms) => start + ms);

  for (const [text, position] of Object.entries({
    '0s': 0,
    '6s': 2,
    '-0s': 4,
    '-8s': 3,
    '23:59:50': 1,
    '23:59:50.5': 0,
    '0:00:05': 3,
    [new Date(start + 5000).toISOString()]: 2,
  }))
    it(`is frame ${position} for ${text}`, () => assert.equal(positionAt(times, text), position));

  it('is refused outside the recording, or in another form', () => {
    for (const text of ['21s', '-1m', '23:59:49', '00:00:11', '2020-01-01T00:00:00Z'])
      assert.throws(() => positionAt(times, text), /runs from 23:59:50\.200 to 00:00:10\.200/);
    for (const text of ['', '5', 'noon', '25:00:00', '2026-13-45T00:00:00'])
      assert.throws(() => positionAt(times, text), /is not a moment/);
  });

  it('is the very frame whose time a result gave, as text or in JSON', () => {
    const gaps = fc.array(fc.integer({ min: 1, max: 3_600_000 }), { minLength: 1, maxLength: 20 });
    fc.assert(
      fc.property(gaps, (steps) => {
        let now = start;
        const all = steps.map((step) => (now += step));
        for (const [position, time] of all.entries())
          for (const text of [clock(time, true), String(time)]) assert.equal(positionAt(all, text), position);
      }),
      { seed: 1, numRuns: 30 },
    );
  });
});
