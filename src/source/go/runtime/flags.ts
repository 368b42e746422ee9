import type { SetupSlip } from '../../../model/wiring';
import type { LibraryCall } from '../evaluator/machine';
import type { Syntax } from '../project/syntax';

const parse = /^(flag|github\.com\/spf13\/pflag)\.Parse$/;
const definition =
  /\bp?flag\.String(?:Slice|Array)?Var\(&([\w.]+),|(\w+) :?= p?flag\.String(?:Slice|Array)?\(/g;
const limitsCache = /Namespace|\bcache\.|Selector/;

/** At a call of `flag.Parse`, the statements before it that limit a cache by a flag which holds its default still. */
export function flagsReadEarly({ name, node }: LibraryCall): SetupSlip[] {
  if (!parse.test(name)) return [];
  const earlier = node.enclosing('statement_list')?.children.filter(({ end }) => end <= node.start) ?? [];
  if (earlier.some(({ text }) => /\.Parse\(/.test(text) && /flag/i.test(text))) return [];
  return earlier.flatMap((defining, at) =>
    [...defining.text.matchAll(definition)].flatMap(([, variable, pointer]): SetupSlip[] => {
      const read = variable ?? `*${pointer}`;
      const use = earlier
        .slice(at + 1)
        .filter(({ text }) => !/\bp?flag\./.test(text) && limitsCache.test(text.replaceAll(read, '')))
        .flatMap((statement) => [...statement.holding(new RegExp(variable ?? pointer!))])
        .find((each) => each.text === read && isReadNow(each, node));
      return use
        ? [
            {
              slip: 'flag-unparsed',
              variable: variable ?? pointer!,
              location: use.location,
              parse: node.location,
            },
          ]
        : [];
    }),
  );
}

function isReadNow(use: Syntax, call: Syntax): boolean {
  const isTarget = use.parent?.parent?.field('left') === use.parent && use.parent?.type === 'expression_list';
  const isAddress = use.parent?.text.startsWith('&') === true;
  return !isTarget && !isAddress && use.enclosing('func_literal') === call.enclosing('func_literal');
}
