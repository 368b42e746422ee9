import { chainOf, describeFailure } from '../../model/failure';
import { groupsOf } from '../../model/groups';
import { describeDuration } from '../../model/health';
import { currentRefusal } from '../../model/operator/refusals';
import { subjectOfSource } from '../../model/operator/topology';
import { namesIn } from '../../model/signature';
import { quote } from '../../model/wording';
import type { Informer, Source } from '../../protocol/state';
import type { Evidence, LiveFault, LiveRule } from '../engine/live/evidence';
import { isRefusedForGood } from '../engine/live/watch-errors';
import { UNKNOWN_FIELD_SELECTOR, UNSUPPORTED_FIELD } from '../unsupported-field-selector/signatures';
import { UNDECODABLE } from './signatures';

/** Both frameworks give a cache two minutes to sync. */
const SYNC_PATIENCE_MS = 120_000;

export const live: LiveRule = {
  *check(evidence) {
    const faults = evidence.informers.flatMap(({ source, informer }) => {
      const verdict = judge(evidence, source, informer);
      return verdict ? [{ source, verdict }] : [];
    });
    for (const [{ source, verdict }] of groupsOf(faults, (fault) => fault.verdict.message)) {
      yield { ...verdict, subject: { ...subjectOfSource(evidence.state, source), ...verdict.subject } };
    }
  },
};

function judge(evidence: Evidence, source: Source, informer: Informer): LiveFault | undefined {
  const { kind } = source.type;
  const { stoppedBy, failing, synced } = informer;
  const last = currentRefusal(informer);
  const chain = chainOf(stoppedBy);
  const code = chain.findLast((each) => each.code)?.code ?? (stoppedBy ? undefined : last?.code);
  if (code === 403) return undefined;
  const said = stoppedBy ? describeFailure(stoppedBy) : quote(last?.message ?? `status ${code}`);
  const what = `The informer for ${kind} ${stoppedBy && synced ? 'has stopped' : synced ? 'cannot watch' : 'has never synced'}, so the operator sees no change to any ${kind}.`;
  const error = (cause: string): LiveFault => ({ severity: 'error', message: `${what} ${cause}` });

  const texts = [...chain.map(({ type, message }) => `${type} ${message}`), last?.message ?? ''];
  if (stoppedBy && texts.some((text) => UNDECODABLE.pattern.test(text))) {
    const key = failing?.last.key;
    const { className } = source.type;
    // Jackson ends its message with a position in a buffer that the user never sees.
    const reason = said.replace(/ at \[Source: .*?\](?= \(through|"$)/, '');
    return {
      ...error(
        `${key ? `${kind} ${key}` : 'An object'} does not fit the class ${className ?? kind}: ${reason}. Correct or delete that object, or make the class accept it, and restart the operator.`,
      ),
      subject: { objects: key ? [key] : undefined, ...(className && { code: { className } }) },
    };
  }
  if (code === 400 && (stoppedBy || isRefusedForGood(evidence, source, informer))) {
    const field = texts.some((text) => namesIn([UNSUPPORTED_FIELD, UNKNOWN_FIELD_SELECTOR], text));
    const selector = field ? source.fieldSelector : (source.labelSelector ?? source.fieldSelector);
    if (selector) {
      return {
        ...error(`The API server refuses its selector "${selector}": ${said}. Correct the selector.`),
        rule: field ? 'unsupported-field-selector' : 'invalid-selector',
        subject: { part: 'selector' },
      };
    }
  }
  if (code === 404 && (stoppedBy || isRefusedForGood(evidence, source, informer))) {
    const { plural = kind, group, version } = source.type;
    return error(
      `The API server does not serve ${plural} in ${group ? `${group}/` : ''}${version} (404). Install the CRD, or watch this kind only where it exists.`,
    );
  }
  if (stoppedBy) return error(`It ended with ${said}. Remove that cause and restart the operator.`);
  if (synced === false && failing && failing.last.at - failing.since >= SYNC_PATIENCE_MS) {
    const duration = describeDuration(failing.last.at - failing.since);
    return error(
      `Its requests have failed for ${duration}, lately with ${said}. Check the operator's connection and credentials.`,
    );
  }
  return undefined;
}
