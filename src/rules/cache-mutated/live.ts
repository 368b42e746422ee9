import { frameworkOf } from '../../model/frameworks';
import { groupsOf } from '../../model/groups';
import { fieldName } from '../../model/operator/entry-wording';
import { whyIncomparable } from '../../model/operator/selection';
import { subjectOfSource } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { Source } from '../../protocol/state';
import type { Evidence, LiveFault, LiveRule } from '../engine/live/evidence';
import { Inspection } from './inspection';

export const live: LiveRule = {
  *check(evidence) {
    const { survey, info, state } = evidence;
    const sources = state.sources.filter(isInspectable);
    if (!survey || sources.length === 0) return;
    // In Go, reading a map while the operator writes it ends the process.
    if (info.probe.language === 'go' && !info.capabilities.includes('safeReads')) {
      evidence.notChecked.push(
        `Cached objects were not checked for changes in place: this probe cannot read them safely on ${info.process.runtime}.`,
      );
      return;
    }
    const kept = evidence.memory.carry<{ inspection?: Inspection }>('inspection', () => ({}));
    if (kept.inspection?.survey !== survey) kept.inspection = new Inspection(survey);
    const { inspection } = kept;
    if (!inspection.advance(evidence, sources)) evidence.unsettled = true;

    // Where the comparison of versions fails too, it has said so.
    const failed = sources.filter((source) => inspection.failureOf(source) && !survey.of(source)?.failure);
    for (const group of groupsOf(failed, (source) => inspection.failureOf(source))) {
      evidence.notChecked.push(
        `Cached ${listOf(group.map(({ type }) => type.kind))} objects were not checked for changes in place. ${inspection.failureOf(group[0])}`,
      );
    }
    for (const source of sources) {
      const mutated = inspection.mutated(source);
      if (mutated.length > 0) yield faultOf(evidence, source, mutated);
    }
  },
};

function isInspectable(source: Source): boolean {
  const { kind, type, size, bounded } = source;
  return kind === 'informer' && type.group !== undefined && !!size && !bounded && !whyIncomparable(source);
}

function faultOf(
  { state }: Evidence,
  source: Source,
  mutated: { key: string; fields: string[] }[],
): LiveFault {
  const objects = mutated.map(({ key }) => key);
  const fields = mutated.flatMap((each) => each.fields.map(fieldName));
  const proof =
    fields.length > 0
      ? `at the same version, the cache and the cluster differ in ${listOf(fields)}`
      : 'it is being written whenever the probe tries to read it';
  return {
    severity: 'warning',
    message: `The operator has changed its cached ${source.type.kind} ${listOf(objects)} in place: ${proof}. Every reader of the cache takes the change for the cluster's state, until the object's next event. ${frameworkOf(state).words.copyFirst}.`,
    subject: { ...subjectOfSource(state, source), objects },
  };
}
