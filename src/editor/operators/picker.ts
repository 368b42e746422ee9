import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import type { AttachEntry, Host } from '../core/host';
import { accepted, type Item, itemOf } from '../core/search';

/** Every way to attach in one list, which fills as its sections answer. */
export async function showAttachPicker(host: Host): Promise<void> {
  const sections = host.attachSections.toSorted((a, b) => a.order - b.order);
  const entries: AttachEntry[][] = sections.map(() => []);
  const picker = vscode.window.createQuickPick<Item<AttachEntry | undefined>>();
  Object.assign(picker, {
    title: 'Attach to Operator',
    placeholder: 'Choose an operator, or a way to reach one',
    matchOnDescription: true,
    busy: true,
  });
  const draw = (): void => {
    const [active] = picker.activeItems;
    const items = sections.flatMap(({ title }, index) => [
      { label: title, kind: vscode.QuickPickItemKind.Separator, value: undefined },
      ...(entries[index] ?? []).map((entry) => itemOf({ ...entry, value: entry })),
    ]);
    // A late section must not move the cursor off the entry that the user has gone to.
    const moved = active && active !== picker.items.find(({ value }) => value);
    picker.items = items;
    if (moved) picker.activeItems = items.filter(({ value }) => value === active.value);
  };
  const loads = sections.map(async (section, index) => {
    try {
      entries[index] = await section.entries();
    } catch (error) {
      host.log.warn(`"${section.title}" could not be listed: ${messageOf(error)}`);
    }
    draw();
  });
  void Promise.all(loads).then(() => (picker.busy = false));
  await (await accepted(picker))?.run();
}
