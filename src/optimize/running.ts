/** How often a search that waits looks whether workers have joined. */
const LOOK_MS = 250;

/** The evaluations under way in an asynchronous search. */
export class Running<Key> {
  readonly #calls = new Map<Key, { controller: AbortController; ended: Promise<void> }>();
  #fault?: { error: unknown };
  #changed = false;
  #wake?: () => void;

  has(key: Key): boolean {
    return this.#calls.has(key);
  }

  start(key: Key, call: (signal: AbortSignal) => Promise<void>): void {
    const controller = new AbortController();
    const ended = call(controller.signal)
      .catch((error) => {
        this.#fault ??= { error };
      })
      .then(() => {
        this.#calls.delete(key);
        this.#changed = true;
        this.#wake?.();
      });
    this.#calls.set(key, { controller, ended });
  }

  /** Waits until a call has ended since the last time, or for a moment. Throws what a call threw. */
  async change(): Promise<void> {
    if (!this.#changed) {
      let timer: ReturnType<typeof setTimeout> | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        timer = setTimeout(resolve, LOOK_MS);
      });
      clearTimeout(timer);
    }
    this.#changed = false;
    if (this.#fault) throw this.#fault.error;
  }

  abort(): void {
    for (const { controller } of this.#calls.values()) controller.abort();
  }

  /** Aborts every call, and waits until all have ended. */
  async stop(): Promise<void> {
    this.abort();
    await Promise.all([...this.#calls.values()].map(({ ended }) => ended));
  }
}
