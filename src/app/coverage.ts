// How every client words what an answer covered. The editor loads this as it activates.
import { count } from '../model/counts';

export interface Coverage {
  checked: Readonly<Record<string, number>>;
  /** Whole sentences. */
  notChecked: readonly string[];
  /** Having no findings then says nothing. */
  nothingChecked: boolean;
}

const nouns: Record<string, [singular: string, plural?: string]> = {
  controllers: ['controller'],
  sources: ['event source'],
  primaries: ['primary', 'primaries'],
  buildFiles: ['build file'],
  lines: ['line'],
};

/** Such as `4 controllers and 1 build file`. Empty when there is nothing to count. */
export function describeChecked(checked: Coverage['checked']): string {
  const parts = Object.entries(nouns).flatMap(([name, noun]) =>
    checked[name] ? count(checked[name], ...noun) : [],
  );
  return parts.length < 2 ? parts.join('') : `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}`;
}
