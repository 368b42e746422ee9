/** How much may be asked of an operator: plenty at once, and then at a steady rate for as long as it stays busy. */
export class TokenBucket {
  private paidUntil = -Infinity;

  constructor(
    private readonly burst: number,
    private readonly msEach: number,
  ) {}

  /** Takes all of the amount or none. */
  take(amount: number, now = performance.now()): boolean {
    const paidUntil = Math.max(this.paidUntil, now - this.burst * this.msEach) + amount * this.msEach;
    if (paidUntil > now) return false;
    this.paidUntil = paidUntil;
    return true;
  }
}
