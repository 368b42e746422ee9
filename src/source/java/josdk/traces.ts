import { unfollowed } from '../evaluator/calls';
import type { Library, Machine } from '../evaluator/machine';
import {
  type Call,
  either,
  Native,
  stringOf,
  type Trace,
  traced,
  type Unknown,
  UNKNOWN,
  type Value,
} from '../evaluator/values';
import { modelOf } from '../library/model';
import { Sequence } from '../library/sequence';
import type { Syntax } from '../syntax/syntax';
import { describeCreated, isBare } from './created';
import { EventSource } from './event-source';
import type { Observations } from './observations';

const REQUEST =
  /^(get|require|list|create\w*|update\w*|patch\w*|replace\w*|edit\w*|serverSideApply|delete|scale|getLog|waitUntil\w+|getApi\w+s|getApiGroup|getKubernetesVersion|supports|hasApiGroup)$/;
const CREATION = /^(create|createOr|createOrReplace|serverSideApply)$/;
/** Steps after which a request stores nothing, writes a part of an object, or may go to another cluster. */
const NOT_CREATING = /^(dryRun|subresource|status|withConfig)$/;

interface RequestOptions {
  createsNothing?: boolean;
  fieldManager?: string;
}

/** Follows what the framework hands to the operator's code: the context, the client and the resources. */
export class Traces implements Library {
  readonly primaries: EventSource;
  private readonly shared = new Map<string | undefined, Value[]>();

  constructor(
    private readonly machine: Machine,
    private readonly observations: Observations,
    at: Syntax,
  ) {
    this.primaries = Object.assign(new EventSource(machine, observations, at), {
      role: 'primaries' as const,
    });
  }

  callUnknown({ trace }: Unknown, call: Call): Value | undefined {
    if (/^addIndexers?$/.test(call.name)) this.observations.strayIndexer = true;
    switch (trace?.root) {
      case 'context':
        return this.callContext(trace, call);
      case 'client':
        return this.callClient(trace, call);
      case 'primary':
        this.observations.primaryReads.push(call.at);
        return this.callResource(trace, call);
      case 'mapped':
      case 'primaries':
        return this.callResource(trace, call);
      case undefined: {
        // Only a context has these methods, wherever the operator keeps it.
        const isLookup = call.name.startsWith('getSecondaryResource') && call.args[0]?.kind === 'class';
        return isLookup ? this.callContext({ root: 'context', path: [] }, call) : undefined;
      }
    }
  }

  escaped({ trace }: Unknown): void {
    const isContext =
      trace?.root === 'context' && !trace.path.some((name) => !/Context$|Retriever$/.test(name));
    if (!isContext) return;
    this.observations.contextEscaped = true;
    this.primaries.forget();
  }

  private callContext(trace: Trace, call: Call): Value | undefined {
    const { observations } = this;
    const { name, at } = call;
    if (name === 'getClient') return traced('client');
    if (name === 'getPrimaryCache') return this.primaries;
    if (name === 'getPrimaryResource') return traced('primary');
    if (name === 'getControllerEventSource' || name === 'getControllerResourceEventSource')
      return this.primaries;
    if (/^managed\w+Context$/.test(trace.path.at(-1) ?? '') && /^(put|get|getMandatory)$/.test(name))
      return this.share(call);
    if (name === 'reconcileManagedWorkflow') observations.workflowCalls.push(at.field('name') ?? at);
    else if (/^(getSecondaryResource|get(Resource)?EventSources?For)/.test(name))
      observations.lookups.push(call);
    else if (trace.path.at(-1) === 'resourceOperations') return this.send(call.args[0], call) ?? UNKNOWN;
    else return call.args.length === 0 ? extend(trace, name) : undefined;
    return UNKNOWN;
  }

  /** The reconciler and its dependents pass values, labels among them, through the context. */
  private share({ name, args: [key, value = UNKNOWN] }: Call): Value {
    const known = stringOf(key);
    if (name === 'put') {
      this.shared.set(known, [...(this.shared.get(known) ?? []), value]);
      return UNKNOWN;
    }
    const values =
      this.shared.has(undefined) || this.observations.contextEscaped ? [] : (this.shared.get(known) ?? []);
    return name === 'get'
      ? new Sequence(this.machine, [{ value: either(...values), optional: true }])
      : either(...values);
  }

  private callClient(trace: Trace, call: Call): Value | undefined {
    const { name, args } = call;
    if (/^(getKubernetesSerialization|getConfiguration|getNamespace|load)$/.test(name)) return undefined;
    const createsNothing = trace.path.some((step) => NOT_CREATING.test(step));
    if (name === 'resource' && args[0]) {
      const send = (request: Call, options: RequestOptions): Value | undefined =>
        this.send(
          createsNothing || options.createsNothing ? undefined : args[0],
          request,
          options.fieldManager,
        );
      return new Request(this.machine, send);
    }
    if (!REQUEST.test(name)) return extend(trace, name);
    return this.send(createsNothing ? undefined : args[0], call);
  }

  /** Notes a request, and the object that it creates. */
  private send(object: Value | undefined, call: Call, fieldManager?: string): Value | undefined {
    if (!REQUEST.test(call.name)) return undefined;
    this.observations.apiCalls.push(call.at);
    if (object && CREATION.test(call.name)) {
      const by = call.at.file.classAround(call.at)?.label ?? '';
      const { at } = call;
      this.observations.creations.push({
        type: modelOf(object)?.type,
        object: describeCreated(object, by, at),
        apply: call.name === 'serverSideApply' ? { fieldManager, bare: isBare(object) } : undefined,
        at,
      });
    }
    return UNKNOWN;
  }

  private callResource(trace: Trace, call: Call): Value | undefined {
    const { name, args } = call;
    const key = stringOf(args[0]);
    if (name === 'get' && key !== undefined) return extend(trace, `get:${key}`);
    if (args.length > 0) return undefined;
    return extend(trace, name);
  }
}

/** What `client.resource(object)` gives, and what its options give in turn. */
class Request extends Native {
  constructor(
    machine: Machine,
    private readonly send: (call: Call, options: RequestOptions) => Value | undefined,
    private readonly options: RequestOptions = {},
  ) {
    super(machine);
  }

  call(call: Call): Value {
    const { name, args, argNodes } = call;
    if (this.send(call, this.options)) return unfollowed(this.machine, call);
    const options = { ...this.options };
    if (NOT_CREATING.test(name) && argNodes[0]?.type !== 'false') options.createsNothing = true;
    if (name === 'fieldManager') options.fieldManager = stringOf(args[0]) ?? argNodes[0]?.text;
    return new Request(this.machine, this.send, options);
  }
}

function extend({ root, path }: Trace, step: string): Unknown {
  return { kind: 'unknown', trace: { root, path: [...path, step] } };
}
