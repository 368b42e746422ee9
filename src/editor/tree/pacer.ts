/**
 * VS Code passes on a tree's change event at once only if 200 ms went by without one. Otherwise it waits for such
 * a gap, with no maximum, so firing more often would freeze the view for as long as an operator is busy.
 */
export const QUIET_MS = 203;
/** Between two readings, when the first found nothing to draw. */
const READ_GAP_MS = 100;
/** For how long a difference waits for the rest of its reading, which an operator that hangs never ends. */
const PATIENCE_MS = 100;

/**
 * Times a view's readings and redraws. Redraws are scarce, so each reading is begun such that it ends as the next
 * becomes possible, and all that it finds is drawn together.
 */
export class Pacer<Difference> {
  private readonly differences = new Set<Difference>();
  private wanted = false;
  private readTimer: NodeJS.Timeout | undefined;
  private drawTimer: NodeJS.Timeout | undefined;
  private readAt = -Infinity;
  private drawnAt = -Infinity;
  /** A moving average. */
  private readingMs = 0;
  private disposed = false;

  constructor(
    private readonly read: () => Promise<void>,
    private readonly draw: (differences: Difference[]) => void,
  ) {}

  /** Asks for a reading. */
  request(): void {
    this.wanted = true;
    const waitsToBeDrawn = this.drawTimer && this.readAt >= this.drawnAt;
    if (this.readTimer || waitsToBeDrawn || this.disposed) return;
    const due = Math.max(this.readAt + READ_GAP_MS, this.drawnAt + QUIET_MS - this.readingMs);
    this.readTimer = at(due, () => void this.readNow());
  }

  /** Takes what a reading found. */
  add(difference: Difference): void {
    this.differences.add(difference);
    if (!this.drawTimer) this.drawFrom(performance.now() + PATIENCE_MS);
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.readTimer);
    clearTimeout(this.drawTimer);
  }

  private async readNow(): Promise<void> {
    this.readTimer = undefined;
    this.wanted = false;
    const startedAt = (this.readAt = performance.now());
    await this.read();
    const now = performance.now();
    this.readingMs += (Math.min(now - startedAt, PATIENCE_MS) - this.readingMs) / 4;
    if (this.differences.size === 0) return;
    // A reading that was planned during this one would come too early for the next redraw, and be old by then.
    clearTimeout(this.readTimer);
    this.readTimer = undefined;
    this.drawFrom(now);
  }

  private drawFrom(earliest: number): void {
    clearTimeout(this.drawTimer);
    if (this.disposed) return;
    this.drawTimer = at(Math.max(earliest, this.drawnAt + QUIET_MS), () => {
      const differences = [...this.differences];
      this.differences.clear();
      this.drawTimer = undefined;
      this.draw(differences);
      this.drawnAt = performance.now();
      if (this.wanted) this.request();
    });
  }
}

function at(time: number, action: () => void): NodeJS.Timeout {
  return setTimeout(action, Math.max(0, time - performance.now()));
}
