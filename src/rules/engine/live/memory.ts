import type { RecentHistory } from '../../../model/operator/recent-history';

/** What is kept from one look at an operator to the next. Whatever a look does not ask for is forgotten. */
export class Memory {
  private previous = new Map<string, unknown>();
  private current = new Map<string, unknown>();

  constructor(readonly history: RecentHistory) {}

  beginLook(): void {
    this.previous = this.current;
    this.current = new Map();
  }

  /** The value that the previous look had under this key, or else a new one. */
  carry<T>(key: string, create: () => T): T {
    const value = (this.current.get(key) ?? this.previous.get(key) ?? create()) as T;
    this.current.set(key, value);
    return value;
  }
}
