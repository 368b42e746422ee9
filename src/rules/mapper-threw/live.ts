import { chainOf, describeFailure, rootOf } from '../../model/failure';
import { groupsOf } from '../../model/groups';
import { describeFrame, ownFrame } from '../../model/operator/frames';
import { isOwnedBy, subjectOf } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { EventEntry } from '../../protocol/history';
import type { Controller, Source } from '../../protocol/state';
import type { Evidence, LiveRule } from '../engine/live/evidence';
import { failingPrimaries } from '../engine/live/failures';

/** No later event on a deleted object can show that the fault is gone. */
const DELETION_KEPT_MS = 600_000;

export const live: LiveRule = {
  async *check(evidence) {
    const { state, history } = evidence;
    for (const controller of state.controllers) {
      for (const input of groupsOf(controller.inputs, ({ source }) => source).map(([first]) => first)) {
        const source = evidence.source(input.source);
        const thrown = history.latestEvents(input.source, controller.name).flatMap((event) => {
          const { fate, action, at, error } = event;
          if (fate !== 'failed' || (action === 'delete' && state.now - at > DELETION_KEPT_MS)) return [];
          const frames = chainOf(error).map((each) => ownFrame(each.frames, controller.code));
          return [{ event, code: frames.findLast(Boolean), type: error && rootOf(error).type }];
        });
        if (!source) continue;
        for (const group of groupsOf(thrown, ({ code, type }) => JSON.stringify([code, type]))) {
          const [{ event, code }] = group;
          const events = group.map((each) => each.event);
          const objects = events.map(({ key }) => key);
          // A finding that names a source is put on that source's declaration, and not on the line that threw.
          const subject = subjectOf(controller, code?.line ? undefined : source);
          const primaries = await deprived(evidence, controller, source, events);
          const error = event.error ? ` with ${describeFailure(event.error)}` : '';
          yield {
            severity: 'error',
            message: `A mapper, filter or event handler failed on ${source.type.kind} ${listOf(objects)}${error}${code ? `, in ${describeFrame(code)}` : ''}. The event is lost, so no reconcile follows from it. Make it accept every object of the kind, also one with fields that are absent.`,
            subject: {
              ...subject,
              ...(code ? { code } : { code: input.mapper?.code ?? subject.code, part: 'mapper' }),
              objects,
              primaries: primaries.length > 0 ? primaries : undefined,
            },
          };
        }
      }
    }
  },
};

/** The failing primaries that did not find an object of theirs, which the mapper has kept out of the index. */
async function deprived(
  evidence: Evidence,
  controller: Controller,
  source: Source,
  events: EventEntry[],
): Promise<string[]> {
  return (await failingPrimaries(evidence))
    .filter(
      ({ controller: { name }, primary, run }) =>
        name === controller.name &&
        run?.lookups.some(
          (each) => each.source === source.id && each.via === 'primaryIndex' && !each.foundCount,
        ) &&
        events.some(({ key, owners }) => key === primary.key || isOwnedBy(owners, controller, primary.key)),
    )
    .map(({ primary }) => primary.key);
}
