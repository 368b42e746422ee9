import type { Position } from '../model/location';
import type { Wiring } from '../model/wiring';

/** The wiring of the last check that finished, and the texts that have been typed over since. */
export class LastCheck {
  wiring?: Wiring;
  /** Of each open file, the text that was checked and then each later one, with the number of its edit. */
  private readonly versions = new Map<string, { edit: number; text: string | undefined }[]>();
  private editsChecked = 0;

  edited(edit: number, file: string, text: string | undefined): void {
    this.versions.set(file, [...(this.versions.get(file) ?? []), { edit, text }]);
  }

  checked(edits: number): void {
    this.editsChecked = edits;
    for (const [file, versions] of this.versions) {
      const kept = versions.slice(
        Math.max(
          0,
          versions.findLastIndex(({ edit }) => edit <= edits),
        ),
      );
      if (kept.length === 1 && kept[0]!.text === undefined && kept[0]!.edit <= edits)
        this.versions.delete(file);
      else this.versions.set(file, kept);
    }
  }

  /** A file that was only opened counts as unchanged. */
  hasChanged(file: string): boolean {
    const versions = this.versions.get(file) ?? [];
    return versions.length > 1 && versions.at(-1)!.edit > this.editsChecked;
  }

  /** Where a position was when the wiring was read. Undefined from the first line that has changed to the last. */
  positionThen(file: string, position: Position): Position | undefined {
    if (!this.hasChanged(file)) return position;
    const versions = this.versions.get(file)!;
    const [then, now] = [versions[0]!.text?.split('\n'), versions.at(-1)!.text?.split('\n')];
    if (!then || !now) return undefined;
    const { line, character } = position;
    if (now.slice(0, line + 1).every((text, at) => text === then[at])) return position;
    const shifted = line + then.length - now.length;
    const endsAlike = now.slice(line).every((text, at) => text === then[shifted + at]);
    return endsAlike ? { line: shifted, character } : undefined;
  }
}
