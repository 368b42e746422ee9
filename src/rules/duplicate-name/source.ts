import type { NameEntry, NameTable } from '../../model/wiring';
import { quote, type SourceRule, wiringRule } from '../engine/source/common';

const words: Record<NameTable['of'], { plural: string; error?: string; advice: string }> = {
  dependent: { plural: 'dependents', advice: 'Give each a name of its own.' },
  source: { plural: 'event sources', error: 'already registered', advice: 'Give each a name of its own.' },
  index: {
    plural: 'indexes',
    error: 'indexer conflict',
    advice: 'Controllers share their indexes: register it once.',
  },
};

export const source: SourceRule = wiringRule('duplicate-name', function* ({ nameTables }) {
  const clashes = nameTables.flatMap((table) =>
    table.entries.flatMap((entry) => {
      const first = table.entries.find(({ name }) => name === entry.name)!;
      return first === entry ? [] : [{ table, entry, first }];
    }),
  );
  for (const { table, entry, first } of clashes) {
    // Dependents lend their names to their sources, so one slip would be reported twice.
    const isLent =
      table.of === 'source' &&
      clashes.some(
        (other) =>
          other.table.of === 'dependent' &&
          other.table.holder === table.holder &&
          other.entry.name === entry.name,
      );
    if (isLent) continue;
    yield {
      severity: 'error',
      message: describe(table, entry),
      location: entry.location,
      related: [[first.location, 'The name is first taken here.']],
      subject: entry.subject,
    };
  }
});

function describe({ of, holder, onClash }: NameTable, { name, namedAfter }: NameEntry): string {
  const { plural, error, advice } = words[of];
  const clash = namedAfter
    ? `${namedAfter} is listed twice without a name, so both get that of their class`
    : `Two ${plural} of ${holder} are named ${quote(name)}`;
  const outcome =
    onClash === 'replaces'
      ? 'The later one silently replaces the earlier, which will never run'
      : `The operator will fail at the start${error ? ` with ${quote(error)}` : ''}`;
  return `${clash}. ${outcome}. ${advice}`;
}
