import { textOf, type Thrown } from '../../model/failure';
import { frameworkOf } from '../../model/frameworks';
import { kindOf } from '../../model/operator/topology';
import { namesIn, patternOf } from '../../model/signature';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';
import { keysOf, subjectOfThrows, throwsMatching } from '../engine/live/failures';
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
      const { addIndex } = frameworkOf(evidence.state).words;
      yield {
        severity: 'error',
        message: `${controller.name} reads ${name ? `the index "${name}"` : 'an index'}, which was never added to ${source ? `the ${source.type.kind}` : 'that'} cache, so ${kindOf(controller)} ${listOf(keysOf(group))} fails. Add it${addIndex ? ` with ${addIndex}` : ''} before the start${known.length > 0 ? `, or use one that exists: ${listOf(known)}` : ''}.`,
        subject: { ...subjectOfThrows(group, source), part: 'lookup' },
      };
    }
  },
};

function nameIn(thrown: Thrown): string | undefined {
  return namesIn(signatures, textOf(thrown))?.[0];
}
