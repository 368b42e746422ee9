import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import { parseKey } from '../../model/keys';
import { showPicker } from './picker-focus';
import { grouped, inert } from './text';
import { Throttle } from './throttle';

export interface Choice<T> {
  label: string;
  description?: string;
  detail?: string;
  /** The name of a codicon. */
  icon?: string;
  value: T;
}

export interface Matches<T> {
  choices: Choice<T>[];
  /** How many there are, when the choices are only the first of them. */
  total?: number;
}

export type Item<T> = vscode.QuickPickItem & { value: T };

export function itemOf<T>({ label, description, detail, icon, value }: Choice<T>): Item<T> {
  return {
    label: inert(label),
    description: description && inert(description),
    detail: detail && inert(detail),
    iconPath: icon ? new vscode.ThemeIcon(icon) : undefined,
    value,
  };
}

/**
 * Shows a picker until the user chooses. Dismissing it ends the command, with a `CancellationError`. It stays open
 * while `chosen` gives nothing.
 */
export function accepted<T>(
  picker: vscode.QuickPick<Item<T>>,
  chosen: () => Item<T> | undefined | Promise<Item<T> | undefined> = () => picker.selectedItems[0],
): Promise<T> {
  return new Promise((resolve, reject) => {
    picker.onDidAccept(async () => {
      const item = await chosen();
      if (!item) return;
      resolve(item.value);
      picker.dispose();
    });
    showPicker(picker, () => {
      reject(new vscode.CancellationError());
      picker.dispose();
    });
  });
}

/** Asks only when there is more than one choice. */
export async function choose<T>(title: string, choices: Choice<T>[]): Promise<T> {
  if (choices.length === 1 && choices[0]) return choices[0].value;
  const picker = vscode.window.createQuickPick<Item<T>>();
  picker.title = inert(title);
  picker.matchOnDescription = true;
  picker.items = choices.map(itemOf);
  return accepted(picker);
}

/** A picker that asks again as the user types, because a cache may be too large to list. */
export function search<T>(
  title: string,
  placeholder: string,
  find: (text: string) => Promise<Matches<T>>,
): Promise<T> {
  const picker = vscode.window.createQuickPick<Item<T>>();
  picker.title = inert(title);
  picker.placeholder = inert(placeholder);
  picker.matchOnDescription = true;
  let latest = 0;
  /** The text that the items answer. */
  let answered: string | undefined;
  const isExact = ({ label }: { label: string }): boolean =>
    [label, parseKey(label).name].includes(picker.value.trim());
  const update = async (): Promise<void> => {
    const [request, text] = [++latest, picker.value];
    picker.busy = true;
    const { choices, note } = await find(text.trim()).then(
      ({ choices, total = 0 }) => ({
        choices,
        note: total > choices.length ? `first ${choices.length} of ${grouped(total)}` : '',
      }),
      (error: unknown) => ({ choices: [], note: messageOf(error) }),
    );
    if (request !== latest) return;
    picker.title = inert(note ? `${title} (${note})` : title);
    picker.items = choices.map((choice) => ({ ...itemOf(choice), alwaysShow: true }));
    picker.busy = false;
    answered = text;
  };
  // Enter can come before the answer to what was typed. It then takes only an item that leaves no doubt.
  const chosen = async (): Promise<Item<T> | undefined> => {
    const text = picker.value;
    if (answered === text) return picker.selectedItems[0];
    throttle.cancel();
    await update();
    if (answered !== text || picker.value !== text) return undefined;
    const candidates = picker.items.length === 1 ? picker.items : picker.items.filter(isExact);
    return candidates.length === 1 ? candidates[0] : undefined;
  };
  const throttle = new Throttle(() => void update());
  picker.onDidChangeValue(() => throttle.request());
  void update();
  return accepted(picker, chosen).finally(() => {
    latest++;
    throttle.dispose();
  });
}

/** Asks for a line of text. Dismissing the box ends the command. */
export async function ask(options: vscode.InputBoxOptions): Promise<string> {
  const text = await vscode.window.showInputBox({ ignoreFocusOut: true, ...options });
  if (text === undefined) throw new vscode.CancellationError();
  return text.trim();
}
