import { errorIn, QUIET_LEVEL } from '../../logs/errors';
import type { LogRecord } from '../../logs/records';
import { passesThrough } from '../../logs/stack';
import { quote } from '../../model/wording';
import { claimsOn, type Report, Tally } from '../engine/log/report';
import type { LogRule, LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';
import { UNDECODABLE } from './signatures';

/** An operator that asks whether an optional kind exists logs the same words, at a low level. */
const isLoud = ({ lines }: LogRecord): boolean => !QUIET_LEVEL.test(lines[0]!.text);

const unserved = (what: string): string =>
  `The API server does not serve ${what}, so the operator can neither watch nor read it. Install its CRD with that version, or use the kind only where it exists.`;
const unregistered = (what: string): string =>
  `The manager's scheme does not know ${what}, so the operator can neither watch nor read it. Call its package's AddToScheme before making the manager.`;

/** Go's words for a kind that no informer can list. */
export const unlistableKinds: LogRuleFactory = statedRule(
  'informer-stopped',
  {
    pattern: /no matches for kind "(\w+)" in (?:versions?|group) \[?"([^"]*)"/,
    when: isLoud,
    message: (kind, version) => unserved(`${kind} in ${version}`),
  },
  {
    pattern: /no matches for ([\w.-]+\/\w+), (?:Resource|Kind)=/,
    when: isLoud,
    message: unserved,
  },
  {
    pattern:
      /ailed to list \*?([^\s:]+(?:, (?:Kind|Resource)=\w+)?): the server could not find the requested resource/,
    message: unserved,
  },
  { pattern: /no kind is registered for the type (\S+) in scheme/, message: unregistered },
  {
    pattern: /no kind "(\w+)" is registered for version "([^"]+)"/,
    message: (kind, version) => unregistered(`${kind} in ${version}`),
  },
  {
    pattern:
      /ailed to list \*?([\w.]+): ((?:json: |parsing time |time: |quantities must match|illegal base64|unable to parse quantity|error unmarshaling|[\w.]+List\.Items: ).{1,240}?)(?:" \w+=|"\}|$)/,
    message: (type, why) =>
      `An object in the cluster does not fit the type ${type}: ${quote(why)}. The whole list fails, so the informer never syncs and the operator sees no such object. Correct or delete that object, or make the type accept it, and tighten the CRD's schema.`,
  },
  {
    pattern: /ailed to list \*?([\w.]+): (conversion webhook for .{1,240}?)(?:" \w+=|"\}|$)/,
    message: (type, why) =>
      `The API server cannot convert ${type} to the version asked for: ${quote(why)}. The whole list fails, so the informer does not sync. Make the conversion webhook reachable, or watch the storage version.`,
  },
);

const READING_EVENT = /\.(?:contextAwareWatchEventDeserializer|readWatchEvent)\(|WatchManager\.onMessage\(/;
const DECODING = /Serialization\.(?:unmarshal|convertValue)\(|com\.fasterxml\.jackson\./;
const UNDECODED_EVENT = /Could(?:n't| not) deserialize watch event/;

/** fabric8 wraps a watch event that it cannot decode in "An error has occurred", so the stack has to tell. */
export function undecodableEvents(): LogRule {
  const tally = new Tally<string | undefined>();
  return {
    cue: UNDECODED_EVENT,
    readRecord(record) {
      const said = record.lines.some(({ text }) => UNDECODED_EVENT.test(text));
      const thrown = passesThrough(record, READING_EVENT) && passesThrough(record, DECODING);
      if (!(said || thrown) || claimsOn(record).length > 0) return;
      const error = errorIn(record);
      const why = error && UNDECODABLE.pattern.test(error.line.text) ? error.words : undefined;
      tally.add(why?.replace(/\d+/g, '') ?? '', why, error?.line ?? record.lines[0]!, record);
    },
    reports: () =>
      tally.all().map((seen): Report => ({
        rule: 'informer-stopped',
        severity: 'error',
        seen,
        message: `A watch delivered an object that does not fit its Java class${seen.detail ? `: ${quote(seen.detail)}` : ''}. The operator misses that event, and its informer may stop. Correct that object or the class, and tighten the CRD's schema. In a native image, register the class for reflection.`,
      })),
  };
}
