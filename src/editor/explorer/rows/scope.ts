import type { Coverage } from '../../../app/coverage';
import { NotKeptError } from '../../../live/errors';
import type { Item, PagedRoute } from '../../../live/paging';
import type { Reader, Session } from '../../../live/session';
import type { Verdicts } from '../../../live/verdicts';
import { faultsOf, severityOf } from '../../../model/faults';
import type { Finding, Subject } from '../../../model/finding';
import type { Unavailable } from '../../../protocol/common';
import type { Page, Query } from '../../../protocol/routes';
import { dim } from '../../tree/icons';
import { moreRow, note, PAGE_SIZE, type Row, tooltipOf } from '../../tree/row';
import type { Filter } from '../filter';

/** What one drawing of an operator leaves for the next. */
export interface Drawn {
  /** By controller and key: where each primary stood in its list. */
  ranks: Map<string, Map<string, number>>;
}

/** What the rows of one operator are drawn from. */
export interface Scope {
  session: Pick<Session, 'id' | 'info' | 'state' | 'status'>;
  reader: Reader;
  filter: Filter;
  findings: readonly Finding[];
  coverage?: Coverage;
  verdicts: Verdicts;
  drawn: Drawn;
  /** On the operator's clock. */
  now: number;
}

/** The first pages of a list, with "Show more" if there are others, or a note if it is empty. */
export async function pagedRows<R extends PagedRoute>(
  { reader }: Scope,
  route: R,
  query: Query<R>,
  pages: number,
  rowOf: (item: Item<R>, total: number) => Row | Promise<Row>,
  empty = 'Empty',
): Promise<Row[]> {
  const rows: Row[] = [];
  let after: string | undefined;
  for (let number = 1; ; number++) {
    let page: Page<Item<R>>;
    try {
      page = await reader.read(route, { ...query, limit: PAGE_SIZE, after });
    } catch (error) {
      if (error instanceof NotKeptError) return [...rows, note('Not read while the operator was live')];
      throw error;
    }
    rows.push(...(await Promise.all(page.items.map(async (item) => rowOf(item, page.total)))));
    after = page.next;
    if (after === undefined) break;
    if (number >= pages) return [...rows, moreRow(Math.max(1, page.total - rows.length))];
  }
  const { contains, labelSelector } = query as Filter;
  return rows.length > 0 ? rows : [note(contains || labelSelector ? 'Nothing matches the filter' : empty)];
}

/** Adds a badge for the faults that concern a row, and their messages to its tooltip. */
export function withFindings(row: Row, { findings }: Scope, isAbout: (subject: Subject) => boolean): Row {
  const concerns = ({ subject = {}, severity }: Finding): boolean => severity !== 'hint' && isAbout(subject);
  if (!findings.some(concerns)) return row;
  const own = faultsOf(findings).filter(({ cause, symptoms }) => [cause, ...symptoms].some(concerns));
  return {
    ...row,
    badge: { severity: severityOf(own[0]!), count: own.length },
    tooltip: () =>
      [
        tooltipOf({ ...row, description: undefined }),
        ...own.slice(0, 3).map(({ cause }) => cause.message),
      ].join('\n\n'),
  };
}

export function unavailableRows(unavailable: Unavailable = []): Row[] {
  return unavailable.map(({ what, reason }) => ({
    id: `unavailable:${what}`,
    label: what,
    description: 'unavailable',
    essential: 'unavailable',
    tooltip: `The probe could not read this: ${reason}`,
    icon: dim('eye-closed'),
  }));
}
