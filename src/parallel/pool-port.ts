/** One end of the line between two threads. */
export interface Port {
  post(message: unknown, transfer?: ArrayBuffer[]): void;
  listen(onMessage: (message: unknown) => void): void;
}

/** A worker thread, as Node and browsers both offer it. */
export interface Thread extends Port {
  /** Calls back when the thread fails to load, crashes or exits. */
  onEnd(listener: (reason: Error) => void): void;
  /** Whether the thread keeps the process alive. */
  hold(held: boolean): void;
  stop(): void;
}

/** What the `#pool` import provides. */
export interface Platform {
  cores(): number;
  /** How many threads, the caller's included, the process has room for. */
  mostThreads: number;
  /** Inside a worker, the line to the thread that started it. */
  parent(): Port;
}
