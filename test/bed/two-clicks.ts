import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { eventually } from '../../dev/eventually';
import type { Workbench } from './editor-workbench';

export interface Route {
  /** The label of the sidebar's row. */
  row: string;
  /** What the page must say before anything is scrolled. */
  says: RegExp;
  file: string;
  line: RegExp;
  screenshot?: string;
}

/** Opens the sidebar, clicks a row and Go to Code, and expects the cursor on the line, in one tab and no split. */
export async function assertTwoClicks(
  ui: Workbench,
  { row, says, file, line, screenshot }: Route,
): Promise<void> {
  await ui.page.locator('.activitybar a[aria-label^="Search"]').click();
  await ui.openSidebar();
  await ui.clickRow(row);
  const headline = ui.webview.locator('.headline', { hasText: says });
  const button = headline.getByRole('button', { name: 'Go to Code' });
  await button.waitFor();
  const fit = await button.evaluate((element) => ({
    inSight: element.getBoundingClientRect().bottom < innerHeight,
    cutOff: document.documentElement.scrollWidth > innerWidth,
  }));
  assert.deepEqual(fit, { inSight: true, cutOff: false });
  if (screenshot) await ui.screenshots(screenshot);
  await button.click();

  const name = file.replace(/.*[\\/]/, '');
  await ui.page.locator('.tab.active', { hasText: name }).waitFor();
  await eventually(async () => {
    const position = await ui.page.locator('[id="status.editor.selection"]').innerText();
    assert.match(readFileSync(file, 'utf8').split('\n')[Number(/Ln (\d+)/.exec(position)![1]) - 1], line);
  });
  assert.equal(await ui.page.locator('.tab', { hasText: name }).count(), 1);
  assert.equal(await ui.page.locator('.editor-group-container').count(), 1);
}
