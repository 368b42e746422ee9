import type { GoModuleWiring } from '../../../model/wiring-go';
import type { Fault } from './common';

export function* duplicateName({ indexes }: GoModuleWiring): Iterable<Fault> {
  for (const { kind, field, location, repeats } of indexes) {
    if (!repeats || !kind) continue;
    yield {
      severity: 'error',
      message:
        `The ${kind.kind} index "${field}" is registered twice on one manager, so the second IndexField will fail with ` +
        '"indexer conflict". Controllers share their indexes: register it once.',
      location,
      related: [{ location: repeats, message: 'It is first registered here.' }],
      subject: { kind: kind.kind },
    };
  }
}
