import type { Fix } from '../../../model/finding';
import type { Location } from '../../../model/location';
import type { Assertion, MapperTarget, ResourceClass } from '../../../model/wiring';
import { asList } from '../evaluator/builtins';
import { callValue } from '../evaluator/calls';
import type { Machine } from '../evaluator/machine';
import { boundMethod, knownField, readField } from '../evaluator/members';
import { isCall, isStruct, isZero, optionsOf, present, type Struct, type Value } from '../evaluator/values';
import type { Syntax } from '../project/syntax';
import { type GoType, simpleName } from '../project/types';
import { addElement, replace } from './edits';
import type { Kinds } from './kinds';

/** A watch or an index, as its callbacks see it. */
export interface Delivery {
  type?: GoType;
  origin: Location;
  everyWatch?: boolean;
}

interface Trial extends Delivery {
  callback: Assertion['callback'];
  objects: Value[];
  guards: number;
  misses: (Assertion & { node: Syntax; object: Value })[];
  /** The objects for which the callback deals with the type that it got, or with any type. */
  handled: Set<Value>;
}

export const METADATA_ONLY: GoType = { id: 'metav1.PartialObjectMetadata' };

const eventObjects = { Create: ['Object'], Update: ['ObjectOld', 'ObjectNew'], Delete: ['Object'] };

/** Runs index functions, map functions and predicates on an object of the type that they will be given. */
export class Callbacks {
  private readonly trials: Trial[] = [];
  private readonly matched = new Set<Syntax>();
  private current?: Trial;

  constructor(
    private readonly m: Machine,
    private readonly kinds: Kinds,
  ) {}

  /** A test that fails for one watch is deliberate if it holds for another. */
  get assertions(): Assertion[] {
    return this.trials.flatMap(({ misses, handled }) =>
      misses.flatMap(({ node, object, ...miss }) =>
        miss.panics || (!handled.has(object) && !this.matched.has(node)) ? [miss] : [],
      ),
    );
  }

  asserted(
    value: Value,
    type: GoType | undefined,
    node: Syntax,
    style: 'panics' | 'tests' | 'switches',
  ): void {
    const trial = this.current;
    if (!trial?.type || !trial.objects.includes(value)) return;
    if (style === 'switches' || !type || this.hasType(value, type) !== false) {
      trial.handled.add(value);
      this.matched.add(node);
      return;
    }
    const { callback, origin, everyWatch } = trial;
    const panics = style === 'panics' && this.m.guards.length <= trial.guards;
    const [expected, delivered] = [type, trial.type].map((each) =>
      simpleName(type) === simpleName(trial.type!) ? each.id : simpleName(each),
    );
    trial.misses.push({
      node,
      object: value,
      callback,
      origin,
      everyWatch,
      panics,
      location: node.field('type')!.location,
      fix: everyWatch ? undefined : this.assertInstead(node.field('type')!, trial.type),
      expected: expected!,
      delivered: delivered!,
    });
  }

  /** Only for a type whose package the file knows already, since a made-up alias would be no help. */
  private assertInstead(asserted: Syntax, type: GoType): Fix | undefined {
    const importPath = type.id.slice(0, type.id.lastIndexOf('.'));
    const [alias] = [...this.m.project.imports(asserted.file)].find(([, each]) => each === importPath) ?? [];
    if (!alias || !/^\p{L}/u.test(alias)) return undefined;
    const text = `*${alias}.${simpleName(type)}`;
    return { title: `Assert ${text}`, edits: [replace(asserted, text)] };
  }

  hasType(value: Value, type: GoType | undefined): boolean | undefined {
    const actual = value.kind === 'struct' ? value.type : undefined;
    const isObject = (each: GoType) =>
      each.id === METADATA_ONLY.id ||
      this.kinds.ofType(each)?.group !== undefined ||
      (each.spec && this.kinds.ofType(each));
    if (!actual || !type) return undefined;
    if (actual.id === type.id) return isObject(type) ? true : undefined;
    // A library's type may be an interface, or an alias of the other.
    return isObject(actual) && isObject(type) ? false : undefined;
  }

  index(callback: Value, delivery: Delivery, at: Syntax): void {
    this.trial('index function', delivery, 1, ([object]) => callValue(this.m, callback, [object!], at));
  }

  /** Gives the requests that the function returns. */
  map(callback: Value, delivery: Delivery, source: ResourceClass | undefined, at: Syntax): MapperTarget[] {
    const { m } = this;
    let targets: MapperTarget[] = [];
    this.trial('map function', delivery, 1, ([object]) => {
      const copied = readField(m, object!, 'Namespace');
      const target = present(callback);
      const parameters = target.kind === 'closure' ? (target.node.field('parameters')?.children ?? []) : [];
      const result = callValue(
        m,
        callback,
        parameters.length === 1 ? [object!] : [m.heap.unknown(), object!],
        at,
      );
      targets = asList(m, result).items.flatMap((request): MapperTarget[] => {
        const key = knownField(m, request, 'NamespacedName');
        const [name, namespace] = ['Name', 'Namespace'].map((field) => knownField(m, key, field));
        if (key?.kind !== 'struct' || !key.node || !name || !namespace || isZero(name)) return [];
        const absent = isZero(namespace) || (namespace.kind === 'text' && namespace.text === '');
        const variable = parameters.at(-1)?.field('name')?.text;
        const inMapper =
          target.kind === 'closure' &&
          key.node.enclosing('func_literal', 'function_declaration', 'method_declaration') === target.node;
        const fixable =
          inMapper &&
          variable &&
          variable !== '_' &&
          source?.scope === 'namespaced' &&
          !/Namespace:/.test(key.node.text);
        const edit = fixable ? addElement(key.node, `Namespace: ${variable}.GetNamespace()`) : undefined;
        const fixes = edit && {
          namespaced: { title: `Give the request the namespace of ${variable}`, edits: [edit] },
        };
        return [
          {
            namespace: absent ? 'absent' : namespace === copied ? 'copied' : 'unknown',
            location: key.node.location,
            fixes,
          },
        ];
      });
    });
    return targets;
  }

  predicate(given: Value, delivery: Delivery, at: Syntax): void {
    const { m } = this;
    for (const predicate of optionsOf(given)) {
      if (isCall(predicate, 'predicate.And', 'predicate.Or', 'predicate.Not', 'ctrlprobe.Predicate')) {
        this.predicates(predicate.args, delivery, at);
      } else if (isCall(predicate, 'predicate.NewPredicateFuncs', 'predicate.NewTypedPredicateFuncs')) {
        this.trial('predicate', delivery, 1, ([object]) =>
          callValue(m, predicate.args[0] ?? m.heap.unknown(), [object!], at),
        );
      } else if (predicate.kind === 'struct') {
        for (const [action, fields] of Object.entries(eventObjects)) {
          const callback = isStruct(predicate, 'predicate.Funcs', 'predicate.TypedFuncs')
            ? predicate.fields.get(`${action}Func`)?.value
            : boundMethod(m, predicate, action);
          if (callback)
            this.trial('predicate', delivery, fields.length, (objects) =>
              callValue(m, callback, [this.event(fields, objects)], at),
            );
        }
      }
    }
  }

  /** An earlier predicate may keep the other kinds away from a later one, unless it is one of the stock ones. */
  predicates(all: Value[], delivery: Delivery, at: Syntax): void {
    let screened = false;
    for (const predicate of all) {
      this.predicate(predicate, screened && delivery.everyWatch ? { origin: delivery.origin } : delivery, at);
      screened ||=
        predicate.kind !== 'text' &&
        !(predicate.kind === 'struct' && /^predicate\.\w+ChangedPredicate$/.test(predicate.type?.id ?? ''));
    }
  }

  private event(fields: string[], objects: Value[]): Struct {
    const event = this.m.heap.unknown();
    fields.forEach((name, at) => event.fields.set(name, this.m.heap.cell(objects[at]!)));
    return event;
  }

  private trial(
    callback: Trial['callback'],
    delivery: Delivery,
    count: number,
    run: (objects: Value[]) => void,
  ): void {
    const { m } = this;
    const outer = this.current;
    const objects = Array.from({ length: count }, () => m.heap.unknown(delivery.type));
    this.current = {
      ...delivery,
      callback,
      objects,
      guards: m.guards.length,
      misses: [],
      handled: new Set(),
    };
    this.trials.push(this.current);
    m.eventually(() => run(objects));
    this.current = outer;
  }
}
