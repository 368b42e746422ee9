import { keyOf, parseKey } from '../../model/keys';
import type { State } from '../../protocol/state';
import { type Evidence, type Link, type LiveRule, primaryIndexOf, SAMPLE } from '../engine/live/evidence';
import { isOwnedBy } from '../engine/live/own-objects';
import { isJosdk, kindOf, listOf, subjectOf } from '../engine/live/wording';

/** The mapper gave `object` to `named`, a key of the wrong scope. */
interface Misfiled {
  object: string;
  named: string;
  /** Everything that the mapper returned for the object, where that is known. */
  all?: string[];
}

export const live: LiveRule = {
  async *check(evidence) {
    for (const link of evidence.links) {
      const { controller, source } = link;
      const found: (Misfiled & { meant: string })[] = [];
      for (const suspect of await suspects(evidence, link)) {
        const meant = await primaryMeant(evidence, link, suspect);
        if (meant !== undefined) found.push({ ...suspect, meant });
      }
      const [first] = found.sort((a, b) => a.object.localeCompare(b.object));
      if (!first) continue;
      const { name, namespace } = parseKey(first.named);
      const kind = kindOf(controller);
      const mismatch = namespace
        ? `"${name} in namespace ${namespace}", but ${kind} is cluster-scoped`
        : `"${name}" with no namespace, but ${kind} is namespaced`;
      const primaries = found.map(({ meant }) => meant);
      yield {
        severity: 'error',
        message: `The mapper gives ${source.type.kind} ${first.object} to ${mismatch}, so that primary cannot exist. ${kind} ${listOf(primaries)} ${primaryIndexOf(source) ? `cannot find its ${source.type.kind} and ` : ''}is not reconciled when it changes. ${advice(evidence.state, link)}`,
        subject: {
          ...subjectOf(controller, source),
          part: 'mapper',
          primaries,
          objects: found.map(({ object }) => object),
        },
      };
    }
  },
};

async function suspects(evidence: Evidence, { controller, source }: Link): Promise<Misfiled[]> {
  const namespaced = controller.type?.namespaced;
  if (namespaced === undefined) return [];
  const hasWrongScope = (key: string) => key.includes('/') !== namespaced;
  const index = primaryIndexOf(source);
  const page =
    index && index.size !== 0
      ? await evidence.scan(
          'index',
          { source: source.id, index: index.name, missing: true, members: 1 },
          index.size,
        )
      : undefined;
  const indexed = (page?.items ?? []).flatMap(({ key, members: [object] }) =>
    object !== undefined && hasWrongScope(key) ? [{ object, named: key }] : [],
  );
  const mapped = evidence.history
    .latestEvents(source.id, controller.name)
    .flatMap(({ action, key, primaries }) => {
      const named = primaries?.find(hasWrongScope);
      return named !== undefined && action !== 'delete' ? [{ object: key, named, all: primaries }] : [];
    });
  return [...indexed.slice(0, SAMPLE), ...mapped.slice(0, SAMPLE)];
}

/** The primary of the right scope that the mapper must have meant. */
async function primaryMeant(evidence: Evidence, link: Link, suspect: Misfiled): Promise<string | undefined> {
  const { controller, source, input } = link;
  const { name } = parseKey(suspect.named);
  const { namespace } = parseKey(suspect.object);
  let meant: string | undefined = controller.type?.namespaced ? keyOf({ namespace, name }) : name;
  if (!(await evidence.primary(controller, meant))) {
    const primaries = controller.type?.namespaced ? evidence.primarySource(controller) : undefined;
    const page =
      primaries && (await evidence.scan('objects', { source: primaries.id, name, limit: 1 }, primaries.size));
    meant = page?.items[0]?.key;
  }
  if (meant === undefined || suspect.all?.includes(meant)) return undefined;
  if ((await evidence.indexed(source, meant))?.includes(suspect.object)) return undefined;
  const stored = await evidence.stored(source, suspect.object);
  if (stored === null) return undefined;
  if (isOwnedBy(stored?.owners, controller, meant)) return meant;
  // Some mappers ignore the kind, and so also see the children of another kind's namesake.
  if (input.mapper?.kind === 'owner' || stored?.owners?.some((owner) => owner.name === name))
    return undefined;
  for (const other of evidence.state.controllers) {
    if (other.type?.namespaced === controller.type?.namespaced) continue;
    if (await evidence.primary(other, suspect.named)) return undefined;
  }
  return meant;
}

function advice(state: State, { controller, input, source }: Link): string {
  const namespaced = controller.type?.namespaced === true;
  if (!isJosdk(state) || input.mapper?.kind !== 'owner' || (namespaced && source.type.namespaced === false)) {
    return `Make the mapper return the primary's name ${namespaced ? 'with its namespace' : 'with no namespace'}.`;
  }
  const type = state.framework?.version?.startsWith('4.') ? '' : `${kindOf(controller)}.class, `;
  const mapper = `Mappers.fromOwnerReference${type ? 's' : ''}(${type}${!namespaced})`;
  return subjectOf(controller, source).node
    ? `Let the dependent implement SecondaryToPrimaryMapper with ${mapper}.`
    : `Set the source's secondary-to-primary mapper to ${mapper}.`;
}
