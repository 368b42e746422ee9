// The entries of a history, as text.
import { isDeepStrictEqual } from 'node:util';
import type { EntryJson, RunJson } from '../app/entries';
import { count, dotted } from '../model/counts';
import { failureSummary } from '../model/failure';
import { groupsOf } from '../model/groups';
import {
  clock,
  describeChange,
  describeLookup,
  describeRequest,
  fieldName,
  shortName,
} from '../model/operator/entry-wording';
import { changesOf, isOpaque } from '../model/operator/writes/fields';
import type { CodeRef } from '../protocol/common';
import type { DirectRead, Lookup, Write, WrittenField } from '../protocol/history';
import { singleLine } from './output';

const FIELDS_LISTED = 5;
const LINES_PER_KIND = 20;
const TYPE_WIDTH = 'reconcile'.length;

type Detail = [label: string, text: string];

/** A run that did just what the next one did gets only its first line. */
export function formatRuns(runs: RunJson[]): string {
  const texts = runs.map((run) => formatEntry(run).split('\n'));
  const detailsOf = (lines: string[] = []): string => lines.slice(1).join('\n');
  return texts
    .flatMap((lines, index) => (detailsOf(lines) === detailsOf(texts[index + 1]) ? lines[0]! : lines))
    .join('\n');
}

/** Its time and summary, and below them what an event changed, or what a run read and wrote. */
export function formatEntry(entry: EntryJson): string {
  const type = entry.type === 'reconcile' ? entry.kind : entry.type;
  const time = clock(entry.at, true);
  const details =
    entry.type === 'reconcile'
      ? runDetails(entry)
      : firstOf(
          'changed',
          entry.type === 'event'
            ? changesOf(entry).map((each) => `${fieldName(each.path)}: ${describeChange(each)}`)
            : [],
          FIELDS_LISTED,
        );
  return [
    `${time}  ${type.padEnd(TYPE_WIDTH)}  ${entry.summary}`,
    ...details.map(
      ([label, text]) => `${' '.repeat(time.length)}    ${label.padEnd(TYPE_WIDTH - 2)}  ${text}`,
    ),
  ]
    .map(singleLine)
    .join('\n');
}

function runDetails({ causes, lookups, reads = [], writes, dropped }: RunJson): Detail[] {
  return [
    ...firstOf('because', tally(causes.map(({ summary }) => summary))),
    ...firstOf('cache', tally(lookups.map(formatLookup))),
    ...firstOf('read', tally(reads.map(formatRequest))),
    ...firstOf(
      'write',
      writes.flatMap((write) => [
        formatRequest(write),
        ...(write.warnings ?? []).map((warning) => `  The server warned: ${warning}`),
        ...(write.fields ?? []).slice(0, FIELDS_LISTED).map(formatField),
      ]),
    ),
    ...firstOf(
      '',
      dropped
        ? [
            `${count(dropped, 'more cause, lookup or write was', 'more causes, lookups and writes were')} not kept`,
          ]
        : [],
    ),
  ];
}

function tally(texts: string[]): string[] {
  return groupsOf(texts, (text) => text).map(({ 0: text, length }) =>
    dotted(text, length > 1 && `${length} times`),
  );
}

function firstOf(label: string, texts: string[], limit = LINES_PER_KIND): Detail[] {
  const shown = texts.length > limit ? [...texts.slice(0, limit), `and ${texts.length - limit} more`] : texts;
  return shown.map((text, index) => [index === 0 ? label : '', text]);
}

function formatLookup(lookup: Lookup): string {
  const { type, via, index, tried, foundCount, labelSelector, fieldSelector, node, error } = lookup;
  return dotted(
    `${type.kind}${via === 'key' && !foundCount && tried[0] ? ` ${tried[0]}` : ''}: ${error ? failureSummary(error) : describeLookup(lookup)}`,
    via === 'index' && `index ${index}`,
    labelSelector,
    fieldSelector,
    node && shortName(node),
  );
}

function formatRequest(request: Write | DirectRead): string {
  const { code, node, caller } = request;
  return dotted(
    `${describeRequest(request)}: ${code ?? 'no answer'}`,
    'dryRun' in request && request.dryRun && 'dry run',
    node && shortName(node),
    caller && formatCode(caller),
  );
}

function formatField(field: WrittenField): string {
  const { path, before, sent, stored } = field;
  if (isOpaque(field)) return `  ${fieldName(path)}: values not kept`;
  const shown = (value: unknown): string =>
    value === undefined ? 'absent' : JSON.stringify(value).slice(0, 60);
  const change = isDeepStrictEqual(before, stored)
    ? `stays ${shown(stored)}`
    : `${shown(before)} → ${shown(stored)}`;
  const altered = sent === undefined ? ', though it was not sent' : `, though ${shown(sent)} was sent`;
  return `  ${fieldName(path)}: ${change}${isDeepStrictEqual(sent, stored) ? '' : altered}`;
}

function formatCode({ file, line }: CodeRef): string | undefined {
  return file && [file.split(/[\\/]/).at(-1), line].filter(Boolean).join(':');
}
