import { SMALL_BYTES } from "./shared.js";
import { checkSize, Workspace } from "./workspace.js";

/** Places for some arrays in a workspace's scratch. A kernel's inputs are copied in, and its outputs out. */
export class Staging<Name extends string> {
  readonly #workspace: Workspace;
  readonly #arrays: Record<Name, Float64Array>;
  readonly #offsets = {} as Record<Name, number>;
  readonly #length: number = 0;

  constructor(arrays: Record<Name, Float64Array>, workspace: Workspace) {
    this.#arrays = arrays;
    for (const name of Object.keys(arrays) as Name[]) {
      this.#offsets[name] = this.#length;
      // Kernels may touch two numbers beyond an array's end.
      this.#length += 8 * Math.ceil((arrays[name].length + 2) / 8);
    }
    // A large job has a memory of its own, which goes when it does.
    this.#workspace = 8 * this.#length > SMALL_BYTES ? new Workspace() : workspace;
  }

  /** Arrays to be staged together. Too many numbers are refused before any is made. */
  static zeros(lengths: number[]): Float64Array[] {
    checkSize(lengths.reduce((sum, length) => sum + 8 * length, 0));
    return lengths.map((length) => new Float64Array(length));
  }

  /** Fetch them at each use, since the workspace may have been cleared. */
  kernels<Exports>(binary: string): Exports {
    // Growing rebinds kernels, so it comes first.
    this.#workspace.scratch(this.#length);
    return this.#workspace.kernels(binary);
  }

  addressOf(name: Name): number {
    return this.#workspace.scratch(this.#length).byteOffset + 8 * this.#offsets[name];
  }

  /** Copies an array in, and returns its address. */
  put(name: Name): number {
    const scratch = this.#workspace.scratch(this.#length);
    const offset = this.#offsets[name];
    scratch.set(this.#arrays[name], offset);
    return scratch.byteOffset + 8 * offset;
  }

  /** Copies an array out. */
  take(name: Name): void {
    const array = this.#arrays[name];
    const offset = this.#offsets[name];
    array.set(this.#workspace.scratch(this.#length).subarray(offset, offset + array.length));
  }
}

/** Zeroed 32-bit integers, and the same bytes as the kind of array that `Staging` copies bit for bit. */
export function integers(count: number): [Int32Array, Float64Array] {
  const bytes = new Float64Array(Math.ceil(count / 2));
  return [new Int32Array(bytes.buffer, 0, count), bytes];
}
