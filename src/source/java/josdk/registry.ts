import type { NameUse, ResourceClass, SourceWiring } from '../../../model/wiring';
import { sameType } from '../../../model/wiring-types';
import { isNull, optionsOf, stringOf, UNKNOWN, type Value } from '../evaluator/values';
import { Dictionary } from '../library/dictionary';
import { Sequence } from '../library/sequence';
import type { Analysis } from './analysis';
import { GENERATED_NAME } from './api';
import type { EventSource } from './event-source';
import type { Setting } from './settings';
import { describeSource } from './sources';
import { nameLocation, nameUse } from './text';

interface Registration {
  source: EventSource;
  /** Absent for a generated name. */
  name?: Setting;
  conditional: boolean;
}

/** The event sources that a controller registers. */
export class Registry {
  /** Every source is known, with its type. */
  complete = true;
  private readonly registrations: Registration[] = [];
  private readonly descriptions = new Map<EventSource, SourceWiring>();
  private listed?: SourceWiring[];

  constructor(private readonly analysis: Analysis) {}

  /** Takes in what `prepareEventSources` returns: a list in version 5, a map in version 4. */
  addPrepared(result: Value): void {
    const options = optionsOf(result);
    for (const option of options) {
      const several = options.length > 1;
      if (option instanceof Dictionary) {
        for (const { key, value, optional = false, at } of option.entries) {
          this.add(value, optional || several, key === GENERATED_NAME ? null : { value: key, at });
        }
      } else if (option instanceof Sequence) {
        for (const { value, optional = false } of option.items) this.add(value, optional || several);
      }
      if (!(option instanceof Dictionary || option instanceof Sequence) || option.open) this.complete = false;
    }
  }

  /** Without a name the source's own counts; null stands for a generated one. */
  add(value: Value, conditional: boolean, name?: Setting | null): void {
    const options = optionsOf(value).filter((option) => !isNull(option));
    for (const option of options) {
      const source = this.analysis.api.asSource(option);
      if (!source || (!source.type && source.role !== 'plain')) this.complete = false;
      if (!source) continue;
      const given = name === null ? undefined : (name ?? this.ownName(source));
      this.registrations.push({ source, name: given, conditional: conditional || options.length > 1 });
    }
  }

  has(source: Value | undefined): boolean {
    return this.registrations.some((registration) => registration.source === source);
  }

  describe(source: EventSource): SourceWiring {
    let described = this.descriptions.get(source);
    if (!described) this.descriptions.set(source, (described = describeSource(this.analysis, source)));
    return described;
  }

  /** Call it once everything is registered. */
  get sources(): SourceWiring[] {
    return (this.listed ??= this.registrations.flatMap(({ source, name, conditional }, index) => {
      // The same object may be reached on several paths.
      const first = this.registrations.findIndex((other) => other.source === source) === index;
      if (!first || source.role === 'plain') return [];
      const text = stringOf(name?.value);
      const named = text ? { name: text, nameLocation: nameLocation(name!.at) } : {};
      return [Object.assign(this.describe(source), named, { conditional })];
    }));
  }

  /** Notes how the operator's code reads each source, once all of it has run. */
  noteReads(): void {
    for (const [source, described] of this.descriptions) described.readDirectly ||= source.readDirectly;
  }

  /** A reference to a source of this type by name. */
  use(setting: Setting, type: ResourceClass | undefined): NameUse | undefined {
    const use = nameUse('source', setting);
    if (!use) return undefined;
    const eligible = this.registrations.filter(({ source }) => {
      const own = this.describe(source).type;
      return !type || !own || sameType(own, type);
    });
    use.within = type?.kind;
    use.candidates = eligible.flatMap(({ name }) => {
      const text = stringOf(name?.value);
      return text ? [{ name: text, location: nameLocation(name!.at) }] : [];
    });
    // Whether `@Informer(name)` reaches the source of a dependent varies between releases.
    const mayMatch = ({ name, source }: Registration): boolean =>
      (name !== undefined && stringOf(name.value) === undefined) ||
      stringOf(source.settings?.get('Name')?.value) === use.name;
    use.complete = this.complete && type !== undefined && !eligible.some(mayMatch);
    this.analysis.names.push(use);
    return use;
  }

  private ownName(source: EventSource): Setting | undefined {
    const { dependent, settings, at } = source;
    if (dependent) {
      const value = this.analysis.call(dependent, 'name', [], at);
      const { givenName, open } = this.analysis.dependent(dependent);
      return { value: open ? UNKNOWN : value, at: givenName?.at ?? dependent.at };
    }
    if (source.role === 'plain' || source.name) return source.name;
    return settings && !settings.open ? settings.get('Name') : { value: UNKNOWN, at };
  }
}
