import {
  aboutSource,
  controllerRule,
  describeEntries,
  kindOf,
  quote,
  restriction,
  type SourceRule,
} from './common';

export const namespaceNotWatched: SourceRule = controllerRule(
  'namespace-not-watched',
  function* (controller) {
    for (const source of controller.sources) {
      const watched = restriction(controller, source);
      if (!watched || !source.namespaces) continue;
      const kind = kindOf(source);
      const subject = aboutSource(source, 'namespaces');
      const declaration = watched[0]?.location;
      if (source.type?.scope === 'cluster') {
        yield {
          severity: 'warning',
          message:
            `${kind} is cluster-scoped, but its informer is restricted to ${describeEntries(watched)}. JOSDK looks for an ` +
            `object without a namespace only in an informer for all namespaces, so lookups will miss the ${kind}. ` +
            'Give this informer the namespace Constants.WATCH_ALL_NAMESPACES.',
          location: source.namespaces.location,
          related:
            source.namespaces.entries === watched ? [] : [[declaration, 'It inherits these namespaces.']],
          subject,
        };
        continue;
      }
      if (controller.namespacesOverridden && !source.dependent) continue;
      for (const { namespace, by } of source.type?.scope ? (source.creates ?? []) : []) {
        const name = namespace?.name;
        if (!name || watched.some((entry) => entry.means ?? entry.name === name)) continue;
        yield {
          severity: 'warning',
          message:
            `${by} creates its ${kind} in the namespace ${quote(name)}, but the informer watches only ${describeEntries(watched)}. ` +
            `It will never see the ${kind}, so the operator will keep creating it and fail with 409. Watch ${quote(name)} too.`,
          location: namespace.location,
          related: [[declaration, 'The watched namespaces are set here.']],
          subject,
        };
      }
    }
  },
);
