import { type SourceRule, wiringRule } from '../engine/source/common';

export const source: SourceRule = wiringRule('cache-read-before-start', function* ({ reads }) {
  for (const { verb, type, location, beforeStart } of reads) {
    if (!beforeStart || !type) continue;
    yield {
      severity: 'error',
      message:
        `This ${verb} reads ${type.kind} from the manager's cache before the manager has started, so it will fail with ` +
        '"the cache is not started". Read through mgr.GetAPIReader(), or move the read into a runnable.',
      location,
      fixes: [beforeStart.fix],
      subject: { kind: type.kind, part: 'lookup' },
    };
  }
});
