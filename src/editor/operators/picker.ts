import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import type { AttachEntry, AttachSection, Host } from '../core/host';
import { accepted, type Item, itemOf } from '../core/search';

/** How long a section may take and still have its own place in the list. */
const PATIENCE_MS = 2500;

type Line = Item<AttachEntry | undefined>;

/** Every way to attach in one list. A slow section goes to the end, so that no entry moves under a click. */
export async function showAttachPicker(host: Host): Promise<void> {
  const picker = vscode.window.createQuickPick<Line>();
  picker.title = 'Attach to Operator';
  picker.placeholder = 'Choose an operator, or a way to reach one';
  picker.matchOnDescription = true;
  picker.busy = true;
  const append = (lines: Line[]): void => {
    if (lines.length === 0) return;
    const { activeItems } = picker;
    picker.items = [...picker.items, ...lines];
    if (activeItems.length > 0) picker.activeItems = activeItems;
  };
  const fill = async (): Promise<void> => {
    const loads = host.attachSections
      .toSorted((a, b) => a.order - b.order)
      .map((section) => linesOf(host, section));
    const deadline = sleep(PATIENCE_MS, undefined);
    const prompt = await Promise.all(loads.map((load) => Promise.race([load, deadline])));
    append(prompt.flatMap((lines) => lines ?? []));
    await Promise.all(loads.filter((_, index) => !prompt[index]).map((load) => load.then(append)));
    picker.busy = false;
  };
  void fill();
  await (await accepted(picker))?.run();
}

async function linesOf(host: Host, section: AttachSection): Promise<Line[]> {
  try {
    const lines = (await section.entries()).map((entry) => itemOf({ ...entry, value: entry }));
    const heading = { label: section.title, kind: vscode.QuickPickItemKind.Separator, value: undefined };
    return lines.length > 0 ? [heading, ...lines] : [];
  } catch (error) {
    host.log.warn(`"${section.title}" could not be listed: ${messageOf(error)}`);
    return [];
  }
}
