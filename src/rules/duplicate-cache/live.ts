import { groupsOf } from '../../model/groups';
import { contains } from '../../model/operator/selection';
import { subjectOfSource } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';

/** Below both of these, the copies cost too little to mention. */
const WORTHWHILE_OBJECTS = 100;
const WORTHWHILE_BYTES = 1 << 20;

export const live: LiveRule = {
  *check({ state }) {
    const informers = state.sources.filter(
      ({ kind, bounded, size }) => kind === 'informer' && !bounded && size,
    );
    for (const group of groupsOf(
      informers,
      ({ type, server }) => `${server} ${type.kind}.${type.group} ${type.form === 'metadata'}`,
    )) {
      const sorted = group.sort((a, b) => (b.size ?? 0) - (a.size ?? 0));
      const copies = sorted.filter((source, index) =>
        sorted.slice(0, index).some((wider) => contains(wider, source)),
      );
      const objects = copies.reduce((sum, { size = 0 }) => sum + size, 0);
      const bytes = copies.reduce((sum, { approximateBytes = 0 }) => sum + approximateBytes, 0);
      if (!copies[0] || (objects < WORTHWHILE_OBJECTS && bytes < WORTHWHILE_BYTES)) continue;
      const holders = sorted.filter((source) => copies.some((copy) => contains(source, copy)));
      const size =
        bytes < WORTHWHILE_BYTES ? `${Math.ceil(bytes / 1024)} KiB` : `${(bytes / (1 << 20)).toFixed(1)} MiB`;
      yield {
        severity: 'hint',
        message: `${holders.length} informers hold the same ${copies[0].type.kind} objects (${listOf(holders.map(({ id }) => id))}). That is ${objects} extra copies${bytes > 0 ? `, about ${size} as JSON` : ''}. Share one informer, or narrow each with a selector.`,
        subject: subjectOfSource(state, copies[0]),
      };
    }
  },
};
