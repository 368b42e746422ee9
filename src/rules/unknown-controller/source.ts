import { isUnresolved, quote, type SourceRule, suggest, wiringRule } from '../engine/source/common';

export const source: SourceRule = wiringRule('unknown-controller', function* ({ names }) {
  for (const use of names) {
    if (use.of !== 'controller' || !isUnresolved(use)) continue;
    const { advice, ...help } = suggest(use, 'Remove it.');
    yield {
      ...help,
      // A library may bring a controller of that name.
      severity: 'warning',
      message: `No controller in this project is named ${quote(use.name)}, so this property has no effect. ${advice}`,
      location: use.location,
    };
  }
});
