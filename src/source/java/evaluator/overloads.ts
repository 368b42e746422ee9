import type { ClassInfo, Method, Parameter } from '../syntax/class-info';
import { writtenName } from '../types';
import type { Machine } from './machine';
import type { Call, Value } from './values';

/** Picks the method that a call reaches, from classes that are listed nearest first. */
export function chooseOverload(
  machine: Machine,
  classes: ClassInfo[],
  call: Call,
): Method | 'ambiguous' | undefined {
  const count = call.args.length;
  const named = classes.flatMap((info) => info.methods(call.name));
  const exact = named.filter(({ parameters }) => parameters.length === count && !parameters.at(-1)?.variadic);
  const spread = named.filter(
    ({ parameters }) => parameters.at(-1)?.variadic && count >= parameters.length - 1,
  );
  if (exact.length + spread.length <= 1) return exact[0] ?? spread[0];
  for (const candidates of [exact, spread]) {
    const scored = candidates.map((method) => ({
      method,
      score: method.parameters.reduce((sum, each, index) => sum + fit(machine, each, call.args[index]), 0),
    }));
    const possible = scored.filter(({ score }) => score >= 0);
    const nearest = possible.find(({ method }) => method.body) ?? possible[0];
    if (!nearest) continue;
    const rivals = possible.filter(({ method }) => method.owner === nearest.method.owner);
    const best = rivals.filter(({ score }) => rivals.every((rival) => rival.score <= score));
    return best.length === 1 ? best[0]!.method : 'ambiguous';
  }
  return 'ambiguous';
}

const MISMATCH = -100;

/** 1 when the argument has the parameter's type, 0 when it may have. */
function fit(machine: Machine, { type, variadic }: Parameter, argument: Value | undefined): number {
  const wanted = writtenName(type);
  if (!argument || variadic || wanted === 'Object' || wanted.length === 1) return 0;
  const exactly = (pattern: RegExp): number => (pattern.test(wanted) ? 1 : MISMATCH);
  const simple = /^(String|Class|boolean|int|long)$/.test(wanted);
  switch (argument.kind) {
    case 'text':
      return exactly(/^(String|CharSequence|char)$/);
    case 'class':
      return exactly(/^(Class|Type)$/);
    case 'primitive':
      if (argument.value === null) return 0;
      return exactly(typeof argument.value === 'boolean' ? /^boolean$/i : /^(int|Integer|long|double)$/i);
    case 'instance':
      if (simple) return MISMATCH;
      return Number(machine.types.ancestors(argument.info).some((each) => each.simple === wanted));
    case 'native':
      return simple ? MISMATCH : Number(argument.typeNames.includes(wanted));
    case 'closure':
      return simple ? MISMATCH : 0;
    case 'unknown': {
      const { trace, type: actual, declared } = argument;
      if (trace?.root === 'context' && trace.path.length === 0) return exactly(/Context$/);
      if (/^get(Name|Namespace)$/.test(trace?.path.at(-1) ?? '')) return exactly(/^String$/);
      if (actual && simple) return MISMATCH;
      return Number((actual?.simple ?? writtenName(declared)) === wanted);
    }
    case 'choice':
      return 0;
  }
}
