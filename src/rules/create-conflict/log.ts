import type { RefusedCreate } from '../../logs/creates';
import { captures } from '../../logs/text';
import { listNames, type Report, Tally } from '../engine/log/report';
import type { LogContext, LogRule } from '../engine/log/rule';

const rule = 'create-conflict';
/** controller-runtime has no cache of its own writes, so a conflict or two after a create is ordinary lag. */
const GO_CONFLICTS = 4;

export function log({ creates }: LogContext): LogRule {
  const java = new Tally<RefusedCreate>();
  const go = new Tally<{ resource: string; name: string }>();
  return {
    cue: /Failure executing|already exists/,
    read(line, record) {
      const create = creates.refusedCreateIn(line, record);
      if (create) {
        const seen = java.add(create.resource, create, line, record);
        if (create.kind) seen.detail.kind ??= create.kind;
        seen.name('objects', create.key);
        seen.name('primaries', create.primary);
      } else if (line.text.includes('Reconciler error')) {
        const [resource, name] =
          captures(/([a-z][a-z0-9.-]{0,300}) "([^"]+)" already exists/, line.text) ?? [];
        if (resource && name)
          go.add(`${resource} ${name}`, { resource, name }, line, record).name('objects', name);
      }
    },
    reports: () => [
      ...java.all().map((seen): Report => {
        const { kind, resource, key } = seen.detail;
        const scope = key.includes('/') && [...seen.primaries].some((primary) => !primary.includes('/'));
        return {
          rule,
          severity: 'warning',
          seen,
          kind,
          message:
            `The operator tried to create ${kind ?? resource} ${listNames(seen.objects)}, which already exists (409), so its lookup missed an object that is in the cluster. Unless the cache was only lagging, every reconcile fails the same way. ` +
            `The likely causes are ${scope ? 'a mapper that gives the cluster-scoped primary a namespace, ' : ''}a selector or namespace list that leaves the object out, a missing owner reference, or an equals that ignores metadata. ` +
            'To settle it, attach to the operator and ask why the primary cannot see the object, or log io.javaoperatorsdk at DEBUG.',
        };
      }),
      ...go
        .all()
        .filter(({ count }) => count >= GO_CONFLICTS)
        .map((seen): Report => ({
          rule,
          severity: 'warning',
          seen,
          message: `Reconciles keep creating ${seen.detail.resource} ${seen.detail.name}, which already exists, and keep failing. The likely cause is a cache selector that leaves the object out, so that Get reports it missing. Compare the object's labels with the manager's cache options, or attach to the operator.`,
        })),
    ],
  };
}
