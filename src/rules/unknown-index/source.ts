import { isUnresolved, quote, type SourceRule, suggest, wiringRule } from '../engine/source/common';

export const source: SourceRule = wiringRule('unknown-index', function* ({ names }) {
  for (const use of names) {
    const { of, name, within, complete, openToLibraries } = use;
    if (of !== 'index' || !isUnresolved({ ...use, complete: complete === true || openToLibraries })) continue;
    const candidates = use.candidates.filter(({ builtIn }) => !builtIn);
    const { advice, related, fixes } = suggest(
      { ...use, candidates },
      use.advice ?? 'Add the index before the cache starts.',
    );
    // An index that nothing reads, beside a read that has no index, is most likely the same one misspelt.
    const unused = complete ? undefined : candidates.find((each) => each.unused);
    const cache = within ? `${within} cache` : 'cache';
    const fault = complete
      ? `No index named ${quote(name)} is added to this ${cache}, so the query will fail.`
      : `This project adds no index named ${quote(name)} to the ${cache}. Unless a library adds it, the query will fail.`;
    yield {
      severity: complete ? 'error' : unused ? 'warning' : 'hint',
      message: `${fault} ${advice}`,
      location: use.location,
      related: unused ? [[unused.location, `Nothing reads the index ${quote(unused.name)}.`]] : related,
      fixes,
      subject: { kind: within },
    };
  }
});
