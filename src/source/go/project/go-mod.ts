import type { Location } from '../../../model/location';
import { SourceText } from '../../source-text';

export interface Requirement {
  /** As written, with its `v`. */
  version: string;
  location: Location;
}

export interface GoMod {
  file: string;
  path: string;
  /** After `replace`. A module that is replaced by a folder or a fork maps to undefined. */
  requirements: Map<string, Requirement | undefined>;
}

/** Undefined for a file that names no module. */
export function readGoMod(file: string, text: string): GoMod | undefined {
  const source = new SourceText(file, text);
  const requirements = new Map<string, Requirement | undefined>();
  const replacements: (() => void)[] = [];
  let path: string | undefined;
  let block: string | undefined;
  for (const line of text.matchAll(/^.*$/gm)) {
    const words = [...line[0].replace(/\/\/.*/, '').matchAll(/=>|[()]|[^\s()"`]+/g)];
    const verb = block ?? words.shift()?.[0];
    const texts = words.map(([word]) => word);
    const versionAt = (at: number): Requirement | undefined => {
      const word = words[at];
      const start = line.index + (word?.index ?? 0);
      return word && { version: word[0], location: source.location(start, start + word[0].length) };
    };
    const [name] = texts;
    if (name === undefined) continue;
    if (name === '(' || name === ')') block = texts.at(-1) === '(' ? verb : undefined;
    else if (verb === 'module') path = name;
    else if (verb === 'require') requirements.set(name, versionAt(1));
    else if (verb === 'replace') {
      const arrow = texts.indexOf('=>');
      replacements.push(() => {
        if (arrow === 2 && requirements.get(name)?.version !== texts[1]) return;
        requirements.set(name, texts[arrow + 1] === name ? versionAt(arrow + 2) : undefined);
      });
    }
  }
  for (const replace of replacements) replace();
  return path === undefined ? undefined : { file, path, requirements };
}
