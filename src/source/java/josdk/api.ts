import { callOn } from '../evaluator/calls';
import type { Library, Machine } from '../evaluator/machine';
import { type Call, classOf, type Instance, optionsOf, text, UNKNOWN, type Value } from '../evaluator/values';
import { Dictionary } from '../library/dictionary';
import { Sequence } from '../library/sequence';
import { isJosdk, libraryType, type TypeRef } from '../types';
import { asDependent, Dependent } from './dependent';
import { EventSource } from './event-source';
import { isMapped, ResourceId, StockMapper } from './mapping';
import type { Observations } from './observations';
import {
  ALL_NAMESPACES,
  CONTROLLER_NAMESPACES,
  CURRENT_NAMESPACE,
  FieldSelector,
  Settings,
} from './settings';
import { Workflow } from './workflow';

export const DEFAULT_NAME_KEY = 'io.javaoperatorsdk/primary-name';
export const DEFAULT_NAMESPACE_KEY = 'io.javaoperatorsdk/primary-namespace';
export const DEFAULT_TYPE_KEY = 'io.javaoperatorsdk/primary-type';

const constants = new Map([
  ['WATCH_ALL_NAMESPACES', ALL_NAMESPACES],
  ['WATCH_CURRENT_NAMESPACE', CURRENT_NAMESPACE],
  ['SAME_AS_CONTROLLER', CONTROLLER_NAMESPACES],
  ['NO_VALUE_SET', ''],
  ['DEFAULT_ANNOTATION_FOR_NAME', DEFAULT_NAME_KEY],
  ['DEFAULT_ANNOTATION_FOR_NAMESPACE', DEFAULT_NAMESPACE_KEY],
  ['DEFAULT_ANNOTATION_FOR_PRIMARY_TYPE', DEFAULT_TYPE_KEY],
]);

const constantSets = new Map([
  ['WATCH_ALL_NAMESPACE_SET', ALL_NAMESPACES],
  ['DEFAULT_NAMESPACES_SET', ALL_NAMESPACES],
  ['WATCH_CURRENT_NAMESPACE_SET', CURRENT_NAMESPACE],
  ['SAME_AS_CONTROLLER_NAMESPACES_SET', CONTROLLER_NAMESPACES],
]);

/** The key of a source that JOSDK 4 names itself. Nothing can refer to it. */
export const GENERATED_NAME: Value = { kind: 'unknown' };

/** JOSDK's constructors, static methods and base classes, for versions 4 and 5 at once. */
export class JosdkApi implements Library {
  constructor(
    private readonly machine: Machine,
    private readonly observations: Observations,
  ) {}

  constant(type: TypeRef, name: string): Value | undefined {
    if (!isJosdk(type)) return undefined;
    if (constantSets.has(name)) return Sequence.of(this.machine, [text(constantSets.get(name))]);
    return constants.has(name) ? text(constants.get(name)) : undefined;
  }

  construct(type: TypeRef, call: Call): Value | undefined {
    const { machine } = this;
    const { args, at } = call;
    if (!isJosdk(type)) return undefined;
    switch (type.simple) {
      case 'ResourceID':
        return new ResourceId(machine, { ...call, name: 'new' });
      case 'WorkflowBuilder':
        return new Workflow(machine, this.observations, at);
      case 'SecondaryToPrimaryFromDefaultAnnotation':
        return new StockMapper(machine, { ...call, name: 'fromDefaultAnnotations' });
      case 'KubernetesDependentResourceConfig':
      case 'KubernetesDependentResourceConfigBuilder':
        return args.length === 0 ? new Settings(machine, at) : undefined;
      case 'PollingConfigurationBuilder':
      case 'PerResourcePollingConfigurationBuilder':
        return new Settings(machine, at);
      case 'Field':
        return Object.assign(new FieldSelector(machine), { terms: [{ args, at }] });
      case 'FieldSelector':
      case 'FieldSelectorBuilder': {
        const fields = Sequence.ofArguments(machine, args).exact ?? [];
        const terms = fields.flatMap((field) => (field instanceof FieldSelector ? field.terms : []));
        return Object.assign(new FieldSelector(machine), { terms });
      }
      default:
        return type.simple.endsWith('EventSource') ? this.newSource(type.simple, call) : undefined;
    }
  }

  callStatic(type: TypeRef, call: Call): Value | undefined {
    const { machine } = this;
    const { name, args } = call;
    if (!isJosdk(type)) return undefined;
    if (type.simple === 'Mappers' && /^from(Owner|Label|Annotation|Default)/.test(name)) {
      return new StockMapper(machine, call);
    }
    switch (`${type.simple}.${name}`) {
      case 'InformerConfiguration.from':
      case 'InformerConfiguration.builder':
      case 'InformerEventSourceConfiguration.from':
        return this.newSettings(type.simple, call);
      case 'ResourceID.fromResource':
      case 'ResourceID.fromOwnerReference':
        if (isMapped(args[0])) this.observations.reads.push({ root: 'mapped', path: ['*'] });
        return new ResourceId(machine, call);
      case 'ResourceID.fromFirstOwnerReference':
        return new Sequence(machine, [{ value: new ResourceId(machine, call), optional: true }]);
      case 'EventSourceUtils.dependentEventSources':
        return this.sourcesOf(Sequence.ofArguments(machine, args.slice(1)), call);
      case 'EventSourceUtils.eventSourcesFromWorkflow':
        return this.sourcesOf(this.dependentsOf(args[1]), call);
      case 'EventSourceInitializer.nameEventSources':
        return this.named(Sequence.ofArguments(machine, args), GENERATED_NAME, call);
      case 'EventSourceInitializer.nameEventSourcesFromDependentResource':
        return this.named(
          this.sourcesOf(Sequence.ofArguments(machine, args.slice(1)), call),
          GENERATED_NAME,
          call,
        );
      case 'EventSourceInitializer.eventSourcesFromWorkflow':
        return this.named(this.sourcesOf(this.dependentsOf(args[1]), call), UNKNOWN, call);
      case 'EventSourceInitializer.generateNameFor':
        return GENERATED_NAME;
      default:
        return this.control(type, call);
    }
  }

  callInherited(instance: Instance, call: Call): Value | undefined {
    const { machine } = this;
    if (machine.types.josdkAncestor(instance.info, 'DependentResource')) {
      return Dependent.of(machine, this.observations, instance).call(call);
    }
    return this.asSource(instance)?.call(call);
  }

  /** The source that a value is, also when its class is the operator's own. */
  asSource(value: Value): EventSource | undefined {
    if (value.kind !== 'instance') return value instanceof EventSource ? value : undefined;
    const parent = this.machine.types.ancestors(value.info).find((type) => !type.info);
    if (
      !value.base &&
      parent &&
      isJosdk(parent) &&
      parent.simple.endsWith('EventSource') &&
      value.superCall
    ) {
      const source = this.newSource(parent.simple, { ...value.superCall, at: value.at });
      if (value.escaped) source.forget();
      // It may override any part of the lookup.
      if (value.info.methods().some(({ name }) => name !== '<init>')) source.settings = undefined;
      value.base = source;
    }
    return value.base instanceof EventSource ? value.base : undefined;
  }

  /** Results that hold the primary and change nothing that is tracked. */
  private control({ simple }: TypeRef, call: Call): Value | undefined {
    if (!/^(ErrorStatus)?(Update|Delete)Control$/.test(simple) || !/^[a-z]/.test(call.name)) return undefined;
    this.observations.controls.push(call);
    return UNKNOWN;
  }

  private newSettings(className: string, call: Call): Settings {
    const { name, args, at } = call;
    const settings = new Settings(this.machine, at);
    const [first, second] = args;
    if (name === 'builder') return settings;
    settings.from = call;
    const isGvk = /GroupVersionKind|gvk/i.test(call.argNodes[0]?.text ?? '');
    const generic = libraryType('io.fabric8.kubernetes.api.model.GenericKubernetesResource');
    settings.type = classOf(first) ?? (isGvk ? generic : undefined);
    if (className === 'InformerConfiguration' && second) settings.setNamespace(CONTROLLER_NAMESPACES, at);
    return settings;
  }

  private newSource(className: string, { args, at }: Call): EventSource {
    const source = new EventSource(this.machine, this.observations, at);
    const settings = args.find((argument) => argument instanceof Settings);
    if (className === 'InformerEventSource') {
      source.role = 'informer';
      source.settings = settings;
      source.type =
        settings?.type ?? (args[0] && optionsOf(args[0]).length === 1 ? classOf(args[0]) : undefined);
    } else if (/^(Timer|SimpleInbound)EventSource$/.test(className)) source.role = 'plain';
    else source.type = args.map(classOf).find((type) => type);
    if (source.role === 'external' && settings) source.name = settings.get('Name');
    if (source.role !== 'informer') this.observations.requeues.push(at.field('type') ?? at);
    if (className === 'AbstractEventSource' && args[1]) source.name = { value: args[1], at };
    return source;
  }

  private dependentsOf(workflow: Value | undefined): Sequence {
    if (!(workflow instanceof Workflow)) return new Sequence(this.machine, [], true);
    const items = workflow.unconditional.map(({ dependent, optional }) => ({
      value: dependent ?? UNKNOWN,
      optional,
    }));
    return new Sequence(this.machine, items, workflow.open);
  }

  private sourcesOf(dependents: Sequence, { args, at }: Call): Sequence {
    return dependents.flatMap((value) => {
      const dependent = asDependent(this.machine, value);
      const call = { name: 'eventSource', args: args.slice(0, 1), at, argNodes: [] };
      return dependent ? callOn(this.machine, dependent, call) : UNKNOWN;
    });
  }

  private named({ items, open }: Sequence, key: Value, { at }: Call): Dictionary {
    const map = new Dictionary(this.machine, at);
    map.open = open;
    for (const { value, optional = false } of items) map.put(key, value, at, optional);
    return map;
  }
}
