import { kindOf } from '../../model/operator/topology';
import { listOf, simpleName } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';
import { keysOf, subjectOfThrows, throwsMatching } from '../engine/live/failures';
import { SEVERAL_OBJECTS, SEVERAL_SOURCES } from './signatures';

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of await throwsMatching(
      evidence,
      SEVERAL_SOURCES.pattern,
      ({ thrown }) => thrown.message,
    )) {
      const [{ controller, thrown }] = group;
      const [, type = 'one type', names] = SEVERAL_SOURCES.pattern.exec(thrown.message ?? '') ?? [];
      yield {
        severity: 'error',
        message: `${controller.name} has several event sources for ${simpleName(type)}${names ? ` (${listOf(names.split(','))})` : ''} and looks one object up without saying in which, so ${kindOf(controller)} ${listOf(keysOf(group))} fails. Pass the source's name to the lookup, or share one source.`,
        subject: { ...subjectOfThrows(group), kind: simpleName(type), part: 'lookup' },
      };
    }
    for (const group of await throwsMatching(evidence, SEVERAL_OBJECTS.pattern)) {
      const [{ controller, node, run, primary }] = group;
      const lookup = run?.lookups.findLast((each) => each.returnedCount > 1 && (!node || each.node === node));
      const source = evidence.source(lookup?.source);
      const subject = subjectOfThrows(group, source);
      const cause = evidence.findingFor(controller, keysOf(group));
      yield {
        severity: 'error',
        message: `${controller.name} asks for the one ${lookup?.type.kind ?? subject.kind ?? 'secondary'} of ${kindOf(controller)} ${primary.key}, but finds ${lookup ? listOf(lookup.found, lookup.foundCount) : 'several'}, so the run fails. Ask for all of them, select one by name, or make the mapper give it only one.`,
        subject: { ...subject, part: 'lookup', objects: lookup?.found },
        causedBy: cause?.rule === 'mapper-wrong-primary' ? cause.rule : undefined,
      };
    }
  },
};
