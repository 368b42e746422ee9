// The ways to ask for a watch, in every release of controller-runtime.
import type { LibraryCall } from '../evaluator/machine';
import { isCall, isStruct, present, type Term, TRUE, type Value } from '../evaluator/values';

export interface WatchCall {
  verb: 'For' | 'Owns' | 'Watches';
  call: Term;
  object?: Value;
  handler?: Value;
  options: Value[];
  /** It is a source that the code built, which `WithEventFilter` does not apply to. */
  raw?: boolean;
  /** The cache that such a source was given. */
  cache?: Value;
  /** It delivers what the operator itself sends, not what happens in the cluster. */
  channel?: boolean;
  conditional?: boolean;
}

/** Undefined unless the method of a builder or a controller adds a watch. */
export function watchCallOf(call: LibraryCall): WatchCall | undefined {
  const [first, ...rest] = call.args;
  const [handler, ...options] = rest;
  switch (call.name) {
    case 'For':
    case 'Owns':
      return { verb: call.name, call, object: first, options: rest };
    case 'Watches':
      return { verb: 'Watches', call, object: first, handler, options, ...sourceStruct(first) };
    case 'WatchesMetadata':
      options.push({ kind: 'term', name: 'builder.OnlyMetadata', node: call.node });
      return { verb: 'Watches', call, object: first, handler, options };
    case 'WatchesRawSource':
    case 'Watch':
      return {
        verb: 'Watches',
        call,
        handler,
        options,
        raw: true,
        ...sourceStruct(first),
        ...sourceCall(call),
      };
    default:
      return undefined;
  }
}

/** Before 0.15, `&source.Kind{Type: …}`. */
function sourceStruct(given: Value | undefined): Partial<WatchCall> {
  const source = given && present(given);
  if (isStruct(source, 'source.Channel')) return { object: undefined, channel: true };
  return isStruct(source, 'source.Kind') ? { object: source.fields.get('Type')?.value } : {};
}

function sourceCall({ args: [given, ...rest] }: LibraryCall): Partial<WatchCall> {
  const source = given && present(given);
  if (isCall(source, 'source.Channel', 'source.TypedChannel')) return { channel: true };
  if (isCall(source, 'source.NewKindWithCache')) return { object: source.args[0], cache: source.args[1] };
  if (!isCall(source, 'source.Kind', 'source.TypedKind')) return {};
  // Before 0.18 the handler and the predicates followed the source.
  const [cache, object, handler, ...options] = [...source.args, ...rest];
  return { object, handler, options, cache };
}

/** Undefined unless it is the stock handler that follows owner references. */
export function ownerHandler(
  handler: Value | undefined,
): { owner?: Value; controllerOnly: boolean } | undefined {
  if (isStruct(handler, 'handler.EnqueueRequestForOwner')) {
    const [owner, flag] = ['OwnerType', 'IsController'].map((name) => handler.fields.get(name)?.value);
    return { owner, controllerOnly: flag === TRUE };
  }
  if (!isCall(handler, 'handler.EnqueueRequestForOwner', 'handler.TypedEnqueueRequestForOwner'))
    return undefined;
  const [, , owner, ...options] = handler.args;
  return { owner, controllerOnly: options.some((option) => isCall(option, 'handler.OnlyControllerOwner')) };
}

export function isObjectHandler(handler: Value | undefined): boolean {
  return isStruct(handler, 'handler.EnqueueRequestForObject', 'handler.TypedEnqueueRequestForObject');
}
