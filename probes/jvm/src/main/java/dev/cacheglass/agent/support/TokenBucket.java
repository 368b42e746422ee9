package dev.cacheglass.agent.support;

/** Allows plenty at once, and then a steady rate for as long as the operator stays busy. */
public final class TokenBucket {
  private final int burst;
  private final long millisEach;
  private long paidUntil;

  public TokenBucket(int burst, long millisEach) {
    this.burst = burst;
    this.millisEach = millisEach;
  }

  public synchronized boolean take() {
    long now = System.currentTimeMillis();
    if (paidUntil > now) {
      return false;
    }
    paidUntil = Math.max(paidUntil, now - burst * millisEach) + millisEach;
    return true;
  }
}
