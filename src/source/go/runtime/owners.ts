import type { OwnUse } from '../../../model/wiring';
import { asList } from '../evaluator/builtins';
import type { LibraryCall } from '../evaluator/machine';
import { readField } from '../evaluator/members';
import { isCall, isStruct, isVague, isZero, optionsOf, TRUE, type Value } from '../evaluator/values';
import type { Syntax } from '../project/syntax';
import { configuredType } from './clientsets';
import { calleeName } from './edits';
import { holdersOf } from './provenance';
import type { Runtime } from './runtime';
import { nameIn } from './unstructured';

export type Ownership = Pick<
  OwnUse,
  'owner' | 'controller' | 'blocksDeletion' | 'chosenNamespace' | 'onlyCreated'
>;

const setsNoOwner =
  /^(WithValues|Info|Error|Debug|Sprint|(Annotated)?Event)f?$|IsControlledBy$|GetControllerOf$/;
const speaksOfOwners = /[oO]wn(?!load)|[aA]dopt|Controlle[rd]|Ref$/;
const mayBeObject = (value: Value): boolean =>
  value.kind === 'struct' &&
  value.type !== undefined &&
  (value.type.id.includes('/') || /^(metav1|unstructured)\./.test(value.type.id));
/** A slice that the code has made, and filled in a way that was not followed. */
const hasUntoldItems = (value: Value): boolean =>
  value.kind === 'list' &&
  value.items.some((item) => item.kind === 'struct' && isVague(item) && !item.origin);

/** Follows which objects are given an owner, and where that may happen out of sight. */
export class Owners {
  constructor(private readonly runtime: Runtime) {}

  /** Takes note of owner references that are attached by hand. */
  observe({ name, receiver, args, node }: LibraryCall): void {
    // Whatever is written through such a client may be given an owner on its way.
    if (/\binterceptor\.NewClient$/.test(name) && speaksOfOwners.test(node.text))
      this.runtime.acting?.ownedOutOfSight.add(undefined);
    if (!receiver) return;
    if (name === 'SetOwnerReferences' && args[0]) this.references(receiver, args[0]);
    if (name === 'WithOwnerReferences' && configuredType(receiver))
      this.references(receiver, this.runtime.m.heap.list(args));
  }

  /** A function that is given an object with the primary, or that speaks of owners, may set one. */
  unseen(args: Value[], node: Syntax): void {
    const { kinds, acting } = this.runtime;
    if (!acting || !args.some((arg) => optionsOf(arg).some(mayBeObject))) return;
    const name = (node.field('name') ?? calleeName(node)).text;
    if (setsNoOwner.test(name)) return;
    const given = args.flatMap((arg) => kinds.each(arg)).filter(Boolean);
    if (!speaksOfOwners.test(name) && !given.includes(acting.primary)) return;
    for (const type of given) acting.ownedOutOfSight.add(type);
    if (args.some((arg) => isStruct(arg, 'metav1.ObjectMeta') && arg.node))
      acting.ownedOutOfSight.add(undefined);
  }

  /** The value is sent, or passes to code that may send it. */
  carried(value: Value): void {
    if (isStruct(value, 'metav1.OwnerReference') && value.node)
      this.runtime.acting?.referencesSent.add(value.node);
  }

  /** An object may be built with its owner references in place. */
  built(value: Value): void {
    const metadata = value.kind === 'struct' ? value.fields.get('ObjectMeta')?.value : undefined;
    const references = metadata?.kind === 'struct' && metadata.fields.get('OwnerReferences');
    if (references) this.references(value, references.value);
  }

  own(child: Value, node: Syntax, facts: Ownership): void {
    // The scope of an unstructured object is not known, so a test of that may keep it from here.
    const isUntyped = optionsOf(child).some((option) => nameIn(option));
    if (isUntyped && this.runtime.m.guards.some(({ text }) => /namespaced|scope/i.test(text))) {
      for (const option of optionsOf(child)) if (!nameIn(option)) this.own(option, node, facts);
      return;
    }
    const { acting, kinds, uses } = this.runtime;
    for (const type of kinds.each(child))
      if (type) uses.owned(child, type, node, facts);
      else if (acting) {
        acting.unseenOwners = true;
        if (facts.blocksDeletion && facts.owner === acting.primary)
          acting.blockingReference ??= node.location;
      }
  }

  /** The object is written to the API server. */
  sent(object: Value, depth = 0): void {
    const { m, kinds } = this.runtime;
    for (const option of optionsOf(object)) {
      if (option.kind === 'reference' && depth === 0) this.sent(option.cell.value, 1);
      if (option.kind !== 'struct' || isZero(option)) continue;
      // An apply configuration may wrap the object.
      if (depth === 0 && !kinds.of(option))
        for (const { value } of option.fields.values()) this.sent(value, 1);
      if (depth > 0 && !kinds.of(option)) continue;
      const references = readField(m, option, 'OwnerReferences');
      this.references(option, references);
      for (const reference of asList(m, references).items.flatMap(optionsOf)) this.carried(reference);
      const type = optionsOf(references).some(hasUntoldItems) && kinds.of(option);
      if (type) this.runtime.acting?.ownedOutOfSight.add(type);
    }
  }

  private references(child: Value, references: Value): void {
    const { m, kinds } = this.runtime;
    for (const reference of asList(m, references).items.flatMap(optionsOf)) {
      if (isCall(reference, 'metav1.NewControllerRef')) {
        const owner = kinds.of(reference.args[0]);
        this.own(child, reference.node, { owner, controller: true, blocksDeletion: true });
        continue;
      }
      const field = (name: string) => referenceField(reference, name);
      const node =
        (reference.kind === 'term' || isStruct(reference, 'metav1.OwnerReference')) && reference.node;
      if (!node || !field('UID')) continue;
      // Many libraries have a helper that gives a pointer to its argument.
      const isSet = (name: string, value = field(name)) =>
        (value?.kind === 'reference' ? value.cell.value : value) === TRUE ||
        (value?.kind === 'struct' && new RegExp(`\\b${name}: +[\\w.]+\\(true\\)`).test(node.text));
      const holder = optionsOf(field('UID')!)
        .flatMap(holdersOf)
        .find((each) => kinds.of(each));
      this.own(child, node, {
        owner: kinds.of(holder),
        controller: isSet('Controller'),
        blocksDeletion: isSet('BlockOwnerDeletion'),
      });
    }
  }
}

/** Of a literal, or of `metav1ac.OwnerReference().WithUID(…)`. */
function referenceField(reference: Value | undefined, name: string): Value | undefined {
  if (reference?.kind === 'struct') return reference.fields.get(name)?.value;
  if (reference?.kind !== 'term') return undefined;
  return reference.name === `With${name}` ? reference.args?.[0] : referenceField(reference.receiver, name);
}
