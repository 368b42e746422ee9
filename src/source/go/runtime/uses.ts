import type { KindUse, OwnUse, ReadUse, ResourceClass, WatchUse, WriteUse } from '../../../model/wiring';
import { isAlike } from '../distinct';
import type { LibraryCall, Machine } from '../evaluator/machine';
import { readField } from '../evaluator/members';
import { isStruct, optionsOf, present, textOf, type Value } from '../evaluator/values';
import { perNode, type Syntax } from '../project/syntax';
import { isInCleanup } from './cleanups';
import type { ControllerDraft } from './controllers';
import { calleeName } from './edits';
import type { Ownership } from './owners';
import { specField, specHolder } from './provenance';
import { purposeOf } from './read-purposes';
import { recorderOf } from './recorders';
import type { Runtime } from './runtime';
import { testsSetting } from './settings';
import { typedRequest } from './typed-requests';

/** A use, with what can only be judged once the whole module has run. */
export interface NotedUse {
  /** Other calls that make the same use have this very object. */
  use: Readonly<KindUse>;
  node: Syntax;
  draft?: ControllerDraft;
  /** Absent when it does not depend on a client. */
  client?: Value;
  /** The field of the primary's spec that names the object. */
  field?: string;
  namespaceField?: string;
  /** The kind of the object whose spec or annotation names it, which need not be the primary. */
  namedBy?: ResourceClass;
  object?: Value;
  name?: Value;
  inCleanup: boolean;
  onlyFor?: ReadUse['onlyFor'];
  /** The running functions, for a request that makes or deletes an object. */
  stack?: Syntax[];
  /** Such a request depends on a switch, or on an optional part of a spec. */
  optedIn: boolean;
}

type Request =
  Pick<ReadUse, 'action' | 'verb' | 'from' | 'metadataOnly'> | Pick<WriteUse, 'action' | 'verb' | 'once'>;
type Details = { subresource?: string; by?: string };

const optsIn = /^[^\n]*([eE]nable|[dD]isable|\.Spec\.[\w.]+ [!=]= nil)/;
const expectsRefusal = perNode((node) =>
  /\bIs(Forbidden|NoMatchError)\(/.test(node.enclosing('block')?.text.slice(0, 4000) ?? ''),
);

/** Lists what the code does with each kind of object, and for which controller. */
export class Uses {
  readonly noted: NotedUse[] = [];
  /** The kinds of the objects that controllers put into generic events, for others to reconcile. */
  readonly relayed: { draft: ControllerDraft; type: ResourceClass }[] = [];
  /** The code that runs now is on no path that was seen from `main`. */
  unreached = false;
  /** How many calls of `perhaps` are running. */
  guesses = 0;

  constructor(private readonly runtime: Runtime) {}

  /** A call of controller-runtime's client. `name` is the object's, where the call has it apart. */
  request(
    request: Request & Details,
    node: Syntax,
    client: Value | undefined,
    object: Value,
    name?: Value,
    namespace?: Value,
  ): void {
    const { m, kinds, acting } = this.runtime;
    const namespaceField = specField(m, kinds, namespace, acting?.primary);
    const named =
      name ?? (/list|watch|collection/.test(request.verb) ? undefined : nameOf(this.runtime.m, object));
    for (const type of kinds.each(object)) {
      if (type)
        this.note(request, type, node, { client: client ?? m.heap.unknown(), object, namespaceField }, named);
      else if (acting && !optionsOf(present(object)).every((each) => this.isPlainData(each))) {
        acting.unseenRequests = true;
        if (request.verb.startsWith('delete')) acting.blindDeletes = true;
        if ((request.verb === 'create' || request.verb === 'apply') && !request.subresource)
          acting.blindCreates.push({ verb: request.verb, location: calleeName(node).location, client });
      }
    }
    if (request.action === 'write' && !request.subresource) this.runtime.owners.sent(object);
  }

  /** Gives the kind, if it is a call of one of client-go's typed or dynamic clients. */
  typedRequest(call: LibraryCall): ResourceClass | undefined {
    const { type, client, verb, subresource, object, name } = typedRequest(this.runtime, call) ?? {};
    if (!type || !verb) return type;
    const request = (
      /^(get|list|watch)$/.test(verb) ? { action: 'read', verb, from: 'server' } : { action: 'write', verb }
    ) as Request;
    this.note(
      { ...request, subresource },
      type,
      call.node,
      { client, object },
      object ? nameOf(this.runtime.m, object) : name,
    );
    if (object) this.runtime.owners.sent(object);
    return type;
  }

  /** Takes note of events, and of what a library reads. */
  observe(call: LibraryCall): void {
    const { name, receiver, args, node } = call;
    if (!receiver) return this.readByLibrary(name, args, node);
    const recorder = recorderOf(this.runtime.m, call);
    if (!recorder) return;
    const type = this.runtime.kinds.ofType({ id: `k8s.io/api/${recorder.group}/v1.Event` })!;
    const record = (): void => {
      for (const verb of ['create', 'patch'] as const)
        this.note({ action: 'write', verb, by: 'The event recorder' }, type, node, {
          client: recorder.value,
        });
    };
    if (recorder.guessed) this.perhaps(record);
    else record();
  }

  /** A call of a cache's GetInformer. */
  informer({ receiver, args: [, object], node }: LibraryCall): void {
    for (const type of this.runtime.kinds.each(object))
      if (type) this.note({ action: 'watch', as: 'cache' }, type, node, { client: receiver });
  }

  /** Runs code of which it is not certain that the operator ever does so. */
  perhaps<T>(run: () => T): T {
    this.guesses++;
    const result = run();
    this.guesses--;
    return result;
  }

  /** An object that is built, or an event about one. */
  built(value: Value): void {
    if (isStruct(value, 'event.GenericEvent', 'event.TypedGenericEvent')) this.relay(value);
    const metadata = value.kind === 'struct' ? value.fields.get('ObjectMeta')?.value : undefined;
    const type = metadata?.kind === 'struct' && metadata.fields.has('Name') && this.runtime.kinds.of(value);
    if (type) this.runtime.acting?.built.push({ type, object: value });
  }

  /** `child` is given an owner. */
  owned(child: Value, type: ResourceClass, node: Syntax, facts: Ownership): void {
    this.note({ action: 'own', ...facts }, type, node, { object: child }, nameOf(this.runtime.m, child));
  }

  private relay(event: Value): void {
    const { m, kinds, acting: draft } = this.runtime;
    for (const type of kinds.each(readField(m, event, 'Object')))
      if (draft && type) this.relayed.push({ draft, type });
  }

  /** Libraries for operators have helpers such as `secret.GetSecret(ctx, helper, name, namespace)`. */
  private readByLibrary(callee: string, args: Value[], node: Syntax): void {
    const { m, kinds, acting } = this.runtime;
    const [, kind] = /\.(?:Get|Verify|Fetch|Read)(?:\w+From)?(Secret|ConfigMap)$/.exec(callee) ?? [];
    const type = kind && acting ? kinds.ofType({ id: `k8s.io/api/core/v1.${kind}` }) : undefined;
    if (!type || !isStruct(args[0], 'context.Context')) return;
    const name = args
      .map((arg) => (isStruct(arg, 'types.NamespacedName') ? readField(m, arg, 'Name') : arg))
      .find((arg) => !/namespace$/i.test(specField(m, kinds, arg, acting?.primary) ?? 'namespace'));
    if (name) this.note({ action: 'read', verb: 'get' }, type, node, {}, name);
  }

  /** The client of another service has a Get or a Create too, and is given an id or a struct that is no object. */
  private isPlainData(value: Value): boolean {
    if (value.kind !== 'struct') return value.kind === 'text';
    const { types } = this.runtime.m;
    const { type, node } = value;
    if ([...value.fields.values()].some((field) => this.runtime.kinds.each(field.value).some(Boolean)))
      return false;
    if (type?.spec)
      return type.spec.field('type')?.type === 'struct_type' && types.embedded(type).length === 0;
    const isBuilt =
      node?.type === 'composite_literal' && !/^(unstructured|metav1)\.|k8s\.io/.test(type?.id ?? 'k8s.io');
    return isBuilt || type?.id === 'string';
  }

  private purposeOf(draft: ControllerDraft, read: Syntax, { kind }: ResourceClass): ReadUse['onlyFor'] {
    const { m, reconciles } = this.runtime;
    return reconciles.isRunning(draft) ? purposeOf(m, read, kind) : 'event';
  }

  private note(
    what:
      | (Request & Details)
      | Pick<WatchUse, 'action' | 'as'>
      | Pick<OwnUse, 'action' | 'owner' | 'controller' | 'blocksDeletion'>,
    type: ResourceClass,
    node: Syntax,
    more: Pick<NotedUse, 'client' | 'object' | 'namespaceField'>,
    name?: Value,
  ): void {
    const { m, kinds, acting: draft } = this.runtime;
    const conditional =
      (draft ? draft.optional : this.unreached) ||
      this.guesses > 0 ||
      m.guards.some(testsSetting) ||
      (what.action !== 'own' && expectsRefusal(node));
    const { location } = node.field('type') ?? calleeName(node);
    const makesOrDeletes = 'verb' in what && /create|apply|delete/.test(what.verb);
    if (what.action === 'own' || makesOrDeletes) this.runtime.repeats.count();
    if (more.object) m.heap.singleOut(more.object);
    this.noted.push({
      use: shared({
        type,
        location,
        conditional,
        name: name?.kind === 'text' ? textOf(name) : undefined,
        ...what,
      }),
      node,
      draft,
      name,
      field: specField(m, kinds, name, draft?.primary),
      namedBy: specHolder(kinds, name),
      inCleanup: what.action === 'read' && isInCleanup(m, node),
      onlyFor: what.action === 'read' && draft ? this.purposeOf(draft, node, type) : undefined,
      stack: makesOrDeletes ? m.frames.map((frame) => frame.node) : undefined,
      optedIn: makesOrDeletes && m.guards.some(({ text }) => optsIn.test(text)),
      ...more,
    });
  }
}

function nameOf(m: Machine, given: Value): Value | undefined {
  const object = present(given);
  return object.kind === 'struct' ? readField(m, object, 'Name') : undefined;
}

const usesOfType = new WeakMap<ResourceClass, WeakMap<object, KindUse[]>>();

/** A helper makes the same use at each call. As one object, that is judged once. */
function shared(use: KindUse): KindUse {
  let byPlace = usesOfType.get(use.type);
  if (!byPlace) usesOfType.set(use.type, (byPlace = new WeakMap()));
  let known = byPlace.get(use.location);
  if (!known) byPlace.set(use.location, (known = []));
  for (const other of known) if (isAlike(other, use)) return other;
  known.push(use);
  return use;
}
