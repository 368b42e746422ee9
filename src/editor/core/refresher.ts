import { Throttle } from './throttle';

/** Throttles an action that reads the operator, and never starts one while the last is still waiting for it. */
export class Refresher {
  private readonly throttle: Throttle;
  private running = false;

  /** The action handles its own errors. */
  constructor(action: () => Promise<void>, periodMs: number) {
    this.throttle = new Throttle(() => {
      if (this.running) return this.request();
      this.running = true;
      void action().finally(() => (this.running = false));
    }, periodMs);
  }

  request(): void {
    this.throttle.request();
  }

  dispose(): void {
    this.throttle.dispose();
  }
}
