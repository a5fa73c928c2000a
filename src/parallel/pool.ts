import { platform } from "#pool";
import { yieldToEventLoop } from "../common/progress.js";
import { WorkerLink } from "./pool-link.js";
import type { Thread } from "./pool-port.js";
import { type Assignment, buffersOf, indicesOf, type PoolTask } from "./pool-protocol.js";

export { type PoolTask, transferring } from "./pool-protocol.js";

/** Each thread costs memory and time to start, so more than this many must be asked for. */
const MOST_DEFAULT_THREADS = 8;

/** An idle worker collects no garbage, and so would keep the memory that it has shared. It ends after this long. */
const MOST_IDLE_MS = 10_000;

let idle: WorkerLink[] = [];
let idleTimer: ReturnType<typeof setTimeout> | undefined;
/** For each `countThreads` under way, the workers that have answered. */
const counts = new Set<Set<WorkerLink>>();
let borrowed = 0;
let startWorker: (() => Thread) | undefined;
let calls = 0;

/**
 * Gives pools their way to start a thread whose entry file calls `serve`. Without one, as inside a worker,
 * every pool is the calling thread alone, so pools never nest.
 */
export function startWorkersWith(start: () => Thread): void {
  startWorker = start;
}

export function defaultThreads(): number {
  return startWorker ? Math.min(platform.cores(), MOST_DEFAULT_THREADS) : 1;
}

/** Whether threads can work on one copy of data. A page needs cross-origin isolation, and a process room to reserve. */
export function canShareMemory(): boolean {
  return (
    startWorker !== undefined && typeof SharedArrayBuffer !== "undefined" && platform.mostThreads === Infinity
  );
}

/** Starts whichever workers a pool of `threads` still lacks. */
function addWorkers(threads: number): void {
  idle = idle.filter((worker) => worker.state !== "ended");
  try {
    while (startWorker && 1 + borrowed + idle.length < Math.min(threads, platform.mostThreads)) {
      idle.push(new WorkerLink(startWorker()));
    }
  } catch {
    // A page's security policy or Node's permission model forbids workers. The results are the same without.
    startWorker = undefined;
  }
}

function release(workers: WorkerLink[]): void {
  if (workers.length === 0) return;
  borrowed -= workers.length;
  idle.unshift(...workers);
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => {
    for (const worker of idle.splice(0)) worker.stop();
  }, MOST_IDLE_MS);
  // In a browser a timer is a number, and holds nothing open.
  (idleTimer as { unref?(): void }).unref?.();
}

/** The result of `work`, and how many threads did some of any pool's work meanwhile, the caller included. */
export async function countThreads<T>(work: () => Promise<T>): Promise<{ result: T; threads: number }> {
  const answered = new Set<WorkerLink>();
  counts.add(answered);
  try {
    return { result: await work(), threads: 1 + answered.size };
  } finally {
    counts.delete(answered);
  }
}

export interface PoolOptions {
  /** The caller and its workers together. Workers that other open pools hold count against it. */
  threads?: number;
  /** Aborting it stops the workers, and rejects every call with its reason. */
  signal?: AbortSignal;
  /** For work that never pauses. A worker takes the caller's place in `each`, if any can start. */
  sparesCaller?: boolean;
}

/** Lends `work` a pool in which every thread has opened `task` with its own copy of `setup`. */
export async function withPool<Setup, Input, Output, Result>(
  task: PoolTask<Setup, Input, Output>,
  setup: Setup,
  { threads = defaultThreads(), signal, sparesCaller = false }: PoolOptions,
  work: (pool: Pool<Input, Output>) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const size = threads + Number(sparesCaller);
  addWorkers(size);
  const workers = idle.splice(0, Math.max(0, size - 1 - borrowed));
  borrowed += workers.length;
  let pool: Pool<Input, Output> | undefined;
  const abort = (): void => pool?.fail(signal?.reason);
  signal?.addEventListener("abort", abort);
  try {
    for (const worker of workers) worker.send({ kind: "open", name: task.name, setup });
    pool = new Pool(task.open(setup), [...workers], sparesCaller);
    return await work(pool);
  } finally {
    signal?.removeEventListener("abort", abort);
    pool?.close();
    release(workers);
  }
}

interface Call<Output> {
  onOutput(index: number, output: Output): void;
  reject(reason: unknown): void;
}

/** The calling thread, which is thread 0, and some workers. A failure on any of them fails every call. */
export class Pool<Input, Output> {
  private readonly waiting = new Map<number, Call<Output>>();
  private failure?: { reason: unknown };

  constructor(
    private readonly handle: (input: Input) => Output | Promise<Output>,
    private readonly workers: WorkerLink[],
    private readonly sparesCaller: boolean,
  ) {
    for (const worker of workers) {
      worker.attach({
        onOutput: (call, index, output) => {
          for (const answered of counts) answered.add(worker);
          this.waiting.get(call)?.onOutput(index, output as Output);
        },
        onFailure: (error) => this.fail(error),
      });
    }
  }

  /** How many threads `run` can address now. It grows as workers finish starting. */
  get size(): number {
    const late = this.workers.findIndex((worker) => worker.state !== "running");
    return 1 + (late < 0 ? this.workers.length : late);
  }

  /** Waits until `size` is final, and gives it. */
  async started(): Promise<number> {
    await Promise.all(this.workers.map((worker) => worker.settled));
    return this.size;
  }

  /**
   * Runs one input on one thread below `size`. Thread 0 starts only when the caller next awaits, so calls
   * made together overlap in whatever order they are made.
   */
  async run(thread: number, input: Input): Promise<Output> {
    if (thread >= this.size) throw new RangeError(`Thread ${thread} is not in a pool of ${this.size}.`);
    let result: Output | undefined;
    await this.call(
      1,
      (output) => {
        result = output;
      },
      async (call) => {
        if (thread > 0) {
          const assignment = { first: 0, step: 1 };
          this.workers[thread - 1].send(
            { kind: "work", call, inputs: [input], assignment },
            buffersOf(input),
          );
        } else {
          await Promise.resolve();
          const output = await this.handle(input);
          this.waiting.get(call)?.onOutput(0, output);
        }
      },
    );
    return result as Output;
  }

  /**
   * Runs each input on whichever thread is free, and hands over outputs as they come, in any order. The
   * caller never waits for a worker to start. Every worker is sent all the inputs, so keep them small.
   */
  async each(inputs: readonly Input[], onOutput: (output: Output, index: number) => void): Promise<void> {
    if (inputs.length === 0) return;
    const [own, ...others] = await this.assignments();
    await this.call(inputs.length, onOutput, async (call) => {
      for (const [k, assignment] of others.entries()) {
        this.workers[k].send({ kind: "work", call, inputs, assignment });
      }
      for (const index of own ? indicesOf(own, inputs.length) : []) {
        const output = await this.handle(inputs[index]);
        this.waiting.get(call)?.onOutput(index, output);
        await yieldToEventLoop();
        if (this.failure) return;
      }
    });
  }

  /** Rejects every call, present and future. Workers may be deep in work that nobody wants, so they end. */
  fail(reason: unknown): void {
    this.failure ??= { reason };
    for (const worker of this.workers) worker.stop();
    for (const call of this.waiting.values()) call.reject(reason);
    this.waiting.clear();
  }

  close(): void {
    if (this.waiting.size > 0) this.fail(new Error("The pool was closed with work under way."));
    for (const worker of this.workers.splice(0)) {
      worker.send({ kind: "close" });
      worker.attach(undefined);
    }
  }

  /** The caller's, unless it is spared, and then those of the workers. */
  private async assignments(): Promise<[Assignment | undefined, ...Assignment[]]> {
    const hasCounter = typeof SharedArrayBuffer !== "undefined";
    const size = hasCounter && !this.sparesCaller ? 1 + this.workers.length : await this.started();
    const isSpared = this.sparesCaller && size > 1;
    const step = size - Number(isSpared);
    const counter = hasCounter && step > 1 ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
    const all = Array.from({ length: step }, (_, first) => (counter ? { counter } : { first, step }));
    return [isSpared ? undefined : all.shift(), ...all];
  }

  /** Resolves when `count` outputs have come for the call that `start` sets going. */
  private call(
    count: number,
    onOutput: (output: Output, index: number) => void,
    start: (call: number) => Promise<void>,
  ): Promise<void> {
    if (this.failure) return Promise.reject(this.failure.reason);
    const call = calls++;
    let missing = count;
    return new Promise((resolve, reject) => {
      this.waiting.set(call, {
        reject,
        onOutput: (index, output) => {
          try {
            onOutput(output, index);
          } catch (error) {
            this.fail(error);
          }
          if (--missing > 0) return;
          this.waiting.delete(call);
          resolve();
        },
      });
      start(call).catch((error) => this.fail(error));
    });
  }
}
