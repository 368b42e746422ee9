import type { Change } from './session';

export const EVERYTHING: Change = { all: true, sources: [], controllers: [], history: true };

export class Listeners {
  private readonly listeners = new Set<(change: Change) => void>();

  add(listener: (change: Change) => void): { dispose(): void } {
    this.listeners.add(listener);
    return { dispose: () => void this.listeners.delete(listener) };
  }

  tell(change: Change): void {
    for (const listener of [...this.listeners]) listener(change);
  }

  clear(): void {
    this.listeners.clear();
  }
}
