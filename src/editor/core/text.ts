export { count, dotted, grouped } from '../../model/counts';

const ZERO_WIDTH_SPACE = '\u200b';

/**
 * Makes outside text safe for notifications, quick picks and the status bar. VS Code turns `$(name)` into an
 * icon there, and `[label](command:…)` into a link that runs a command.
 */
export function inert(text: string): string {
  return text.replace(/([$\]])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

/** The first line, cut to fit a row. */
export function oneLine(text: string, limit = 160): string {
  const line = text.trim().split(/\r?\n/, 1)[0] ?? '';
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86_400)} days`;
}
