import { TOLERANCE } from "./cutter.js";
import type { Windowing } from "./windowing.js";

/** Says at which of a unit's rows windows end. It is given them in order, and never looks ahead, so a stream can use it. */
export class Stepper {
  constructor(
    readonly windowing: Pick<Windowing, "window" | "step" | "defaultWindow">,
    readonly spacing: number,
    /** The time of the unit's first row. */
    readonly start: number,
    private due = -Infinity,
  ) {}

  /** Whether a whole window lies behind the row, which counts from 0. */
  isFull(row: number, time: number): boolean {
    const { window } = this.windowing;
    if ("rows" in window) return row >= window.rows - 1;
    return time - this.start + (1 + TOLERANCE) * this.spacing >= window.seconds;
  }

  /** Whether a window ends at the row. If so, the next one is due a step later. */
  takes(row: number, time: number): boolean {
    const { step } = this.windowing;
    const position = "rows" in step ? row : time + TOLERANCE * this.spacing;
    if (position < this.due || !(this.windowing.defaultWindow || this.isFull(row, time))) return false;
    this.due = "rows" in step ? row + step.rows : time + step.seconds;
    return true;
  }

  copy(): Stepper {
    return new Stepper(this.windowing, this.spacing, this.start, this.due);
  }
}
