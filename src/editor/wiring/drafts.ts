import type { Location } from '../../model/location';
import type { Row } from '../tree/row';

export type Draft = Omit<Row, 'id'>;

export function leaf(
  label: string,
  description: string | undefined,
  icon: string,
  location: Location,
): Draft {
  return {
    label,
    description,
    icon: { name: icon },
    action: { command: 'cacheglass.openLocation', argument: location },
  };
}

export function parent(row: Draft, children: (Draft | undefined)[]): Draft {
  const present = children.filter((child) => child !== undefined);
  return present.length > 0 ? { ...row, children: () => identified(present) } : row;
}

/** Labels may repeat, and locations move with every edit, so a row is known by its label and its turn. */
export function identified(drafts: Draft[]): Row[] {
  const turns = new Map<string, number>();
  return drafts.map((draft) => {
    const turn = turns.get(draft.label) ?? 0;
    turns.set(draft.label, turn + 1);
    return { ...draft, id: `${turn}:${draft.label}` };
  });
}
