import { callOn } from '../evaluator/calls';
import type { Machine } from '../evaluator/machine';
import { injected } from '../evaluator/objects';
import {
  type Call,
  classOf,
  type Instance,
  isNull,
  Native,
  optionsOf,
  text,
  traced,
  UNKNOWN,
  type Value,
} from '../evaluator/values';
import { Sequence } from '../library/sequence';
import type { Syntax } from '../syntax/syntax';
import type { TypeRef } from '../types';
import { EventSource } from './event-source';
import type { Observations } from './observations';
import { type Setting, Settings } from './settings';

/** The mapper that JOSDK chooses for a Kubernetes dependent. */
export class DefaultMapper extends Native {
  call(): undefined {
    return undefined;
  }
}

/** The part of a dependent that JOSDK's base classes implement. */
export class Dependent extends Native {
  /** Absent for the default configuration. */
  settings?: Settings;
  name?: Setting;
  /** Its source; unknown when it cannot be followed. */
  source?: Value;
  handedSource = false;
  borrows?: Setting;
  discriminator?: Setting;
  /** Unseen code may have configured it. */
  open: boolean;

  constructor(
    machine: Machine,
    private readonly observations: Observations,
    readonly instance: Instance,
  ) {
    super(machine);
    this.birth = instance.birth;
    this.open = instance.escaped === true || instance.at === instance.info.nameNode;
  }

  static of(machine: Machine, observations: Observations, instance: Instance): Dependent {
    if (!(instance.base instanceof Dependent)) instance.base = new Dependent(machine, observations, instance);
    return instance.base as Dependent;
  }

  get type(): TypeRef | undefined {
    const { types } = this.machine;
    const given = classOf(this.instance.superCall?.args[0]);
    return given ?? types.josdkAncestor(this.instance.info, 'DependentResource')?.args[0];
  }

  /** The name given by the workflow, a setter or the constructor, if any. */
  get givenName(): Setting | undefined {
    const { superCall } = this.instance;
    const passed =
      superCall?.args.length === 2 && this.is('KubernetesDependentResource') ? superCall : undefined;
    const name = this.name ?? (passed && { value: passed.args[1]!, at: passed.argNodes[1] ?? passed.at });
    return isNull(name?.value) ? undefined : name;
  }

  is(simpleName: string): boolean {
    return this.machine.types.josdkAncestor(this.instance.info, simpleName) !== undefined;
  }

  overrides(...methods: string[]): boolean {
    return methods.some((name) => this.machine.types.method(this.instance.info, name));
  }

  /** Calls a method as the framework would, so that an override runs. */
  invoke(name: string, args: Value[], at: Syntax = this.instance.info.nameNode): Value {
    return callOn(this.machine, this.instance, { name, args, at, argNodes: [] });
  }

  override forget(): void {
    this.open ||= !this.observations.started;
  }

  call({ name, args, at, argNodes }: Call): Value | undefined {
    const { machine } = this;
    const [first = UNKNOWN] = args;
    const setting = { value: this.uncertain ? UNKNOWN : first, at: argNodes[0] ?? at };
    switch (name) {
      case 'configureWith':
      case 'setEventSource':
        if (setting.value instanceof Settings) this.settings = setting.value.copy();
        else if (name === 'setEventSource' || first instanceof EventSource) {
          this.source = setting.value;
          this.handedSource = true;
        } else this.open = true;
        return UNKNOWN;
      case 'setName':
        this.name = setting;
        return UNKNOWN;
      case 'useEventSourceWithName':
        this.borrows = setting;
        return UNKNOWN;
      case 'setResourceDiscriminator':
        this.discriminator = setting;
        return UNKNOWN;
      case 'name':
        return (
          this.givenName?.value ??
          text(this.instance.info.simpleName ? this.instance.info.binaryName : undefined)
        );
      case 'resourceType':
        return this.type && { kind: 'class', type: this.type };
      case 'eventSource':
        if (!this.is('AbstractEventSourceHolderDependentResource')) return new Sequence(machine);
        if (args.length > 0 && !this.source && !this.borrows)
          this.source = this.invoke('createEventSource', args, at);
        return new Sequence(
          machine,
          this.source ? [{ value: this.source }] : [],
          !this.source && args.length === 0,
        );
      case 'initEventSource':
        return Sequence.copyOf(machine, this.invoke('eventSource', args, at)).call({
          name: 'get',
          args: [],
          at,
          argNodes,
        });
      case 'createEventSource':
        return this.createSource();
      case 'getSecondaryToPrimaryMapper':
        return Sequence.of(machine, [new DefaultMapper(machine)]);
      case 'reconcile':
        // `super.reconcile` in an override is not the reconciler's doing.
        if (!at.child('super')) this.observations.reconciled.set(this.instance, at);
        return UNKNOWN;
      default:
        return /^(get(Secondary|OrCompute)\w+|delete|set\w+Filter|setKubernetesClient)$/.test(name)
          ? UNKNOWN
          : undefined;
    }
  }

  private createSource(): Value {
    const { machine, instance } = this;
    if (!machine.types.isFullyKnown(instance.info)) return UNKNOWN;
    const source = new EventSource(machine, this.observations, instance.info.nameNode);
    source.type = this.type;
    source.dependent = instance;
    if (!this.is('KubernetesDependentResource')) return source;
    source.role = 'informer';
    if (this.open || this.overrides('informerConfigurationBuilder', 'configureWith')) return source;
    source.settings = this.settings?.copy() ?? new Settings(machine, instance.info.nameNode);
    const [mapper] =
      Sequence.copyOf(machine, this.invoke('getSecondaryToPrimaryMapper', [traced('context')])).exact ?? [];
    const at = machine.types.method(instance.info, 'getSecondaryToPrimaryMapper')?.node.field('name');
    source.settings.values.set('SecondaryToPrimaryMapper', { value: mapper ?? UNKNOWN, at: at ?? source.at });
    return source;
  }
}

/** The dependent that a value is, also when it is injected. */
export function asDependent(machine: Machine, value: Value): Instance | undefined {
  const [only, other] = optionsOf(value);
  const instance = only?.kind === 'unknown' ? injected(machine, only) : only;
  if (other || instance?.kind !== 'instance') return undefined;
  return machine.types.josdkAncestor(instance.info, 'DependentResource') && instance;
}
