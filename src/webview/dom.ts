import { type ComponentChild, h } from 'preact';
import type { Link } from './page';
import { type Mark, marks } from './states';

export type Child = ComponentChild;

export function button(attributes: object, action: () => unknown, ...children: Child[]): Child {
  return h('button', { type: 'button', ...attributes, onClick: () => void action() }, ...children);
}

export function link({ label, follow, pressed }: Link, attributes: object = {}): Child {
  return follow
    ? button({ class: 'link', 'aria-pressed': pressed, ...attributes }, follow, label)
    : h('span', null, label);
}

export function links(all: Link[] = []): Child {
  return all.length > 0 && h('div', { class: 'links' }, ...all.map((each) => link(each)));
}

export function icon(shape: string, attributes: object = { class: 'icon', 'aria-hidden': true }): Child {
  return h('svg', { viewBox: '0 0 16 16', ...attributes }, h('path', { d: shape }));
}

/** `spoken` is for a mark whose meaning the text beside it does not give. */
export function mark(name: Mark, spoken = false): Child {
  const { shape, tone, words } = marks[name];
  const meaning = spoken ? { role: 'img', 'aria-label': words } : { 'aria-hidden': true };
  return icon(shape, { class: `icon toned ${tone}`, ...meaning });
}

export const CHEVRON = 'M4.5 6.5L8 10l3.5-3.5';
