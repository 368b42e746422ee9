// VS Code hands a row's element to another row whenever it redraws a list. Playwright finds an element first and
// measures it later, and so would click the other row. Here a row's text and place are read in one step.
import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { eventually } from '../../dev/eventually';

export interface ListRow {
  /** Whole, even where it is drawn shortened. */
  label: string;
  text: string;
  selected: boolean;
  x: number;
  y: number;
}

/** From top to bottom, without those that are scrolled away or covered. */
export function listRows(page: Page, selector: string): Promise<ListRow[]> {
  return page.evaluate(
    (rows) =>
      [...document.querySelectorAll(rows)]
        .flatMap((row) => {
          const { left, top, width, height } = row.getBoundingClientRect();
          const [x, y] = [left + width / 2, top + height / 2];
          if (!row.contains(document.elementFromPoint(x, y))) return [];
          const drawn = row.querySelector('.label-name')?.textContent ?? '';
          const label = drawn.includes('…') ? row.ariaLabel!.split(', ')[0]! : drawn;
          return { label, text: row.textContent ?? '', selected: row.classList.contains('selected'), x, y };
        })
        .sort((a, b) => a.y - b.y),
    selector,
  );
}

/** Each row as `label | description`, up to the last character that is drawn whole. `…` marks a cut. */
export function readableRows(page: Page, selector: string): Promise<string[]> {
  const ELLIPSIS_PIXELS = 12;
  return page.evaluate(
    ([rows, ellipsis]) =>
      [...document.querySelectorAll(rows)]
        .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
        .map((row) => {
          const box = row.querySelector('.monaco-icon-label-container')!;
          const isCut = box.scrollWidth > box.clientWidth;
          const edge = box.getBoundingClientRect().right - (isCut ? ellipsis : -1);
          const parts = [...box.querySelectorAll('.label-name, .label-description')].map((part) => {
            const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
            const range = document.createRange();
            let seen = '';
            for (let text; (text = walker.nextNode() as Text | null);) {
              for (let at = 0; at < text.length; at++) {
                range.setStart(text, at);
                range.setEnd(text, at + 1);
                if (range.getBoundingClientRect().right <= edge) seen += text.data[at];
              }
            }
            return seen;
          });
          return parts.filter(Boolean).join(' | ') + (isCut ? '…' : '');
        }),
    [selector, ELLIPSIS_PIXELS] as const,
  );
}

/** Clicks the first such row, once views have stopped sliding. */
export async function clickInList(
  page: Page,
  selector: string,
  isMeant: (row: ListRow) => boolean,
  timeoutMs: number,
): Promise<void> {
  const find = async () => {
    const rows = await listRows(page, selector);
    const row = rows.find(isMeant);
    assert.ok(row, `The row is not among: ${rows.map(({ text }) => text).join(' | ')}`);
    return { x: row.x, y: row.y };
  };
  const { x, y } = await eventually(async () => {
    const place = await find();
    await page.waitForTimeout(120);
    assert.deepEqual(await find(), place);
    return place;
  }, timeoutMs);
  await page.mouse.click(x, y);
}

export function holds(text: string, part: string | RegExp): boolean {
  return typeof part === 'string' ? text.toLowerCase().includes(part.toLowerCase()) : part.test(text);
}
