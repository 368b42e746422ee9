import { type Group, groupsOf } from '../../../model/groups';
import { kindOf, primarySourceOf } from '../../../model/operator/topology';
import { type Judged, VERDICT_STATES, worstFirst } from '../../../model/operator/verdict';
import { MAX_LIMIT } from '../../../protocol/constants';
import type { Primary } from '../../../protocol/primaries';
import type { Controller } from '../../../protocol/state';
import { count, grouped } from '../../core/text';
import { moreRow, PAGE_SIZE, type Row } from '../../tree/row';
import { complaintOf } from './complaints';
import { countOf, hasName, keysWithLabels } from './filtering';
import { primaryRow, verdictIcons } from './primary';
import { pagedRows, type Scope } from './scope';

/** So many of a group show at first, which leaves the next group in sight. */
const FEW = 5;

/** The states in which a node holds its primary up. */
const HOLDING = ['failed', 'notReady', 'deleting'];

/** The primaries in trouble, of all controllers. Of an operator that is out of reach, those that were. */
export async function troubledOf({ session, verdicts }: Scope): Promise<Judged[]> {
  const found = session.state.controllers.map(async (controller) =>
    verdicts.outOfReach
      ? verdicts.troubledWhenLastSeen(controller)
      : verdicts.troubled(controller).catch(() => verdicts.troubledWhenLastSeen(controller)),
  );
  return (await Promise.all(found)).flat().sort(worstFirst);
}

/** A heading such as `2 failing` for each kind of trouble. Among thousands, these would be on some later page. */
export function troubleRows(scope: Scope, troubled: Judged[]): Promise<Row[]> {
  const groups = groupsOf(troubled, ({ verdict }) => verdict.state);
  return Promise.all(groups.map((group) => groupRow(scope, group)));
}

async function groupRow(scope: Scope, group: Group<Judged>): Promise<Row> {
  const { state } = group[0].verdict;
  const matching = await filtered(scope, group);
  const namesKind = scope.session.state.controllers.length > 1;
  const isPast = scope.verdicts.outOfReach !== undefined;
  return {
    id: `state:${state}`,
    label: `${isPast ? count(group.length, 'was', 'were') : grouped(group.length)} ${state}`,
    description: matching.length < group.length ? `${grouped(matching.length)} in the filter` : undefined,
    icon: verdictIcons[state],
    place: { sessionId: scope.session.id },
    expanded: true,
    children: (pages) => {
      const rows = matching.slice(0, FEW + (pages - 1) * PAGE_SIZE).map((judged) => ({
        ...primaryRow(scope, judged, {
          underVerdict: true,
          namesKind,
          namesake: namesakeOf(judged, matching),
        }),
        id: troubledRowId(judged.controller.name, judged.primary.key),
      }));
      return rows.length < matching.length ? [...rows, moreRow(matching.length - rows.length)] : rows;
    },
  };
}

function namesakeOf({ controller, primary }: Judged, all: Judged[]): string | undefined {
  const others = all.filter(
    (each) => each.primary.key === primary.key && each.controller.name !== controller.name,
  );
  if (others.length === 0) return undefined;
  return others.some((each) => kindOf(each.controller) === kindOf(controller))
    ? controller.name
    : kindOf(controller);
}

export function troubledRowId(controller: string, key: string): string {
  return JSON.stringify([controller, key]);
}

async function filtered(scope: Scope, judged: Judged[]): Promise<Judged[]> {
  const groups = groupsOf(judged, ({ controller }) => controller.name).map(async (own) => {
    const source = primarySourceOf(scope.session.state, own[0].controller);
    const keys = source && (await keysWithLabels(scope, source).catch(() => undefined));
    return own.filter(({ primary: { key } }) => hasName(scope, key) && (keys?.has(key) ?? true));
  });
  return (await Promise.all(groups)).flat().sort(worstFirst);
}

/**
 * Those that are not in `troubled`. A list that fits its pages is by verdict. A longer one begins with those that a
 * workflow holds up, and goes on by name.
 */
export async function primariesRow(scope: Scope, controller: Controller, troubled: Judged[]): Promise<Row> {
  const { name } = controller;
  const total = await totalOf(scope, controller);
  const own = troubled.filter((each) => each.controller.name === name);
  const above = new Set(own.map(({ primary }) => primary.key));
  const cachedAbove = own.filter(({ primary }) => primary.cached).length;
  const query = { controller: name, ...scope.filter };
  const { text, isFiltered } = await countOf(scope, 'primaries', query, total);
  const others = `${grouped(total - cachedAbove)} more`;
  const description = cachedAbove === 0 || isFiltered ? text : total > cachedAbove ? others : 'listed above';
  return {
    id: 'primaries',
    label: 'Primaries',
    description,
    tooltip: 'The objects that it reconciles. Those in trouble are at the top of the view.',
    icon: { name: 'list-unordered' },
    place: { sessionId: scope.session.id, controller: name },
    expanded: total <= PAGE_SIZE,
    children: async (pages) => {
      const ranks = new Map<string, number>();
      const rowOf = async (primary: Primary): Promise<Row> => {
        const judged = await scope.verdicts.judge(controller, primary);
        const complaint = await complaintOf(scope, judged);
        ranks.set(primary.key, complaint ? -1 : rankOf(scope, judged));
        return primaryRow(scope, judged, { complaint });
      };
      const all = await pagedRows(scope, 'primaries', query, pages, rowOf, 'None');
      const isWhole = all.every(({ id }) => ranks.has(id));
      const held = isWhole ? [] : await Promise.all((await heldUp(scope, controller, pages)).map(rowOf));
      scope.drawn.ranks.set(name, ranks);
      const rows = [...new Map([...held, ...all].map((row) => [row.id, row])).values()].filter(
        ({ id }) => !above.has(id),
      );
      if (isWhole) return rows.sort((a, b) => ranks.get(a.id)! - ranks.get(b.id)!);
      const listed = new Set([...above, ...ranks.keys()]).size;
      return rows.map((row) =>
        row.action === 'showMore' && !isFiltered ? moreRow(Math.max(1, total - listed)) : row,
      );
    },
  };
}

/** Out of reach, the state and the list may have been kept at different moments, and the count goes by the list. */
async function totalOf({ reader, verdicts }: Scope, { name, phases }: Controller): Promise<number> {
  const kept = verdicts.outOfReach
    ? await reader.read('primaries', { controller: name, limit: PAGE_SIZE }).catch(() => undefined)
    : undefined;
  return kept?.total ?? Object.values(phases).reduce((sum, amount) => sum + amount, 0);
}

/** The probe finds them, so this costs no more among 50,000 primaries than among 51. */
async function heldUp(
  { verdicts, filter }: Scope,
  controller: Controller,
  pages: number,
): Promise<Primary[]> {
  if (!controller.workflows?.length) return [];
  const counts = (await verdicts.read('nodes', { controller: controller.name }))?.items ?? [];
  const found: Primary[] = [];
  for (const nodeState of HOLDING) {
    for (const node of new Set(counts.flatMap((each) => (each.states[nodeState] ? each.node : [])))) {
      const limit = Math.min(MAX_LIMIT, pages * PAGE_SIZE - found.length);
      const query = { controller: controller.name, node, nodeState, ...filter, limit };
      if (limit > 0) found.push(...((await verdicts.read('primaries', query))?.items ?? []));
    }
  }
  return found;
}

/** A primary keeps its place while it runs, or its operator is out of reach, so that no row moves under a click. */
function rankOf({ drawn, verdicts }: Scope, { controller, primary, verdict }: Judged): number {
  const isPassing = verdict.state === 'working' || verdicts.outOfReach !== undefined;
  const before = isPassing ? drawn.ranks.get(controller.name)?.get(primary.key) : undefined;
  return before ?? VERDICT_STATES.indexOf(verdict.state);
}
