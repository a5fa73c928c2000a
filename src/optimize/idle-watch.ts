import { option } from "../common/errors.js";

/** Nothing is said of less idle time than this, summed over the workers, or while they are busier than this. */
const LEAST_IDLE_MS = 5000;
const BUSY_ENOUGH = 0.6;

/** Measures how busy batches keep the workers, and says once if they stand idle. */
export class IdleWatch {
  #busy = 0;
  #idle = 0;
  #unfinished = 0;
  #workers = 0;
  #last = 0;
  #said = false;

  constructor(private readonly notify: (text: string) => void) {}

  begin(trials: number, workers: number): void {
    this.#unfinished = workers > 1 && !this.#said ? trials : 0;
    this.#workers = workers;
    if (this.#unfinished > 0) this.#last = performance.now();
  }

  /** Takes the end of a trial. */
  finish(): void {
    if (this.#unfinished === 0) return;
    const now = performance.now();
    const working = Math.min(this.#unfinished--, this.#workers);
    this.#busy += working * (now - this.#last);
    this.#idle += (this.#workers - working) * (now - this.#last);
    this.#last = now;
    const busy = this.#busy / (this.#busy + this.#idle);
    if (this.#unfinished > 0 || this.#idle < LEAST_IDLE_MS || busy >= BUSY_ENOUGH) return;
    this.#said = true;
    this.notify(
      `Batches keep the ${this.#workers} workers busy ${Math.round(100 * busy)}% of the time. With ${option("asynchronous", true)} a free worker gets a new trial at once, but a seed no longer repeats the search.`,
    );
  }
}
