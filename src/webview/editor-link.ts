import type { PageMessage } from './messages';

/** What the page keeps while its tab is hidden. */
interface Kept {
  selected?: string;
  /** Absent while the zoom follows the window. */
  zoom?: number;
}

declare function acquireVsCodeApi(): {
  postMessage(message: PageMessage): void;
  getState(): Kept | undefined;
  setState(state: Kept): void;
};

const editor = acquireVsCodeApi();

export function send(message: PageMessage): void {
  editor.postMessage(message);
}

export function kept(): Kept {
  return editor.getState() ?? {};
}

export function keep(change: Kept): void {
  editor.setState({ ...kept(), ...change });
}
