import { frameworkOf } from '../../model/frameworks';
import type { Group } from '../../model/groups';
import type { FieldStreak } from '../../model/operator/writes/series';
import { describeFields } from '../../model/operator/writes/wording';
import type { Evidence, LiveRule } from '../engine/live/evidence';
import { type Repeated, sampleBySite, siteOf, streaksOf } from '../engine/live/writes';

/** For the next run to write the status after all, as it does once a finalizer is added. */
const GRACE_MS = 3000;
/** The groups that the API server itself serves, which have no dot or one of these names. */
const BUILT_IN =
  /^(?:[^.]*|(?:admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;

export const live: LiveRule = {
  async *check(evidence) {
    const pruned = streaksOf(evidence, (series) => series.pruned);
    for (const group of await sampleBySite(evidence, pruned)) {
      const { write, primaries, objects, place, subject } = siteOf(evidence, group);
      const why = BUILT_IN.test(write.group)
        ? "This cluster's API does not know the field. Check its spelling, and that the cluster is recent enough for it."
        : `The installed CRD ${write.plural}.${write.group} lacks the field in ${write.version}. Generate the CRD again and apply it.`;
      yield {
        severity: 'warning',
        message: `The reconcile of ${primaries} writes ${objects}${place}, and the server accepts the write and discards ${pathsIn(group)}. ${why}`,
        subject,
      };
    }
    const { writeStatus, writeObject } = frameworkOf(evidence.state).words;
    // One run may send a label that someone has just removed.
    const ignored = streaksOf(
      evidence,
      ({ misdirected }) =>
        misdirected && (!misdirected.write.subresource || misdirected.runs > 1) && misdirected,
    );
    for (const sample of await sampleBySite(evidence, ignored)) {
      if (!(await staysLost(evidence, sample))) continue;
      const { write, primaries, place, subject } = siteOf(evidence, sample);
      const how = write.subresource
        ? `only its status${place}. The server accepts the write and discards the metadata, which the status subresource does not take. Write the object itself too${writeObject ? `, with ${writeObject}` : ''}`
        : `the object itself${place}. The server accepts the write and discards the status, which this kind takes only through its status subresource. Write it ${writeStatus ? `with ${writeStatus}` : 'there'}`;
      yield {
        severity: 'warning',
        message: `The reconcile of ${primaries} sets ${pathsIn(sample)} and writes ${how}.`,
        subject,
      };
    }
  },
};

function pathsIn(group: Group<Repeated<FieldStreak>>): string {
  return describeFields(group.flatMap(({ streak }) => streak.paths));
}

async function staysLost(evidence: Evidence, group: Group<Repeated>): Promise<boolean> {
  for (const { controller, latest, streak } of group) {
    const { phase } = (await evidence.primary(controller, latest.run.primary)) ?? {};
    const mayYetWrite = streak.runs < 3 && (phase === 'queued' || phase === 'running');
    if (evidence.state.now - streak.since < GRACE_MS) evidence.unsettled = true;
    else if (!mayYetWrite) return true;
  }
  return false;
}
