/** How much may be asked of an operator: plenty at once, and then at a steady rate for as long as it stays busy. */
export class TokenBucket {
  private paidUntil = -Infinity;

  constructor(
    private readonly burst: number,
    private readonly msEach: number,
  ) {}

  has(amount: number, now = performance.now()): boolean {
    return this.paidAfter(amount, now) <= now;
  }

  /** Takes all of the amount or none. */
  take(amount: number, now = performance.now()): boolean {
    if (!this.has(amount, now)) return false;
    this.paidUntil = this.paidAfter(amount, now);
    return true;
  }

  private paidAfter(amount: number, now: number): number {
    return Math.max(this.paidUntil, now - this.burst * this.msEach) + amount * this.msEach;
  }
}
