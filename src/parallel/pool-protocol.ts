import { InputError, messageOf, OptionError } from "../common/errors.js";

/** Work that threads can share. Each thread calls `open` once, and keeps what its result closes over. */
export interface PoolTask<Setup, Input, Output> {
  /** Unique among the tasks that the worker entry file serves. */
  name: string;
  open(setup: Setup): (input: Input) => Output | Promise<Output>;
}

/**
 * Which inputs of a list a thread takes: whichever is next on a counter in shared memory or, on pages
 * that may not share memory, every `step`-th.
 */
export type Assignment = { counter: Int32Array } | { first: number; step: number };

export type Request =
  | { kind: "open"; name: string; setup: unknown }
  | { kind: "work"; call: number; inputs: readonly unknown[]; assignment: Assignment }
  | { kind: "close" };

export type Reply =
  | { kind: "started" }
  | { kind: "output"; call: number; index: number; output: unknown }
  | { kind: "failure"; failure: Failure };

export function* indicesOf(assignment: Assignment, count: number): Generator<number> {
  for (let turn = 0; ; turn++) {
    const index =
      "counter" in assignment
        ? Atomics.add(assignment.counter, 0, 1)
        : assignment.first + turn * assignment.step;
    if (index >= count) return;
    yield index;
  }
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

/** Marks an input of `Pool.run` so that its port moves to the other thread. */
export function withPort<T extends { port: object }>(value: T): T {
  // Both platforms take ports in the list of buffers, though their types for one differ.
  movedBuffers.set(value, [value.port as ArrayBuffer]);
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
