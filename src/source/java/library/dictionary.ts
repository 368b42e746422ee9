import type { KeyValues } from '../../../model/wiring';
import { apply, forget } from '../evaluator/calls';
import type { Machine } from '../evaluator/machine';
import {
  type Call,
  concatenate,
  text,
  either,
  isNull,
  Native,
  NULL,
  optionsOf,
  primitive,
  stringOf,
  UNKNOWN,
  type Value,
} from '../evaluator/values';
import type { Syntax } from '../syntax/syntax';
import { Sequence } from './sequence';

export interface Entry {
  key: Value;
  value: Value;
  optional?: boolean;
  /** Where it is put in. */
  at: Syntax;
}

const MAX_ENTRIES = 1000;

/** A map. Entries whose key is not a known string are kept too, since their values matter. */
export class Dictionary extends Native {
  entries: Entry[] = [];
  /** It may hold more than `entries`. */
  open = false;
  frozen = false;
  /** Where another entry could be written. */
  insertion?: KeyValues['insertion'];
  private forgetting = false;

  constructor(
    machine: Machine,
    readonly at: Syntax,
  ) {
    super(machine);
  }

  static copyOf(machine: Machine, source: Value | undefined, at: Syntax): Dictionary {
    const copy = new Dictionary(machine, at);
    copy.putAll(source ?? UNKNOWN);
    return copy;
  }

  override get typeNames(): string[] {
    return ['Map'];
  }

  get hasKnownKeys(): boolean {
    return !this.open && this.entries.every(({ key }) => stringOf(key) !== undefined);
  }

  put(key: Value, value: Value, at: Syntax, uncertain = this.uncertain): void {
    const name = stringOf(key);
    const old = name === undefined ? undefined : this.find(name);
    if (this.entries.length > MAX_ENTRIES) this.open = true;
    else if (!old) this.entries.push({ key, value, optional: uncertain, at });
    else if (uncertain) old.value = either(old.value, value);
    else Object.assign(old, { value, optional: false, at });
  }

  putAll(source: Value, uncertain = this.uncertain): void {
    const options = optionsOf(source);
    for (const option of options) {
      if (isNull(option)) continue;
      if (!(option instanceof Dictionary)) this.open = true;
      else {
        this.open ||= option.open;
        this.insertion ??= options.length === 1 && !uncertain ? option.insertion : undefined;
        for (const { key, value, optional, at } of [...option.entries]) {
          this.put(key, value, at, uncertain || optional === true || options.length > 1);
        }
      }
    }
  }

  override forget(): void {
    if (this.forgetting) return;
    this.forgetting = true;
    this.open ||= !this.frozen;
    for (const entry of this.entries) {
      entry.optional ||= !this.frozen;
      forget(this.machine, entry.value);
    }
    this.forgetting = false;
  }

  call({ name, args, at }: Call): Value | undefined {
    const { machine } = this;
    const [first = UNKNOWN, second = UNKNOWN] = args;
    const found = this.find(stringOf(first));
    const certain = this.hasKnownKeys && stringOf(first) !== undefined && !found?.optional;
    const view = (part: (entry: Entry) => Value): Sequence =>
      new Sequence(
        machine,
        this.entries.map((entry) => ({ value: part(entry), optional: entry.optional })),
        this.open,
      );
    switch (name) {
      case 'put':
      case 'putIfAbsent':
        this.put(first, second, at, this.uncertain || (name !== 'put' && found !== undefined));
        return UNKNOWN;
      case 'putAll':
        this.putAll(first);
        return UNKNOWN;
      case 'remove':
        if (!certain || this.uncertain) return undefined;
        this.entries = this.entries.filter((entry) => entry !== found);
        return UNKNOWN;
      case 'get':
      case 'getOrDefault':
        if (certain) return found?.value ?? (name === 'get' ? NULL : second);
        for (const { value } of this.entries) forget(machine, value);
        return UNKNOWN;
      case 'containsKey':
        return primitive(certain ? found !== undefined : undefined);
      case 'values':
        return view(({ value }) => value);
      case 'keySet':
        return view(({ key }) => key);
      case 'entrySet':
        return view(({ key, value }) => new Pair(machine, key, value));
      case 'forEach':
        view(({ key, value }) => new Pair(machine, key, value)).flatMap((pair) =>
          apply(machine, first, pair instanceof Pair ? [pair.key, pair.value] : [], at),
        );
        return UNKNOWN;
      case 'size':
      case 'isEmpty':
        return UNKNOWN;
      default:
        return undefined;
    }
  }

  private find(name: string | undefined): Entry | undefined {
    return name === undefined ? undefined : this.entries.find(({ key }) => stringOf(key) === name);
  }
}

/** A `Map.Entry`. */
export class Pair extends Native {
  constructor(
    machine: Machine,
    readonly key: Value,
    readonly value: Value,
  ) {
    super(machine);
  }

  call({ name }: Call): Value | undefined {
    if (name === 'toString') return concatenate([this.key, text('='), this.value]);
    return name === 'getKey' ? this.key : name === 'getValue' ? this.value : undefined;
  }
}
