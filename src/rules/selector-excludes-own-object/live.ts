import { excludesByField, mayHold, watchesNamespaceOf } from '../engine/live/coverage';
import { type Evidence, type LiveRule, SAMPLE } from '../engine/live/evidence';
import { type OwnObject, ownObjects, stillAbsent } from '../engine/live/own-objects';
import { succeeded } from '../engine/live/streaks';
import { isGo, listOf, subjectOf } from '../engine/live/wording';

const CLUSTER_REUSE_MS = 10_000;

type Labelled = OwnObject & { labels?: Record<string, string> };

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of ownObjects(evidence)) {
      if (!group[0].source.labelSelector && !group[0].source.fieldSelector) continue;
      const absent = await stillAbsent(evidence, (await withLabels(evidence, group)).filter(isExcluded));
      if (!absent[0]) continue;
      const { controller, source, own, key, labels = {} } = absent[0];
      const objects = absent.map((each) => each.key);
      const names = Object.keys(labels);
      const where = isGo(evidence.state) ? ' in cache.Options' : '';
      const [mismatch, advice] = excludesByField(source, key)
        ? [
            `its informer's field selector "${source.fieldSelector}" leaves it out`,
            'Make the name and the selector agree.',
          ]
        : [
            `it has ${names.length > 0 ? listOf(names.map((name) => `${name}=${labels[name]}`)) : 'no labels'} and its informer selects "${source.labelSelector}"`,
            `Give the object labels that match, or change the selector${where}.`,
          ];
      yield {
        severity: 'error',
        message: `${controller.name} writes ${source.type.kind} ${listOf(objects)}, but ${mismatch}. The object stays out of the cache, so changes to it go unnoticed and the operator will try to create it again. ${advice}`,
        subject: {
          ...subjectOf(controller, source, own.write.node),
          part: 'selector',
          primaries: absent.map(({ primary }) => primary),
          objects,
        },
      };
    }
  },
};

/** A write that was accepted shows the object's labels. For one that was refused, only the cluster can. */
async function withLabels(evidence: Evidence, group: OwnObject[]): Promise<Labelled[]> {
  const { survey } = evidence;
  const labelled: Labelled[] = [];
  let asked = 0;
  for (const object of group) {
    const { source, key } = object;
    const { write } = object.own;
    const actual =
      survey && !succeeded(write) && asked++ < SAMPLE
        ? await evidence.reuse(`cluster ${source.id} ${key}`, CLUSTER_REUSE_MS, () =>
            survey.metadata(source.type, key),
          )
        : undefined;
    labelled.push({ ...object, labels: actual?.labels ?? write.labels });
  }
  return labelled;
}

function isExcluded({ sources, key, labels }: Labelled): boolean {
  return (
    sources.some((source) => watchesNamespaceOf(source, key)) &&
    !sources.some((source) => mayHold(source, key, labels))
  );
}
