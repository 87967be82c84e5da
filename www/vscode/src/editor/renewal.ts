// When an overview that is on show should be asked for again. It knows nothing of the editor.

/** The pause after an answer is a multiple of the time that it took, which bounds the share of a core. */
const AFTER_CHANGE = { times: 10, leastMs: 2_000, mostMs: 60_000 };
/** A quota window resets, and a day ends, with no file changing. */
const WHILE_IDLE = { times: 200, leastMs: 300_000, mostMs: 3_600_000 };

export class Renewal {
  private asking = 0;
  private hasChanged = false;
  /** The latest answer, until its renewal has been called for. */
  private answer: { at: number; tookMs: number } | undefined;
  private timer: NodeJS.Timeout | undefined;

  /** `onDue` is called once for each answer, so nothing runs while no page asks. */
  constructor(private readonly onDue: () => void) {}

  async during<Answer>(question: () => Promise<Answer>): Promise<Answer> {
    const start = Date.now();
    clearTimeout(this.timer);
    // With no other page waiting for a renewal, this answer covers every change so far.
    if (!this.answer && this.asking === 0) this.hasChanged = false;
    this.asking++;
    try {
      return await question();
    } finally {
      this.asking--;
      this.answer = { at: Date.now(), tookMs: Date.now() - start };
      this.plan();
    }
  }

  noteChange(): void {
    this.hasChanged = true;
    this.plan();
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private plan(): void {
    if (!this.answer || this.asking > 0) return;
    const { times, leastMs, mostMs } = this.hasChanged ? AFTER_CHANGE : WHILE_IDLE;
    const dueAt = this.answer.at + Math.min(Math.max(times * this.answer.tookMs, leastMs), mostMs);
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => {
        [this.answer, this.hasChanged] = [undefined, false];
        this.onDue();
      },
      Math.max(0, dueAt - Date.now()),
    );
  }
}
