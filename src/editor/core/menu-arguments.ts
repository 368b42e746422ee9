import { NOWHERE } from './place';

type Menus = Partial<Record<string, { command?: string }[]>>;

/**
 * A menu hands a command its row. While VS Code redraws a list it forgets the rows, and hands over nothing in the
 * row's place. That must not be taken for a call from the palette, which has no arguments and goes by the selection.
 */
export function checkedArguments(menus: Menus, id: string, args: unknown[]): unknown[] {
  const isIn = (menu: string): boolean => !!menus[menu]?.some(({ command }) => command === id);
  const isRowMissing = args.length > 0 && args.every((each) => each === undefined || each === null);
  if (!isRowMissing || !isIn('view/item/context')) return args;
  // A view's title hands over the row that has the focus, and there may be none.
  if (isIn('view/title')) return [NOWHERE];
  throw new Error('The list was redrawn as you chose that row, so nothing was done. Choose it again.');
}
