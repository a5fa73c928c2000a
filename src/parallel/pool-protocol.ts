import { InputError, messageOf, OptionError } from "../common/errors.js";

/** Work that threads can share. Each thread calls `open` once, and keeps what its result closes over. */
export interface PoolTask<Setup, Input, Output> {
  /** Unique among the tasks that the worker entry file serves. */
  name: string;
  /** An input takes long. A worker that has one is given no other pool's work, and an abort ends it. */
  isLong?: boolean;
  /** Only the calling thread gets the pool's `signal`, which cannot be sent. */
  open(setup: Setup, signal?: AbortSignal): (input: Input) => Output | Promise<Output>;
}

/** The inputs of a list that a thread may take: those from the counter's value up to `end`. Threads may share a counter. */
export interface Assignment {
  counter: Int32Array;
  end: number;
}

export type Request =
  | { kind: "open"; pool: number; name: string; setup: unknown }
  | { kind: "work"; pool: number; call: number; inputs: readonly unknown[]; assignment: Assignment }
  | { kind: "close"; pool: number };

export interface Answer {
  kind: "answer";
  pool: number;
  call: number;
  index: number;
  output: unknown;
  /** The worker has no more to do for this call. */
  isLast: boolean;
}

export type Reply = { kind: "started" } | Answer | { kind: "failure"; pool: number; failure: Failure };

/** Takes an input, if one is left, and gives its index. */
export function takeNext({ counter, end }: Assignment): number | undefined {
  const index = Atomics.add(counter, 0, 1);
  return index < end ? index : undefined;
}

const movedBuffers = new WeakMap<object, ArrayBuffer[]>();

/**
 * Marks an output, or an input of `Pool.run`, so that the memory of `arrays` moves to the other thread
 * without a copy. They are then empty on this one.
 */
export function transferring<T extends object>(value: T, ...arrays: ArrayBufferView[]): T {
  const buffers = arrays.map((array) => array.buffer).filter((buffer) => buffer instanceof ArrayBuffer);
  movedBuffers.set(value, buffers);
  return value;
}

export function buffersOf(value: unknown): ArrayBuffer[] | undefined {
  return movedBuffers.get(value as object);
}

/** An error in a form that crosses threads: cloning one would drop its class. */
export type Failure = { option: string; problem: string } | { badInput: string } | { error: Error };

export function toFailure(error: unknown): Failure {
  if (error instanceof OptionError) return { option: error.option, problem: error.problem };
  if (error instanceof InputError) return { badInput: error.message };
  return { error: error instanceof Error ? error : new Error(messageOf(error)) };
}

export function toError(failure: Failure): Error {
  if ("option" in failure) return new OptionError(failure.option, failure.problem);
  return "badInput" in failure ? new InputError(failure.badInput) : failure.error;
}
