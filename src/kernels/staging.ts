import { SMALL_BYTES, shared } from "./shared.js";
import { checkSize, Workspace } from "./workspace.js";

/**
 * Calls a module's kernels on ordinary arrays, by copying them through a workspace's scratch. Resident
 * arrays are moved once to a workspace of their own instead, so nothing that users keep may have them.
 */
export class Staging<Name extends string> {
  /** The given arrays or, if they are resident, the views that replace them. */
  readonly arrays: Record<Name, Float64Array>;
  readonly #workspace: Workspace;
  readonly #offsets = {} as Record<Name, number>;
  readonly #length: number = 0;

  constructor(
    private readonly binary: string,
    arrays: Record<Name, Float64Array>,
    private readonly resident = false,
  ) {
    const names = Object.keys(arrays) as Name[];
    for (const name of names) {
      this.#offsets[name] = this.#length;
      // Kernels may touch two numbers beyond an array's end.
      this.#length += 8 * Math.ceil((arrays[name].length + 2) / 8);
    }
    // A large job has a memory of its own, which goes when it does.
    this.#workspace = resident || 8 * this.#length > SMALL_BYTES ? new Workspace() : shared;
    this.arrays = { ...arrays };
    if (!resident) return;
    const scratch = this.#workspace.scratch(this.#length);
    for (const name of names) {
      this.arrays[name] = this.#place(name, scratch);
      this.arrays[name].set(arrays[name]);
    }
  }

  /** Arrays to be staged together. Too many numbers are refused before any is made. */
  static zeros(lengths: number[]): Float64Array[] {
    checkSize(lengths.reduce((sum, length) => sum + 8 * length, 0));
    return lengths.map((length) => new Float64Array(length));
  }

  /** Copies `inputs` in, calls a kernel with each name in `args` as that array's address, and copies `outputs` out. */
  call(
    kernel: string,
    args: readonly (Name | number)[],
    inputs: readonly Name[],
    outputs: readonly Name[],
  ): void {
    const { arrays } = this;
    const offsets = this.#offsets;
    // Growing the memory rebinds kernels, so it comes first.
    const scratch = this.#workspace.scratch(this.#length);
    const kernels = this.#workspace.kernels<Record<string, (...args: number[]) => void>>(this.binary);
    if (!this.resident) for (const name of inputs) scratch.set(arrays[name], offsets[name]);
    kernels[kernel](
      ...args.map((arg) => (typeof arg === "number" ? arg : scratch.byteOffset + 8 * offsets[arg])),
    );
    if (!this.resident) for (const name of outputs) arrays[name].set(this.#place(name, scratch));
  }

  #place(name: Name, scratch: Float64Array): Float64Array {
    return scratch.subarray(this.#offsets[name], this.#offsets[name] + this.arrays[name].length);
  }
}

/** 32-bit integers, zeroed unless their bytes are given, and those bytes as the kind of array that `Staging` copies bit for bit. */
export function integers(
  count: number,
  bytes: Float64Array = new Float64Array(Math.ceil(count / 2)),
): [Int32Array, Float64Array] {
  return [new Int32Array(bytes.buffer, bytes.byteOffset, count), bytes];
}
