import type { Machine } from '../evaluator/machine';
import {
  areEqual,
  type Call,
  concatenate,
  Native,
  primitive,
  slice,
  stringOf,
  text,
  type Text,
  UNKNOWN,
  type Value,
} from '../evaluator/values';
import { Sequence } from './sequence';

export function callString(machine: Machine, receiver: Text, { name, args }: Call): Value | undefined {
  const { value } = receiver;
  const [first, second] = args.map(stringOf);
  switch (name) {
    case 'toString':
    case 'intern':
      return receiver;
    case 'concat':
      return concatenate([receiver, ...args]);
    case 'formatted':
      return format(receiver, args);
    case 'toLowerCase':
      return text(value?.toLowerCase());
    case 'toUpperCase':
      return text(value?.toUpperCase());
    case 'trim':
    case 'strip':
      return slice(
        receiver,
        (value?.length ?? 0) - (value?.trimStart().length ?? 0),
        value?.trimEnd().length ?? 0,
      );
    case 'replace':
      if (value === undefined || !first || second === undefined) return text(undefined);
      return concatenate(
        value.split(first).flatMap((part, index) => [text(index > 0 ? second : ''), text(part)]),
      );
    case 'split':
      if (
        value === undefined ||
        !first ||
        !/^[,=;:/]$/.test(first) ||
        value.endsWith(first) ||
        args.length > 1
      )
        break;
      return Sequence.of(machine, value.split(first).map(text));
    case 'equals':
      return primitive(areEqual(receiver, args[0] ?? UNKNOWN));
    case 'isEmpty':
    case 'isBlank':
      return primitive(value === undefined ? undefined : (name === 'isBlank' ? value.trim() : value) === '');
  }
  return undefined;
}

/** `String.format`, for `%s`, `%d`, `%n`, `%%` and argument indexes. */
export function format(pattern: Value | undefined, args: Value[]): Text {
  if (pattern?.kind !== 'text' || pattern.value === undefined) return text(undefined);
  const parts: Value[] = [];
  let done = 0;
  let next = 0;
  for (const { 0: token, 1: position, 2: conversion, index } of pattern.value.matchAll(
    /%(?:(\d+)\$)?([^]?)/g,
  )) {
    parts.push(slice(pattern, done, index));
    if (conversion === 's' || conversion === 'd')
      parts.push(args[position ? Number(position) - 1 : next++] ?? UNKNOWN);
    else parts.push(text(conversion === '%' ? '%' : conversion === 'n' ? '\n' : undefined));
    done = index + token.length;
  }
  return concatenate([...parts, slice(pattern, done, pattern.value.length)]);
}

export class StringBuilder extends Native {
  constructor(
    machine: Machine,
    private content: Text,
  ) {
    super(machine);
  }

  call({ name, args }: Call): Value | undefined {
    if (name === 'toString') return this.content;
    if (name !== 'append' || args.length !== 1) return undefined;
    this.content = this.uncertain ? text(undefined) : concatenate([this.content, ...args]);
    return this;
  }

  override forget(): void {
    this.content = text(undefined);
  }
}
