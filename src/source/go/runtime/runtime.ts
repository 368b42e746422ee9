import type { Read, SetupSlip } from '../../../model/wiring';
import { copyEntries } from '../evaluator/builtins';
import { callMethod, callValue, convert } from '../evaluator/calls';
import type { Library, LibraryCall, Machine } from '../evaluator/machine';
import { boundMethod, embeddedValues, readField } from '../evaluator/members';
import { isCall, isStruct, optionsOf, present, type Value } from '../evaluator/values';
import type { Syntax } from '../project/syntax';
import type { GoType } from '../project/types';
import { assumeType } from './assumed-types';
import { Callbacks } from './callbacks';
import { Clients } from './clients';
import { isTypedStep } from './clientsets';
import { type ControllerDraft, Controllers } from './controllers';
import { EntryPoints } from './entry-points';
import { Factories } from './factories';
import { flagsReadEarly } from './flags';
import { callHelper } from './helper-libraries';
import { implementationsOf, lacksMethods } from './implementations';
import { Indexes } from './indexes';
import { Kinds } from './kinds';
import { fillFromFile, Manager } from './managers';
import { callAccessor, metadataField, objectKey, type OwnerCall, setOwner } from './objects';
import { unmadeMaps } from './option-maps';
import { Owners } from './owners';
import { specField } from './provenance';
import { Reconciles } from './reconciles';
import { callReflection } from './reflection';
import { requeueOf } from './requeues';
import { RuntimeRepeats } from './repeats';
import { Selectors } from './selectors';
import { nameBuilt, observeNaming } from './unstructured';
import { Uses } from './uses';

/** Functions that only describe something. They change no argument, and their result stands for itself. */
const describing =
  /^(handler|predicate|builder|source|labels|fields|client|reconcile|errors|equality|controller|ctrlprobe|ctrl|log|webhook|admission)\.|^metav1\.(?!Set|Convert)|^controllerutil\.(\w+Finalizer|Has\w+)$/;
export const ownConfigs = [
  'ctrl.GetConfig',
  'ctrl.GetConfigOrDie',
  'config.GetConfig',
  'config.GetConfigOrDie',
  'k8s.io/client-go/rest.InClusterConfig',
];
export const makesClient = /^client\.New$|\.NewForConfig(OrDie)?$/;
const mapConversions = /^(client\.Matching(Labels|Fields)|labels\.Set|fields\.Set)$/;
const functionConversions =
  /^(handler\.(Typed)?MapFunc|client\.IndexerFunc|controllerutil\.MutateFn|reconcile\.Func|manager\.RunnableFunc)$/;

/** By custom, each folder of `cmd` is a program or a command of its own. */
function commandOf({ node }: Manager): string | undefined {
  return /^.*[\\/]cmd[\\/][^\\/]+(?=[\\/])/.exec(node.file.path)?.[0];
}

/** What controller-runtime's and apimachinery's functions do, as far as wiring depends on it. */
export class Runtime implements Library {
  readonly kinds: Kinds;
  readonly selectors: Selectors;
  readonly callbacks: Callbacks;
  readonly entryPoints: EntryPoints;
  readonly factories: Factories;
  readonly controllers = new Controllers(this);
  readonly managers = new Map<Value, Manager>();
  readonly reads: Read[] = [];
  readonly indexes = new Indexes(this);
  readonly ownerCalls: OwnerCall[] = [];
  /** What the manager runs once it has started. */
  readonly pending: (() => void)[] = [];
  readonly slips: SetupSlip[] = [];
  readonly reconciles = new Reconciles(this);
  readonly uses = new Uses(this);
  readonly owners = new Owners(this);
  readonly clients = new Clients(this);
  readonly repeats = new RuntimeRepeats(this);
  /** The controller whose Reconcile or callback runs now. */
  acting?: ControllerDraft;
  /** A library has made a manager of its own from the operator's options. */
  private hasUnseenManager = false;

  constructor(readonly m: Machine) {
    this.kinds = new Kinds(m);
    this.selectors = new Selectors(m);
    this.callbacks = new Callbacks(m, this.kinds);
    this.factories = new Factories(m);
    this.entryPoints = new EntryPoints(m, (run) => this.pending.push(run));
  }

  call(call: LibraryCall): Value | undefined {
    this.selectors.observe(call);
    this.entryPoints.observe(call);
    this.owners.observe(call);
    this.uses.observe(call);
    this.reconciles.observe(call);
    this.slips.push(...flagsReadEarly(call));
    observeNaming(this.kinds, call);
    if (isTypedStep(call)) return call;
    return (
      callReflection(this.m, this.kinds, call) ??
      callHelper(this, call) ??
      this.controllers.call(call) ??
      this.factories.call(call) ??
      this.callbacks.callQueue(call) ??
      (call.receiver ? this.callMethod(call, call.receiver) : this.callFunction(call))
    );
  }

  private callFunction(call: LibraryCall): Value | undefined {
    const { m } = this;
    const [first, second] = call.args;
    if (mapConversions.test(call.name)) return convert(m, first, { id: call.name }, call.node);
    if (functionConversions.test(call.name) || call.name === 'types.NamespacedName') return first;
    switch (call.name) {
      case 'manager.New':
        this.managers.set(call, new Manager(m, this.kinds, this.selectors, call));
        this.slips.push(...unmadeMaps(call.node));
        return call;
      case 'controllerutil.SetControllerReference':
      case 'controllerutil.SetOwnerReference':
        this.ownerCalls.push({ ...setOwner(m, this.kinds, call), draft: this.acting });
        if (second) {
          const namespace = this.ownerCalls.at(-1)!.guarded
            ? undefined
            : metadataField(m, second, 'Namespace');
          const chosenNamespace = specField(m, this.kinds, namespace, this.acting?.primary);
          const controller = call.name.endsWith('SetControllerReference');
          const blocksDeletion = controller && call.args.length <= 3;
          this.owners.own(second, call.node, {
            owner: this.kinds.of(first),
            controller,
            blocksDeletion,
            chosenNamespace,
          });
        }
        return m.heap.unknown();
      case 'controllerutil.CreateOrUpdate':
      case 'controllerutil.CreateOrPatch':
        return this.clients.createOrUpdate(call);
      case 'client.ObjectKeyFromObject':
        return (
          first && objectKey(m, readField(m, first, 'Namespace'), readField(m, first, 'Name'), call.node)
        );
      case 'cmp.Or':
        return m.heap.union(call.args);
      case 'labels.Merge': {
        const merged = m.heap.map({ id: 'labels.Set' }, call.node);
        return first && second && copyEntries(m, copyEntries(m, merged, first, call.node), second, call.node);
      }
      case 'cluster.New':
      case 'cache.BuilderWithOptions':
      case 'cache.MultiNamespacedCacheBuilder':
      case 'cache.TransformStripManagedFields':
        return call;
      default:
        return describing.test(call.name) || makesClient.test(call.name) || ownConfigs.includes(call.name)
          ? call
          : undefined;
    }
  }

  private callMethod(call: LibraryCall, receiver: Value): Value | undefined {
    const { m } = this;
    if (call.name === 'GetInformer' && isCall(receiver, 'GetCache')) this.uses.informer(call);
    if (call.name === 'IndexField') return this.indexes.register(call);
    if (/^AndFrom(OrDie)?$/.test(call.name) && isStruct(receiver, 'manager.Options'))
      return fillFromFile(m, receiver);
    if (call.name === 'Start' && isCall(receiver, 'GetCache')) return this.callManager(call);
    if (/^Get(Cache|FieldIndexer)$/.test(call.name) && this.isOfOtherCluster(receiver)) return call;
    const parts = [receiver, ...embeddedValues(m, receiver)];
    const owner = parts.find((value) => isCall(value, 'manager.New') || isStruct(value, 'manager.Manager'));
    if (owner) return this.callManager({ ...call, receiver: owner });
    const implementations =
      parts
        .map((each) => (boundMethod(m, each, call.name) ? [each] : implementationsOf(m, each, call)))
        .find(({ length }) => length > 0) ?? [];
    if (implementations.length > 0) {
      const run = () => callMethod(m, m.heap.union(implementations), call.name, call.args, call.node);
      return implementations.length === 1 ? run() : this.uses.perhaps(run);
    }
    const describes =
      receiver.kind === 'term'
        ? /^(Add|String|Status|SubResource|For|With\w+|Complete)$/.test(call.name)
        : /^(AsSelector|Status|SubResource|Scheme|RESTMapper)$/.test(call.name);
    return callAccessor(m, call) ?? this.clients.call(call) ?? (describes ? call : undefined);
  }

  private callManager(call: LibraryCall): Value {
    const { m } = this;
    const manager = this.managerOf(call.receiver);
    const [runnable] = call.args;
    if (call.name === 'Start') manager?.start();
    if (call.name === 'Add' && runnable)
      this.pending.push(() =>
        runnable.kind === 'closure'
          ? callValue(m, runnable, [], call.node)
          : callMethod(m, runnable, 'Start', [m.heap.unknown()], call.node),
      );
    return call;
  }

  /** The manager that a value is, or came from. One that cannot be traced is the module's, if that has only one. */
  managerOf(value: Value | undefined): Manager | undefined {
    const given = value && present(value);
    if (isStruct(given, 'manager.Manager'))
      return this.managers.size === 1 && !this.hasUnseenManager ? [...this.managers.values()][0] : undefined;
    if (given?.kind === 'struct')
      return embeddedValues(this.m, given)
        .map((each) => this.managers.get(each))
        .find(Boolean);
    return given?.kind === 'term' ? (this.managers.get(given) ?? this.managerOf(given.receiver)) : undefined;
  }

  later(work: () => void): void {
    this.pending.push(this.uses.guesses > 0 ? () => this.uses.perhaps(work) : work);
  }

  built(value: Value, node: Syntax): void {
    this.selectors.observeOption(value, node);
    this.entryPoints.built(value, node);
    nameBuilt(value);
    this.owners.built(value);
    this.uses.built(value);
    this.callbacks.built(value, node);
    const purpose = requeueOf(this.m, value, node);
    if (purpose)
      this.acting?.requeues.push({
        location: node.location,
        purpose,
        delay: { at: node, stack: this.m.frames.map((frame) => frame.node) },
      });
  }

  indexed(map: Value, key: Value, node: Syntax): void {
    this.reconciles.noteLookup(map, key, node);
  }

  unseen(args: Value[], node: Syntax): void {
    this.owners.unseen(args, node);
    if (args.some((arg) => isStruct(arg, 'manager.Options')) && /^[\w.]*\bNew\w*\(/.test(node.text))
      this.hasUnseenManager = true;
  }

  lost(value: Value): void {
    this.owners.carried(value);
    this.indexes.lost(value);
    this.callbacks.lost(value);
    // Nearly all that is lost is plain data.
    if (value.kind === 'struct' && value.type?.id !== 'client.Client' && value.type?.id !== 'manager.Manager')
      return;
    this.factories.lost(value);
    this.controllers.lost(value);
    if (
      this.acting &&
      (isCall(value, 'GetClient', 'GetAPIReader', 'client.New') || isStruct(value, 'client.Client'))
    )
      this.acting.unseenRequests = true;
    const manager =
      isCall(value, 'manager.New', 'GetFieldIndexer', 'GetCache') || isStruct(value, 'manager.Manager')
        ? this.managerOf(value)
        : undefined;
    if (manager) manager.escaped = true;
  }

  asserted(
    value: Value,
    type: GoType | undefined,
    node: Syntax,
    style: 'panics' | 'tests' | 'switches',
  ): void {
    const { m } = this;
    this.callbacks.asserted(value, type, node, style);
    // What comes out of a context or a sync.Map is held nowhere else, so its type may stay.
    if (/\.(Value|Load)\(.*\)$/.test(node.field('operand')?.text ?? '')) return;
    if (this.acting && type && this.kinds.ofType(type) && (style === 'tests' || m.frame.branches > 0))
      assumeType(m, value, type);
  }

  hasType(value: Value, type: GoType | undefined): boolean | undefined {
    // The nil that comes with an error does not get as far as a test of its type.
    const [first, ...others] = optionsOf(value)
      .filter(({ kind }) => kind !== 'nil')
      .map((option) => (lacksMethods(this.m, option, type) ? false : this.callbacks.hasType(option, type)));
    return others.every((other) => other === first) ? first : undefined;
  }

  actFor<T>(draft: ControllerDraft, run: () => T): T {
    const { acting } = this;
    this.acting = draft;
    const result = run();
    this.acting = acting;
    return result;
  }

  /** Beside other managers, one whose configuration is neither theirs nor the process's own may be another cluster's. */
  mayBeRemote(manager: Manager | undefined): boolean {
    const config = manager?.config;
    if (!config || optionsOf(config).some((option) => isCall(option, ...ownConfigs))) return false;
    const own = commandOf(manager);
    return [...this.managers.values()].some(
      (other) =>
        other.node !== manager.node && other.config !== config && (!own || (commandOf(other) ?? own) === own),
    );
  }

  /** Whether the value is a `cluster.Cluster` apart from the managers, or came from one. */
  isOfOtherCluster(value: Value | undefined): boolean {
    const given = value && present(value);
    if (isCall(given, 'cluster.New') || isStruct(given, 'cluster.Cluster')) return true;
    return given?.kind === 'term' && this.isOfOtherCluster(given.receiver);
  }
}
