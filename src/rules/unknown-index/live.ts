import type { LiveRule } from '../engine/live/evidence';
import { keysOf, subjectOfThrows, throwsMatching } from '../engine/live/failures';
import { isJosdk, kindOf, listOf } from '../engine/live/wording';

const NO_INDEX =
  /index with name (?:field:)?(\S+) does not exist|index (\S+) doesn't exist!|Indexer not found for name:? ?(\S*)/i;

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of await throwsMatching(evidence, NO_INDEX, ({ thrown }) => nameIn(thrown.message))) {
      const [{ controller, thrown, run }] = group;
      const lookup = run?.lookups.findLast(({ error }) => error);
      const source = evidence.source(lookup?.source);
      const name = nameIn(thrown.message) ?? lookup?.index;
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

function nameIn(message = ''): string | undefined {
  return NO_INDEX.exec(message)?.slice(1).find(Boolean);
}
