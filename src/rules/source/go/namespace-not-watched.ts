import type { GoModuleWiring } from '../../../model/wiring-go';
import type { Fault } from './common';

export function* namespaceNotWatched({ reads }: GoModuleWiring): Iterable<Fault> {
  for (const { verb, kind, namespace, cachedNamespaces, location } of reads) {
    if (kind?.scope !== 'namespaced' || !namespace || !cachedNamespaces) continue;
    const { entries, add } = cachedNamespaces;
    if (entries.some(({ name }) => name === namespace.name)) continue;
    yield {
      severity: 'error',
      message:
        `This ${verb} reads ${kind.kind} in the namespace "${namespace.name}", but the cache holds only ${entries.map(({ name }) => `"${name}"`).join(', ')}, ` +
        'so it will fail with "unknown namespace for the cache". Add the namespace to the cache options, or read through mgr.GetAPIReader().',
      location,
      related: [{ location: cachedNamespaces.location, message: "The cache's namespaces are set here." }],
      fixes: add && [add],
      subject: { kind: kind.kind, part: 'namespaces' },
    };
  }
}
