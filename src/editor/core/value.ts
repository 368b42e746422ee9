import * as vscode from 'vscode';

/** A value that tells its listeners when it is set. */
export class Value<T> implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<T>();
  readonly onDidChange = this.changed.event;

  constructor(private value: T) {}

  get current(): T {
    return this.value;
  }

  set(value: T): void {
    this.value = value;
    this.changed.fire(value);
  }

  dispose(): void {
    this.changed.dispose();
  }
}
