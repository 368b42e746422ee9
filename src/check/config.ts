import { closest } from 'fastest-levenshtein';
import type { Ignore } from 'ignore';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import * as path from 'node:path';
import type { Location } from '../model/location';
import { isRuleId, type RuleId, ruleTitles } from '../rules';
import { SourceText } from '../source/source-text';
import { ignorePatterns } from '../source/workspace/listing';
import { type Level, levels } from './config-names';

const MAX_LENGTH = 100_000;
const MAX_BRACKETS = 1000;

export interface ConfigProblem {
  location: Location;
  message: string;
}

/** One `cacheglass.json`. A setting that is wrong is listed in `problems`, and the others still apply. */
export class Config {
  readonly levels = new Map<RuleId, Level>();
  readonly problems: ConfigProblem[] = [];
  private readonly excluded: Ignore = ignorePatterns([]);
  private readonly source: SourceText;

  constructor(
    readonly file: string,
    text: string,
  ) {
    this.source = new SourceText(file, text);
    const root = this.parse(text);
    if (!root) return;
    for (const [key, value] of this.members(root, 'The configuration')) {
      if (key.value === 'rules') this.readRules(value);
      else if (key.value === 'exclude') this.readExclusions(value);
      else if (key.value !== '$schema')
        this.report(key, `There is no setting "${key.value}". The settings are "rules" and "exclude".`);
    }
  }

  excludes(file: string): boolean {
    const relative = path.relative(path.dirname(this.file), file).replaceAll(path.sep, '/');
    return relative !== '' && this.excluded.ignores(relative);
  }

  private parse(text: string): Node | undefined {
    if (text.length > MAX_LENGTH || text.split(/[[{]/).length > MAX_BRACKETS)
      return this.report(
        { offset: 0, length: 0 },
        'This is too large or too deeply nested to be a configuration.',
      );
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (!errors[0]) return root;
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    return this.report(errors[0], `This is not valid JSON: ${cause.toLowerCase()}.`);
  }

  private readRules(node: Node): void {
    for (const [key, value] of this.members(node, '"rules"')) {
      const id = String(key.value);
      const level = levels.find((each) => each === value.value);
      if (!isRuleId(id))
        this.report(
          key,
          `There is no rule "${id}". The nearest is "${closest(id, Object.keys(ruleTitles))}".`,
        );
      else if (!level)
        this.report(value, `The level of "${id}" must be "error", "warning", "hint" or "off".`);
      else this.levels.set(id, level);
    }
  }

  private readExclusions(node: Node): void {
    if (node.type !== 'array')
      return this.report(node, '"exclude" must be a list of patterns, such as ["src/test/"].');
    for (const pattern of node.children ?? []) {
      // "./src" is how people write a path; in Git's patterns it would match nothing.
      if (typeof pattern.value === 'string') this.excluded.add(pattern.value.replace(/^(!?)\.\//, '$1/'));
      else this.report(pattern, 'A pattern must be a string.');
    }
  }

  private members(node: Node, name: string): [key: Node, value: Node][] {
    if (node.type === 'object') return (node.children ?? []).map(({ children }) => children as [Node, Node]);
    this.report(node, `${name} must be an object.`);
    return [];
  }

  private report({ offset, length }: { offset: number; length: number }, message: string): undefined {
    this.problems.push({ location: this.source.location(offset, offset + length), message });
  }
}
