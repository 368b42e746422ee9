import fc from 'fast-check';
import assert from 'node:assert/strict';
import { RefusedError } from '../../src/live';
import { ApiError } from '../../dev/api';
import { labelSelectorText } from '../bed/selectors';
import recorded from '../fixtures/selectors/labels.json';
import type { Bench } from './subject';

/** The server takes NUL for the end of a word, or of the text. A probe may refuse it instead. */
const hasNoNul = (text: string) => !text.includes('\0');

/** The API server is the oracle: a probe selects what it selects, and refuses what it refuses. */
export function describeSelectors(bench: Bench): void {
  const PREFIX = 'labelled-';

  async function compare(labelSelector: string) {
    const path = `/api/v1/namespaces/${bench.subject.namespace}/configmaps?${new URLSearchParams({ labelSelector })}`;
    const [probe, server] = await Promise.all([
      bench.names({ labelSelector, contains: PREFIX }).catch((error) => {
        if (error instanceof RefusedError && error.code === 'invalid-selector') return 'invalid';
        throw error;
      }),
      bench.api.request('GET', path).then(
        ({ items }) =>
          items
            .map(({ metadata }) => metadata.name)
            .filter((name) => name.startsWith(PREFIX))
            .sort(),
        (error) => {
          if (error instanceof ApiError && error.code === 400) return 'invalid';
          throw error;
        },
      ),
    ]);
    assert.deepEqual(
      probe,
      server,
      `${JSON.stringify(labelSelector)}: the probe gives ${probe}, and the server ${server}`,
    );
  }

  before(() =>
    Promise.all(
      recorded.fixtures.map(({ metadata: { name, labels } }) =>
        bench.cached(bench.maps, bench.manifest('ConfigMap', PREFIX + name, {}, { labels })),
      ),
    ),
  );

  it('agrees with the API server on the recorded label selectors', async () => {
    for (const text of recorded.cases.map(({ selector }) => selector).filter(hasNoNul)) await compare(text);
  });

  it('agrees with the API server on generated ones', () =>
    fc.assert(fc.asyncProperty(labelSelectorText.filter(hasNoNul), compare), { seed: 2, numRuns: 200 }));
}
