import type { Finding } from '../../model/finding';
import type { Wiring } from '../../model/wiring';
import { isUnresolved, quote, suggest, toFinding } from './common';

export function* unknownIndex({ names }: Wiring): Iterable<Finding> {
  for (const use of names) {
    if (use.of !== 'index' || !isUnresolved(use)) continue;
    const added = { ...use, candidates: use.candidates.filter(({ name }) => name !== 'namespace') };
    const { advice, ...help } = suggest(added, use.advice ?? 'Add the index before the cache starts.');
    yield toFinding('unknown-index', {
      ...help,
      severity: 'error',
      message: `No index named ${quote(use.name)} is added to this ${use.within ? `${use.within} ` : ''}cache, so the query will fail. ${advice}`,
      location: use.location,
      subject: { kind: use.within },
    });
  }
}
