import type { GoModuleWiring } from '../../../model/wiring-go';
import type { Fault } from './common';

export function* cacheReadBeforeStart({ reads }: GoModuleWiring): Iterable<Fault> {
  for (const { verb, kind, location, beforeStart } of reads) {
    if (!beforeStart || !kind) continue;
    yield {
      severity: 'error',
      message:
        `This ${verb} reads ${kind.kind} from the manager's cache before the manager has started, so it will fail with ` +
        '"the cache is not started". Read through mgr.GetAPIReader(), or move the read into a runnable.',
      location,
      fixes: beforeStart.fix && [beforeStart.fix],
      subject: { kind: kind.kind, part: 'lookup' },
    };
  }
}
