import type { UnmergedJar } from '../../model/build';
import type { Location } from '../../model/location';

/** One module's declarations, in terms that Maven and Gradle share. */
export interface Module {
  tool: 'maven' | 'gradle';
  dependencies: Dependency[];
  /** Versions that apply to a dependency, direct or not, should the module have it. */
  managed: Dependency[];
  /** Imported BOMs from outside the workspace; the first to manage an artifact wins. */
  boms: Dependency[];
  /** The build files of the workspace's modules that this one runs with. */
  uses: string[];
  /** Whether versions may be managed by a parent that cannot be read. */
  unseenParent?: boolean;
  unmergedJar(): UnmergedJar | undefined;
}

export interface Dependency {
  group: string;
  artifact: string;
  version?: Value;
  /** It is on the class path of the running operator. */
  runtime: boolean;
  /** It leaves out some of what it would bring. */
  excludes?: boolean;
}

/** Text with every variable in it resolved. */
export interface Value {
  text: string;
  /** Where it is written: for a lone variable, at the variable's definition. */
  location: Location;
  /** The text stands at `location` as it is. */
  verbatim: boolean;
}

export function idOf({ group, artifact }: Pick<Dependency, 'group' | 'artifact'>): string {
  return `${group}:${artifact}`;
}

const MAX_DEPTH = 10;
const MAX_LENGTH = 500;

/** Resolves the variables that `pattern` finds, whose name is the last group to match. Undefined if one is unknown. */
export function interpolator(
  pattern: RegExp,
  lookUp: (name: string) => Value | undefined,
): (value: Value | undefined) => Value | undefined {
  const resolved = new Map<string, Value | undefined>();

  function variable(name: string, depth: number): Value | undefined {
    if (!resolved.has(name) && depth < MAX_DEPTH) {
      // Entered first as unknown, so that a variable that refers to itself stays so.
      resolved.set(name, undefined);
      resolved.set(name, interpolate(lookUp(name), depth + 1));
    }
    return resolved.get(name);
  }

  function interpolate(value: Value | undefined, depth: number): Value | undefined {
    if (!value || value.text.length > MAX_LENGTH) return undefined;
    if (!value.text.includes('$')) return value;
    let { text } = value;
    for (const match of value.text.matchAll(pattern)) {
      const part = variable(
        match.findLast((group) => group !== undefined)!,
        depth,
      );
      if (!part || match[0] === value.text) return part;
      text = text.replace(match[0], () => part.text);
      if (text.length > MAX_LENGTH) return undefined;
    }
    return text === value.text ? value : { ...value, text, verbatim: false };
  }

  return (value) => interpolate(value, 0);
}
