import { count, describeBytes, grouped } from '../../model/counts';
import { describeFrame, ownFrame } from '../../model/operator/frames';
import { subjectOfSource } from '../../model/operator/topology';
import type { Source } from '../../protocol/state';
import type { Evidence, LiveFault, LiveRule } from '../engine/live/evidence';
import { waysToCut } from './advice';
import { type Usage, usageOf } from './usage';

const LARGE = { bytes: 4 << 20, objects: 5000 };
/** As JSON. On the heap that is enough to matter to a container's memory limit. */
const WARNING_BYTES = 32 << 20;
const LITTLE = 0.1;
/** The first reconciles come a moment after the cache is full. */
const SETTLE_MS = 2000;
const REUSE_MS_PER_OBJECT = 0.2;
/** For advice, the probe serialises a sample of the cache. */
const REUSE_ADVICE_MS = 60_000;

export const live: LiveRule = {
  async *check(evidence) {
    for (const source of evidence.state.sources.filter(isLarge)) {
      const { id, size = 0 } = source;
      const usage = await evidence.reuse(`usage ${id}`, size * REUSE_MS_PER_OBJECT, () =>
        usageOf(evidence, source),
      );
      if (usage && usage.count <= size * LITTLE && evidence.hasLasted(`little used ${id}`, SETTLE_MS))
        yield await faultOf(evidence, source, usage);
    }
  },
};

function isLarge({ kind, bounded, informers, size = 0, approximateBytes = 0 }: Source): boolean {
  const isFull = kind === 'informer' && !bounded && informers.every(({ synced }) => synced);
  return isFull && (approximateBytes >= LARGE.bytes || size >= LARGE.objects);
}

async function faultOf(evidence: Evidence, source: Source, usage: Usage): Promise<LiveFault> {
  const { type, size = 0, approximateBytes: bytes, startedBy } = source;
  const reader = evidence.state.controllers.find(({ name }) =>
    evidence.history
      .latestRuns(name)
      .some(({ run }) => run.lookups.some((each) => each.source === source.id)),
  );
  const listener = subjectOfSource(evidence.state, source);
  const subject = listener.controller
    ? listener
    : { ...listener, controller: reader?.name, controllerCode: reader?.code };
  const code = ownFrame(startedBy?.code && [startedBy.code], subject.controllerCode);
  const isImplicit = startedBy?.via === 'get' || startedBy?.via === 'list';
  const place = code?.line ? ` in ${describeFrame(code)}` : '';
  const origin = isImplicit
    ? ` A cached ${startedBy.via}${place} started an informer on the whole kind.`
    : place && ` Its informer is set up${place}.`;
  const weight = bytes ? `, about ${describeBytes(bytes)} as JSON` : '';
  const used =
    usage.count === 0 ? 'none' : `${usage.count > usage.keys.length ? 'about ' : ''}${grouped(usage.count)}`;
  const advice = await evidence.reuse(`advice ${source.id} ${usage.count > 0}`, REUSE_ADVICE_MS, () =>
    waysToCut(evidence, source, usage, isImplicit && !listener.controller),
  );
  return {
    severity: (bytes ?? 0) >= WARNING_BYTES ? 'warning' : 'hint',
    message: `The ${type.kind} cache holds ${count(size, 'object')}${weight}, and the latest reconciles and events use ${used} of them. The operator's memory grows with the cluster.${origin} ${advice}`,
    subject: { ...subject, code: code ?? subject.code },
  };
}
