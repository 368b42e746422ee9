import type { GoModuleWiring } from '../../../model/wiring-go';
import type { Fault } from './common';

export function* mapperScopeMismatch({ controllers }: GoModuleWiring): Iterable<Fault> {
  for (const { name, primary, needsNamespace, watches } of controllers) {
    if (primary?.scope !== 'namespaced' || !needsNamespace) continue;
    for (const { kind, targets, location: watched } of watches) {
      for (const { namespace, location, fixes } of targets) {
        const copied = namespace === 'copied' && kind?.scope === 'cluster';
        if (namespace !== 'absent' && !copied) continue;
        yield {
          severity: 'error',
          message:
            `This request ${copied ? `takes its namespace from a ${kind.kind}, which has none` : 'has no namespace'}, but ${primary.kind} is namespaced. ` +
            `Reconcile will look for a ${primary.kind} that cannot exist, and the event will be lost. Give the request the namespace of the ${primary.kind}.`,
          location,
          related: [{ location: watched, message: 'The map function serves this watch.' }],
          fixes: fixes?.namespaced && [fixes.namespaced],
          subject: { controller: name, kind: kind?.kind, part: 'mapper' },
        };
      }
    }
  }
}
