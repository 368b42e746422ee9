import { createHmac, randomBytes } from 'node:crypto';
import { textOf, type Thrown } from '../model/failure';
import { FAILED_REQUEST } from '../model/server-signatures';
import { namesIn, type Signature } from '../model/signature';
import type { Unavailable } from '../protocol/common';
import type { Answer, Query, Route } from '../protocol/routes';
import type { Reader } from './session';

/** What may leave the machine, beyond names, labels, versions and the structured facts of errors. */
export interface Disclosure {
  /** The free text of errors, warnings and conditions, as the probe scrubbed it. */
  messages?: boolean;
  /** What objects contain, and their messages with it. */
  bodies?: boolean;
}

type Json = Record<string, unknown>;

const WITHHELD = '(not recorded)';
/** Members whose own keys are the user's, and so say nothing about what they hold. */
const USER_KEYED = new Set(['labels', 'body', 'modules', 'phases', 'states']);
const VALUES = new Set(['before', 'after', 'sent', 'stored']);

/** Gives another reader's answers, less what may not leave the machine. */
export class WithholdingReader implements Reader {
  private readonly key = randomBytes(32);

  constructor(
    private readonly reader: Reader,
    private readonly signatures: readonly Signature[],
    private readonly disclosure: Disclosure = {},
  ) {}

  async read<R extends Route>(route: R, query: Query<R>): Promise<Answer<R>> {
    const answer = await this.reader.read(route, query);
    return this.disclosure.bodies || route === 'objects' ? answer : (this.clean(answer) as Answer<R>);
  }

  private clean(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((each) => this.clean(each));
    if (typeof value !== 'object' || value === null) return value;
    const cleaned: Json = {};
    for (const [name, member] of Object.entries(value)) {
      if (member === undefined) continue;
      cleaned[name] = VALUES.has(name)
        ? this.token(member)
        : USER_KEYED.has(name)
          ? member
          : this.clean(member);
    }
    return this.disclosure.messages ? cleaned : this.withoutFreeText(cleaned);
  }

  /** Equal values get equal tokens, so that a field that flips back and forth still shows as one. */
  private token(value: unknown): string {
    return `<value ${createHmac('sha256', this.key).update(JSON.stringify(value)).digest('hex').slice(0, 6)}>`;
  }

  private withoutFreeText(json: Json): Json {
    const { message, details, warnings, unavailable, omitted, ...rest } = json;
    if (typeof message === 'string') {
      const thrown = json as Partial<Thrown>;
      const facts = thrown.withheld ? message : this.factsOf({ ...thrown, type: thrown.type ?? '' });
      Object.assign(rest, facts && { message: facts }, thrown.type && { withheld: true });
    }
    const each = (texts: object): [string, string][] => Object.keys(texts).map((key) => [key, WITHHELD]);
    if (details) rest.details = Object.fromEntries(each(details));
    if (warnings)
      rest.warnings = (warnings as string[]).map((text) => this.excerpts(text).join('\n') || WITHHELD);
    if (unavailable)
      rest.unavailable = (unavailable as Unavailable).map(({ what }) => ({ what, reason: WITHHELD }));
    if (omitted) rest.omitted = this.excerpts(omitted as string).join('\n') || WITHHELD;
    return rest;
  }

  /** Such as `Invalid on PATCH jobs in spec.template`, and a line for each signature that matches. */
  private factsOf(thrown: Thrown): string {
    const { reason, resource, fields = [], message, type } = thrown;
    const request = [namesIn([FAILED_REQUEST], message)?.[0], resource].filter(Boolean).join(' ');
    const refusal = [reason, request && `on ${request}`, fields.length > 0 && `in ${fields.join(', ')}`];
    const known = this.excerpts(textOf(thrown)).filter((excerpt) => !type.includes(excerpt));
    return [refusal.filter(Boolean).join(' '), ...known].filter(Boolean).join('\n');
  }

  private excerpts(text: string): string[] {
    return this.signatures.flatMap((signature) => signature.excerpt(text) ?? []);
  }
}
