import type { Value } from './module';
import { SourceText } from '../source-text';

const commentOrString =
  /"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

/** A Gradle script in Groovy or Kotlin, searched as text. Code that does not count is blanked, so offsets hold. */
export class Script {
  private constructor(
    readonly source: SourceText,
    readonly code: string,
  ) {}

  static of(file: string, text: string): Script {
    const code = text.replace(commentOrString, (found) => (found.startsWith('/') ? blank(found) : found));
    return new Script(new SourceText(file, text), code);
  }

  /** Only the blocks whose opening, up to the brace, matches. */
  within(opening: string): Script {
    let kept = '';
    for (const [start, end] of this.blocks(opening))
      kept += blank(this.code.slice(kept.length, start)) + this.code.slice(start, end);
    return new Script(this.source, kept);
  }

  without(opening: string): Script {
    let kept = '';
    for (const [start, end] of this.blocks(opening))
      kept += this.code.slice(kept.length, start) + blank(this.code.slice(start, end));
    return new Script(this.source, kept + this.code.slice(kept.length));
  }

  find(pattern: RegExp): RegExpExecArray[] {
    return [...this.code.matchAll(new RegExp(pattern, 'dgm'))];
  }

  /** The text and place of a named group. */
  group(match: RegExpExecArray, name: string): Value | undefined {
    const span = match.indices?.groups?.[name];
    return span && this.source.value(...span);
  }

  private *blocks(opening: string): Iterable<[number, number]> {
    const bare = this.code.replace(commentOrString, blank);
    const pattern = new RegExp(`\\b(?:${opening})\\s*\\{`, 'g');
    for (let match; (match = pattern.exec(bare));) {
      let end = pattern.lastIndex;
      for (let depth = 1; depth > 0 && end < bare.length; end++)
        depth += bare[end] === '{' ? 1 : bare[end] === '}' ? -1 : 0;
      yield [match.index, (pattern.lastIndex = end)];
    }
  }
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}
