import { updatesOf } from '../../live/loops';
import { keepsConflicting } from '../../model/operator/loops';
import { sourcesOfWrite } from '../../model/operator/topology';
import { describeWriter, isSelf, type Writer, writerOf } from '../../model/operator/writes/writers';
import { listOf } from '../../model/wording';
import type { Evidence, LiveRule } from '../engine/live/evidence';
import { type Repeated, sampleBySite, siteOf, streaksOf } from '../engine/live/writes';

export const live: LiveRule = {
  async *check(evidence) {
    const { state } = evidence;
    const lasting: Repeated[] = [];
    for (const each of streaksOf(evidence, ({ refused }) => refused && refused.runs > 1 && refused))
      if (keepsConflicting(each.streak) || (await isFailing(evidence, each))) lasting.push(each);
    for (const group of await sampleBySite(evidence, lasting)) {
      const [first] = group;
      const { controller, latest } = first;
      const { write, primaries, objects, place, subject } = siteOf(evidence, group);
      const writers = await writersSince(evidence, first);
      const by = listOf(writers.map((writer) => describeWriter(state, writer, latest.run, write)));
      const version = write.sentResourceVersion ? `version ${write.sentResourceVersion}` : 'an old version';
      const of = group.length > 1 ? ` of ${write.key}` : '';
      const causedBy = evidence.findingOn(sourcesOfWrite(state, controller, write)[0], controller)?.rule;
      const advice =
        writers.length > 0 && writers.every((writer) => isSelf(writer, latest.run, write))
          ? 'Go on with the object that the earlier write returned, or write only once.'
          : 'Patch only your own fields, without a version, or read the object again just before you update it.';
      yield {
        severity: group.some((each) => each.latest.run.outcome === 'failed') ? 'error' : 'warning',
        message: `Every reconcile of ${primaries} gets 409 Conflict when it updates ${write.subresource ? `the ${write.subresource} of ` : ''}${objects}${place}. The last sent ${version}${of}, and ${by || 'someone'} had written a newer one. ${causedBy ? `Fix ${causedBy} first.` : advice}`,
        subject,
        causedBy,
      };
    }
  },
};

/** Its retries may run out before the conflicts have lasted. */
async function isFailing(evidence: Evidence, { controller, latest }: Repeated): Promise<boolean> {
  const keys = await evidence.once(`failing keys ${controller.name}`, async () => {
    const failing = await evidence.troubled(controller, 'failing', 'exhausted', 'cleanupFails');
    return new Set(failing.map(({ primary }) => primary.key));
  });
  return keys.has(latest.run.primary);
}

/** Who wrote the object after the version that was sent, and before the refusal. */
async function writersSince(evidence: Evidence, { controller, latest, streak }: Repeated): Promise<Writer[]> {
  const { write } = streak;
  const isNewer = ({ resourceVersion }: { resourceVersion?: string }) =>
    Number(resourceVersion) > Number(write.sentResourceVersion);
  const authorships = evidence.history.authorshipsOf(write);
  const updates = (await updatesOf(evidence.verdicts, controller, latest, write)).filter(isNewer);
  // The event of the run's own write may come after the run has ended, and an uncached object has none.
  const unheard = authorships.filter(
    (each) =>
      isNewer(each) &&
      each.seq <= latest.run.seq &&
      !updates.some(({ resourceVersion }) => resourceVersion === each.resourceVersion),
  );
  const before = updates.filter(({ at }) => at <= (write.at ?? at));
  return [...(before.length > 0 ? before : updates).map((event) => writerOf(event, authorships)), ...unheard];
}
