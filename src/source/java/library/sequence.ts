import { apply, forget } from '../evaluator/calls';
import type { Machine } from '../evaluator/machine';
import {
  booleanOf,
  type Call,
  concatenate,
  either,
  isNull,
  Native,
  optionsOf,
  primitive,
  text,
  UNKNOWN,
  type Value,
} from '../evaluator/values';
import { Dictionary } from './dictionary';

export interface Item {
  value: Value;
  /** It is there on some paths only, or any number of times. */
  optional?: boolean;
}

const MAX_ITEMS = 1000;

/** A list, set, array, stream or optional. */
export class Sequence extends Native {
  /** It cannot be changed, whoever gets hold of it. */
  frozen = false;
  /** Only an array is spread over a variadic parameter. */
  isArray = false;
  private forgetting = false;

  constructor(
    machine: Machine,
    public items: Item[] = [],
    /** It may hold more than `items`. */
    public open = false,
  ) {
    super(machine);
  }

  static of(machine: Machine, values: Value[]): Sequence {
    return new Sequence(
      machine,
      values.map((value) => ({ value })),
    );
  }

  /** For a library method that is overloaded to take either a collection or its elements. */
  static ofArguments(machine: Machine, values: Value[]): Sequence {
    const [first] = values;
    return values.length === 1 && first instanceof Sequence ? first : Sequence.of(machine, values);
  }

  /** A lone argument for a variadic parameter may be the array itself. */
  static ofVarargs(machine: Machine, values: Value[]): Sequence {
    const [first] = values;
    return values.length === 1 && first instanceof Sequence && first.isArray
      ? first
      : Sequence.array(machine, values);
  }

  static array(machine: Machine, values: Value[]): Sequence {
    return Object.assign(Sequence.of(machine, values), { isArray: true });
  }

  static copyOf(machine: Machine, value: Value | undefined): Sequence {
    const copy = new Sequence(machine);
    copy.addAll(value ?? UNKNOWN, false);
    return copy;
  }

  /** Its elements, when all of them are certain. */
  get exact(): Value[] | undefined {
    return this.open || this.items.some(({ optional }) => optional)
      ? undefined
      : this.items.map(({ value }) => value);
  }

  override get typeNames(): string[] {
    return ['List', 'Set', 'Collection', 'Stream', 'Optional', 'Iterable'];
  }

  addAll(source: Value, uncertain: boolean): void {
    const options = optionsOf(source);
    for (const option of options) {
      if (!(option instanceof Sequence) || this.items.length > MAX_ITEMS) this.open = true;
      else {
        this.open ||= option.open;
        const optional = uncertain || options.length > 1;
        this.items = [
          ...this.items,
          ...option.items.map((item) => (optional ? { ...item, optional } : item)),
        ];
      }
    }
  }

  override forget(): void {
    const { items } = this;
    if (!this.frozen) {
      this.open = true;
      this.items = items.map(({ value }) => ({ value, optional: true }));
    }
    if (this.forgetting) return;
    this.forgetting = true;
    for (const { value } of items) forget(this.machine, value);
    this.forgetting = false;
  }

  call(call: Call): Value | undefined {
    const { machine } = this;
    const [first = UNKNOWN] = call.args;
    const run = (value: Value): Value => apply(machine, first, [value], call.at);
    switch (call.name) {
      case 'add':
        this.addAll(Sequence.of(machine, call.args.slice(-1)), this.uncertain);
        return UNKNOWN;
      case 'addAll':
        this.addAll(call.args.at(-1) ?? UNKNOWN, this.uncertain);
        return UNKNOWN;
      case 'stream':
      case 'toList':
      case 'distinct':
      case 'sorted':
        return Sequence.copyOf(machine, this);
      case 'toArray':
        return Object.assign(Sequence.copyOf(machine, this), { isArray: true });
      case 'collect':
        return first instanceof Collector ? first.collect(this, call) : undefined;
      case 'map':
        return this.flatMap((value) => Sequence.of(machine, [run(value)]));
      case 'flatMap':
        return this.flatMap(run);
      case 'forEach':
      case 'ifPresent':
        this.flatMap(run);
        return UNKNOWN;
      case 'filter':
        return this.flatMap((value) => {
          const kept = booleanOf(run(value));
          return new Sequence(machine, kept === false ? [] : [{ value, optional: !kept }]);
        });
      case 'findFirst':
      case 'findAny':
      case 'limit':
        return this.flatMap((value) => new Sequence(machine, [{ value, optional: true }]));
      case 'get':
      case 'getFirst':
      case 'orElseThrow':
        return this.any();
      case 'orElse':
      case 'orElseGet':
        if (this.exact?.length) return this.any();
        return this.any(
          call.name === 'orElse' ? first : machine.maybe(() => apply(machine, first, [], call.at)),
        );
      case 'isEmpty':
      case 'isPresent':
        return primitive(this.exact && (this.exact.length === 0) === (call.name === 'isEmpty'));
      case 'size':
      case 'count':
      case 'contains':
        return UNKNOWN;
      default:
        return undefined;
    }
  }

  flatMap(transform: (value: Value) => Value): Sequence {
    const { machine } = this;
    const result = new Sequence(machine);
    const items = this.open ? [...this.items, { value: UNKNOWN, optional: true }] : this.items;
    for (const { value, optional = false } of items) {
      result.addAll(optional ? machine.maybe(() => transform(value)) : transform(value), optional);
    }
    // `Optional.map` drops a null.
    result.items = result.items.filter(({ value }) => !isNull(value));
    return result;
  }

  private any(...others: Value[]): Value {
    return either(...this.items.map(({ value }) => value), ...(this.open ? [UNKNOWN] : []), ...others);
  }
}

/** What one of the factories of `Collectors` gives. */
export class Collector extends Native {
  constructor(
    machine: Machine,
    private readonly factory: Call,
  ) {
    super(machine);
  }

  call(): undefined {
    return undefined;
  }

  collect(sequence: Sequence, { at }: Call): Value | undefined {
    const { machine } = this;
    const { name, args } = this.factory;
    if (/^to(Unmodifiable)?(List|Set|Collection)$/.test(name)) return Sequence.copyOf(machine, sequence);
    if (name === 'joining' && args.length <= 1) return join(args[0] ?? text(''), sequence);
    if (!/^to(Unmodifiable)?Map$/.test(name)) return undefined;
    const result = new Dictionary(machine, at);
    sequence.flatMap((value) => {
      result.put(apply(machine, args[0], [value], at), apply(machine, args[1], [value], at), at);
      return UNKNOWN;
    });
    return result;
  }
}

export function join(separator: Value, { exact }: Sequence): Value {
  if (!exact) return text(undefined);
  return concatenate(exact.flatMap((value, index) => (index > 0 ? [separator, value] : [value])));
}
