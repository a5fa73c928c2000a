import { SMALL_BYTES, shared } from "./shared.js";
import { checkSize, Workspace } from "./workspace.js";

/** Calls a module's kernels on ordinary arrays, by copying them through a workspace's scratch. */
export class Staging<Name extends string> {
  readonly #workspace: Workspace;
  readonly #offsets = {} as Record<Name, number>;
  readonly #length: number = 0;

  constructor(
    private readonly binary: string,
    private readonly arrays: Record<Name, Float64Array>,
  ) {
    for (const name of Object.keys(arrays) as Name[]) {
      this.#offsets[name] = this.#length;
      // Kernels may touch two numbers beyond an array's end.
      this.#length += 8 * Math.ceil((arrays[name].length + 2) / 8);
    }
    // A large job has a memory of its own, which goes when it does.
    this.#workspace = 8 * this.#length > SMALL_BYTES ? new Workspace() : shared;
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
    for (const name of inputs) scratch.set(arrays[name], offsets[name]);
    kernels[kernel](
      ...args.map((arg) => (typeof arg === "number" ? arg : scratch.byteOffset + 8 * offsets[arg])),
    );
    for (const name of outputs)
      arrays[name].set(scratch.subarray(offsets[name], offsets[name] + arrays[name].length));
  }
}

/** Zeroed 32-bit integers, and the same bytes as the kind of array that `Staging` copies bit for bit. */
export function integers(count: number): [Int32Array, Float64Array] {
  const bytes = new Float64Array(Math.ceil(count / 2));
  return [new Int32Array(bytes.buffer, 0, count), bytes];
}
