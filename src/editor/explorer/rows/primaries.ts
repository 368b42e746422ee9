import { type Group, groupsOf } from '../../../model/groups';
import { primarySourceOf } from '../../../model/operator/topology';
import { type Judged, VERDICT_STATES, worstFirst } from '../../../model/operator/verdict';
import type { Primary } from '../../../protocol/primaries';
import type { Controller } from '../../../protocol/state';
import { grouped } from '../../core/text';
import { moreRow, PAGE_SIZE, type Row } from '../../tree/row';
import { countOf, hasName, keysWithLabels } from './filtering';
import { primaryRow, verdictIcons } from './primary';
import { pagedRows, type Scope } from './scope';

/** So many of a group show at first, which leaves the next group in sight. */
const FEW = 5;

/** The primaries in trouble, of all controllers. */
export async function troubledOf({ session, verdicts }: Scope): Promise<Judged[]> {
  const found = session.state.controllers.map((controller) =>
    verdicts.troubled(controller).catch(() => verdicts.lastTroubled(controller)),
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
  return {
    id: `state:${state}`,
    label: `${grouped(group.length)} ${state}`,
    description: matching.length < group.length ? `${grouped(matching.length)} in the filter` : undefined,
    icon: verdictIcons[state],
    place: { sessionId: scope.session.id },
    expanded: true,
    children: (pages) => {
      const rows = matching.slice(0, FEW + (pages - 1) * PAGE_SIZE).map((judged) => ({
        ...primaryRow(scope, judged, { underVerdict: true, namesKind }),
        id: troubledRowId(judged.controller.name, judged.primary.key),
      }));
      return rows.length < matching.length ? [...rows, moreRow(matching.length - rows.length)] : rows;
    },
  };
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

/** Those that are not in `troubled`. A list that fits its pages is by verdict, and a longer one by name. */
export async function primariesRow(scope: Scope, controller: Controller, troubled: Judged[]): Promise<Row> {
  const { name, phases } = controller;
  const total = Object.values(phases).reduce((sum, amount) => sum + amount, 0);
  const own = troubled.filter((each) => each.controller.name === name && each.primary.cached);
  const above = new Set(own.map(({ primary }) => primary.key));
  const query = { controller: name, ...scope.filter };
  const { text, isFiltered } = await countOf(scope, 'primaries', query, total);
  const others = `${grouped(Math.max(0, total - above.size))} not in trouble`;
  const description = above.size > 0 && !isFiltered ? others : text;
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
        ranks.set(primary.key, rankOf(scope, judged));
        return primaryRow(scope, judged);
      };
      const all = await pagedRows(scope, 'primaries', query, pages, rowOf, 'None');
      scope.ranks.set(name, ranks);
      const rows = all.filter(({ id }) => !above.has(id));
      const isWhole = rows.every(({ id }) => ranks.has(id));
      return isWhole ? rows.sort((a, b) => ranks.get(a.id)! - ranks.get(b.id)!) : rows;
    },
  };
}

/** A primary keeps its place while it runs, or its operator is out of reach, so that no row moves under a click. */
function rankOf({ ranks, verdicts }: Scope, { controller, primary, verdict }: Judged): number {
  const isPassing = verdict.state === 'working' || verdicts.outOfReach !== undefined;
  const before = isPassing ? ranks.get(controller.name)?.get(primary.key) : undefined;
  return before ?? VERDICT_STATES.indexOf(verdict.state);
}
