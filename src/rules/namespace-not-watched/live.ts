import { parseKey } from '../../model/keys';
import { exclusionOf } from '../../model/operator/selection';
import { kindOf, subjectOf } from '../../model/operator/topology';
import { namesIn } from '../../model/signature';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';
import { keysOf, subjectOfThrows, type Throw, throwsMatching } from '../engine/live/failures';
import { ownObjects, stillAbsent } from '../engine/live/own-objects';
import { UNKNOWN_NAMESPACE } from './signatures';

const namespaceIn = ({ thrown }: Throw) => namesIn([UNKNOWN_NAMESPACE], thrown.message)?.[0];

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of ownObjects(evidence)) {
      const outside = group.filter(({ sources, key }) =>
        sources.every((each) => exclusionOf(each, key) === 'namespace'),
      );
      const absent = await stillAbsent(evidence, outside);
      if (!absent[0]) continue;
      const { controller, source, own } = absent[0];
      const objects = absent.map(({ key }) => key);
      const missing = listOf(objects.map((key) => parseKey(key).namespace ?? ''));
      yield {
        severity: 'error',
        message: `${controller.name} writes ${source.type.kind} ${listOf(objects)}, but its informer watches only ${listOf(source.namespaces ?? [])}. The object never reaches the cache, so changes to it go unnoticed and the operator will try to create it again. Add ${missing} to the informer's namespaces, or put the object in a watched one.`,
        subject: {
          ...subjectOf(controller, source, own.write.node),
          part: 'namespaces',
          primaries: absent.map(({ primary }) => primary),
          objects,
        },
      };
    }
    for (const group of await throwsMatching(evidence, UNKNOWN_NAMESPACE.pattern, namespaceIn)) {
      const [{ controller }] = group;
      const namespace = namespaceIn(group[0]);
      yield {
        severity: 'error',
        message: `${controller.name} reads from the namespace "${namespace}", which the cache does not watch, so ${kindOf(controller)} ${listOf(keysOf(group))} fails. Add it to DefaultNamespaces or ByObject in cache.Options, or read through the API reader.`,
        subject: { ...subjectOfThrows(group), part: 'lookup' },
      };
    }
  },
};
