import { textOf, type Thrown } from '../../model/failure';
import { namesIn, patternOf } from '../../model/signature';
import type { LiveRule } from '../engine/live/evidence';
import { keysOf, subjectOfThrows, throwsMatching } from '../engine/live/failures';
import { isJosdk, kindOf, listOf } from '../engine/live/wording';
import { signatures } from './signatures';

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of await throwsMatching(evidence, patternOf(signatures), ({ thrown }) =>
      nameIn(thrown),
    )) {
      const [{ controller, thrown, run }] = group;
      const lookup = run?.lookups.findLast(({ error }) => error);
      const source = evidence.source(lookup?.source);
      const name = nameIn(thrown) ?? lookup?.index;
      const known = (
        source ? [source] : controller.inputs.flatMap((input) => evidence.source(input.source) ?? [])
      )
        .flatMap(({ indexes }) => indexes)
        .filter(({ kind }) => kind === 'custom')
        .map((index) => `"${index.name.replace(/^field:/, '')}"`);
      yield {
        severity: 'error',
        message: `${controller.name} reads ${name ? `the index "${name}"` : 'an index'}, which was never added to ${source ? `the ${source.type.kind}` : 'that'} cache, so ${kindOf(controller)} ${listOf(keysOf(group))} fails. Add it with ${isJosdk(evidence.state) ? 'addIndexer' : 'IndexField'} before the start${known.length > 0 ? `, or use one that exists: ${listOf(known)}` : ''}.`,
        subject: { ...subjectOfThrows(group, source), part: 'lookup' },
      };
    }
  },
};

function nameIn(thrown: Thrown): string | undefined {
  return namesIn(signatures, textOf(thrown))?.[0];
}
