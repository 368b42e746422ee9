import type { Change } from './session';

export const EVERYTHING: Change = { all: true, sources: [], controllers: [], history: true };
export const NOTHING: Change = { all: false, sources: [], controllers: [], history: false };

/** Whether it names a source or a controller. */
export const namesAny = ({ sources, controllers }: Change): boolean =>
  sources.length + controllers.length > 0;

export function both(one: Change, other: Change): Change {
  return {
    all: one.all || other.all,
    sources: [...new Set([...one.sources, ...other.sources])],
    controllers: [...new Set([...one.controllers, ...other.controllers])],
    history: one.history || other.history,
  };
}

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
