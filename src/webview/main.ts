import { h, render } from 'preact';
import { type Child, button, CHEVRON, icon, link, mark } from './dom';
import type { Code, Page } from './page';
import { excerpt, PageSection } from './sections';
import { marks } from './states';
import { type Click, decode, type Drawing } from './wire';

declare function acquireVsCodeApi(): { postMessage(message: Click | 'ready'): void };

/** The release of a button can be lost outside the window. */
const LONGEST_PRESS_MS = 1000;

const editor = acquireVsCodeApi();
let page: Page | undefined;
let shownId: string | undefined;
let pressed: ReturnType<typeof setTimeout> | undefined;

addEventListener('message', ({ data }: MessageEvent<Drawing>) => {
  page = decode(data, (click) => editor.postMessage(click));
  if (!pressed) draw();
});
// Nothing moves between the press and the release of a click.
addEventListener('pointerdown', () => resumeIn(LONGEST_PRESS_MS));
addEventListener('pointerup', () => resumeIn(50));
editor.postMessage('ready');

function resumeIn(milliseconds: number): void {
  clearTimeout(pressed);
  pressed = setTimeout(draw, milliseconds);
}

function draw(): void {
  pressed = undefined;
  if (!page) return;
  const { id = page.name, stale, sections } = page;
  if (id !== shownId) scrollTo(0, 0);
  shownId = id;
  render(
    h(
      'div',
      { key: id, class: stale ? 'page stale' : 'page' },
      toolbar(page),
      h(
        'main',
        null,
        headline(page),
        sections.map((section, index) => h(PageSection, { key: index, section })),
      ),
    ),
    document.body,
  );
}

function toolbar({ choices = [], origin, stale }: Page): Child {
  if (choices.length === 0 && !origin) return undefined;
  return h(
    'header',
    null,
    ...choices.map(({ name, label, follow }) =>
      button(
        { class: 'choice' },
        () => follow?.(),
        h('span', { class: 'quiet' }, name),
        h('b', null, label),
        icon(CHEVRON),
      ),
    ),
    h('span', { class: 'origin' }, stale && mark('warning'), origin),
  );
}

function headline({ status, subtitle, title, lead = [], cause, code, links = [] }: Page): Child {
  return h(
    'div',
    { class: status ? `headline boxed ${marks[status].tone}` : 'headline' },
    status && mark(status),
    h(
      'div',
      null,
      subtitle && h('p', { class: 'quiet' }, subtitle),
      // Only the title is announced: the times below it never stand still.
      h('h1', { 'aria-live': 'polite' }, title),
      lead.map((text) => h('p', null, text)),
      cause && h('div', { class: 'cause' }, h('h2', null, cause.title), h('p', null, cause.text)),
      code && excerpt(code),
      h('div', { class: 'links actions' }, code && actions(code), ...links.map((each) => link(each))),
    ),
  );
}

function actions({ follow, fix }: Code): Child {
  return [
    follow && button({ class: 'action' }, follow, 'Go to Code'),
    fix && link({ ...fix, label: `Apply Fix: ${fix.label}` }, { class: 'action secondary' }),
  ];
}
