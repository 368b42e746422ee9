import * as z from 'zod';
import { CodeRef } from '../../protocol/common';
import { HistoryEntry } from '../../protocol/history';
import { routes } from '../../protocol/routes';
import { Info, State } from '../../protocol/state';
import { Table } from '../snapshot/tables';
import type { WholeQuery } from '../snapshot/whole-answers';

export const FORMAT = 'cacheglass-recording';
export const FORMAT_VERSION = 2;
/** Of the text, before compression. */
export const MAX_RECORDING_BYTES = 256 << 20;

/** The first line. Every later version of the format begins with the same two fields. */
export const Header = z.object({
  format: z.literal(FORMAT),
  version: z.number().int(),
  bodies: z.boolean().optional(),
  /** Whether errors have their free text, as they always do in version 1. */
  messages: z.boolean().default(true),
});

const RecordedFinding = z.object({
  rule: z.string(),
  severity: z.enum(['error', 'warning', 'hint']),
  message: z.string(),
  causedBy: z.string().optional(),
  subject: z
    .object({
      controller: z.string(),
      controllerCode: CodeRef,
      sourceId: z.string(),
      sourceName: z.string(),
      kind: z.string(),
      node: z.string(),
      code: CodeRef,
      part: z
        .enum(['mapper', 'selector', 'namespaces', 'activation', 'equals', 'lookup', 'build'])
        .optional()
        .catch(undefined),
      primaries: z.array(z.string()),
      objects: z.array(z.string()),
    })
    .partial()
    .optional(),
});
export type RecordedFinding = z.infer<typeof RecordedFinding>;

const wholeAnswer = <R extends WholeQuery['route']>(route: R) =>
  z.object({
    type: z.literal('answer'),
    route: z.literal(route),
    query: routes[route].query as (typeof routes)[R]['query'],
    answer: routes[route].answer as (typeof routes)[R]['answer'],
  });

/** After the header come frames. Each runs from `begin` to `commit`, and holds what changed since the last. */
export const Line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('begin'),
    info: Info,
    state: State,
    /** The frame owes nothing to earlier ones. */
    whole: z.boolean(),
  }),
  z.object({ type: z.literal('history'), items: z.array(HistoryEntry), lost: z.number() }),
  z.object({
    type: z.literal('rows'),
    table: Table,
    put: z.array(z.unknown()),
    remove: z.array(z.string()),
    /** Another line of this table follows. */
    more: z.boolean().optional(),
  }),
  z.discriminatedUnion('route', [wholeAnswer('requests'), wholeAnswer('stacks'), wholeAnswer('memory')]),
  z.object({ type: z.literal('commit'), findings: z.array(RecordedFinding).optional() }),
  z.object({ type: z.literal('end') }),
]);
export type Line = z.infer<typeof Line>;
