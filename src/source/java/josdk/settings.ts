import type { NamespaceEntry } from '../../../model/wiring';
import { evaluate } from '../evaluator/expressions';
import { frameAt, type Machine } from '../evaluator/machine';
import { type Call, isNull, Native, text, UNKNOWN, type Value } from '../evaluator/values';
import { Sequence } from '../library/sequence';
import { attribute, elementsOf } from '../syntax/class-info';
import type { Syntax } from '../syntax/syntax';
import type { TypeRef } from '../types';

export const ALL_NAMESPACES = 'JOSDK_ALL_NAMESPACES';
export const CURRENT_NAMESPACE = 'JOSDK_WATCH_CURRENT';
export const CONTROLLER_NAMESPACES = 'JOSDK_SAME_AS_CONTROLLER';

export const sentinels = new Map<string, NamespaceEntry['means']>([
  [ALL_NAMESPACES, 'all'],
  [CURRENT_NAMESPACE, 'current'],
  [CONTROLLER_NAMESPACES, 'controller'],
]);

export interface Setting {
  value: Value;
  at: Syntax;
  /** The expression of each element, for a list that is spelled out. */
  elements?: Syntax[];
}

const namespaceShorthands: Record<string, string> = {
  NamespacesInheritedFromController: CONTROLLER_NAMESPACES,
  WatchAllNamespaces: ALL_NAMESPACES,
  WatchCurrentNamespace: CURRENT_NAMESPACE,
};

/** Any other name is a method that does not exist yet, or that could do anything. */
const settingNames =
  /^(Name|Namespaces|(Label|Field|Shard)Selector|(SecondaryToPrimary|PrimaryToSecondary)Mapper|(On(Add|Update|Delete)|Generic)Filter|ResourceDiscriminator|ItemStore|CacheKeyMapper|ResourceIDMapper|ExecutorService|RegisterPredicate|InformerListLimit|KubernetesClient|ComparableResourceVersions?|Follow\w+Changes|UseSSA|SSAMatcher|CreateResourceOnlyIfNotExistingWithSSA|GhostResourceCacheCheckInterval)$/;

const annotationAttributes =
  'name labelSelector onAddFilter onUpdateFilter onDeleteFilter genericFilter resourceDiscriminator'.split(
    ' ',
  );

/** An informer's configuration, whether it comes from one of JOSDK's builders or from an annotation. */
export class Settings extends Native {
  readonly values = new Map<string, Setting>();
  /** What it does not hold may still have been set. */
  open = false;
  /** The `from(…)` call that started the builder. */
  from?: Call;
  type?: TypeRef;
  inAnnotation = false;

  constructor(
    machine: Machine,
    readonly at: Syntax,
  ) {
    super(machine);
  }

  /** Reads `@ControllerConfiguration` or `@KubernetesDependent`, with the `@Informer` that version 5 puts inside. */
  static ofAnnotation(machine: Machine, annotation: Syntax): Settings {
    const informer = attribute(annotation, 'informer') ?? annotation;
    const settings = new Settings(machine, annotation);
    const valueOf = (node: Syntax | undefined): Value =>
      machine.run(() => evaluate(machine, frameAt(annotation), node));
    settings.inAnnotation = true;
    for (const name of annotationAttributes) {
      const at = attribute(informer, name);
      if (at) settings.values.set(name[0]!.toUpperCase() + name.slice(1), { value: valueOf(at), at });
    }
    const namespaces = attribute(informer, 'namespaces');
    const elements = elementsOf(namespaces);
    if (namespaces && elements.length > 0) {
      settings.values.set('Namespaces', {
        value: Sequence.of(machine, elements.map(valueOf)),
        at: namespaces,
        elements,
      });
    }
    const fields = attribute(informer, 'fieldSelector');
    if (fields) {
      const selector = new FieldSelector(machine);
      selector.terms = elementsOf(fields).map((at) => ({
        at,
        args: ['path', 'value', 'negated'].flatMap((name) => attribute(at, name) ?? []).map(valueOf),
      }));
      settings.values.set('FieldSelector', { value: selector, at: fields });
    }
    return settings;
  }

  /** The setting, unless it is absent or null. */
  get(name: string): Setting | undefined {
    const setting = this.values.get(name);
    return isNull(setting?.value) ? undefined : setting;
  }

  copy(): Settings {
    const copy = Object.assign(new Settings(this.machine, this.at), {
      open: this.open,
      from: this.from,
      type: this.type,
      inAnnotation: this.inAnnotation,
    });
    for (const [name, setting] of this.values) copy.values.set(name, setting);
    return copy;
  }

  override forget(): void {
    this.open = true;
    for (const [name, setting] of this.values) this.values.set(name, { ...setting, value: UNKNOWN });
  }

  call({ name: method, args, at, argNodes }: Call): Value | undefined {
    if (method === 'build') return this.copy();
    if (method === 'followNamespaceChanges') return this;
    const name = method.replace(/^(with|set)/, '');
    const [first = UNKNOWN] = args;
    const where = argNodes.length === 1 ? argNodes[0]! : (at.field('arguments') ?? at);
    if (Object.hasOwn(namespaceShorthands, name)) {
      return this.setNamespace(namespaceShorthands[name]!, at.field('name') ?? at);
    }
    if (name === 'KubernetesDependentInformerConfig' && first instanceof Settings) {
      this.open ||= first.open;
      for (const [key, setting] of first.values) this.set(key, setting);
      return this;
    }
    if (!settingNames.test(name) || args.length === 0) return undefined;
    if (name !== 'Namespaces') return this.set(name, { value: first, at: where });
    const spelled = args.every(({ kind }) => kind === 'text');
    const value = spelled ? Sequence.of(this.machine, args) : Sequence.copyOf(this.machine, first);
    return this.set(name, { value, at: where, elements: spelled ? argNodes : undefined });
  }

  setNamespace(sentinel: string, at: Syntax): this {
    return this.set('Namespaces', { value: Sequence.of(this.machine, [text(sentinel)]), at });
  }

  private set(name: string, setting: Setting): this {
    // A faulty mapper for lookups is a fault on whichever path sets it, and no rule relies on its being set.
    const isKept = name === 'PrimaryToSecondaryMapper' && !this.values.has(name);
    this.values.set(name, this.uncertain && !isKept ? { ...setting, value: UNKNOWN } : setting);
    return this;
  }
}

/** A `FieldSelector`, its builder or one of its fields. The arguments of a term are path, value and negation. */
export class FieldSelector extends Native {
  terms: { args: Value[]; at: Syntax }[] = [];

  call({ name, args, at }: Call): Value | undefined {
    if (name === 'build') return this;
    if (name !== 'withField' && name !== 'withoutField') return undefined;
    const negated: Value = { kind: 'primitive', value: name === 'withoutField' };
    if (!this.uncertain) this.terms.push({ args: [...args, negated], at: at.field('arguments') ?? at });
    return this;
  }
}
