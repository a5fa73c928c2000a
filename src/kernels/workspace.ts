import { InputError } from "../common/errors.js";

const PAGE = 65536;
const ALIGNMENT = 64;
/** Addresses stay below 2 GiB, so that they cross between JavaScript and WebAssembly as plain i32. */
const MAX_BYTES = 2 ** 31 - PAGE;

const compiled = new Map<string, WebAssembly.Module>();

/**
 * One WebAssembly memory and the kernels that work in it. Kernels neither allocate nor hold static
 * data: every address comes from `allocate`. Growing detaches views, so take them after allocating.
 */
export class Workspace {
  readonly #memory = new WebAssembly.Memory({ initial: 1 });
  readonly #instances = new Map<string, unknown>();
  #top = ALIGNMENT;
  #used = 0;

  /** The exports of a generated kernel module, bound to this memory. */
  kernels<Exports>(binary: string): Exports {
    if (!this.#instances.has(binary)) {
      const module =
        compiled.get(binary) ?? new WebAssembly.Module(Uint8Array.from(atob(binary), (c) => c.charCodeAt(0)));
      compiled.set(binary, module);
      this.#instances.set(
        binary,
        new WebAssembly.Instance(module, { env: { memory: this.#memory } }).exports,
      );
    }
    return this.#instances.get(binary) as Exports;
  }

  /** The address of `bytes` zeroed bytes. */
  allocate(bytes: number): number {
    const address = this.#top;
    const top = address + Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    if (top > MAX_BYTES)
      throw new InputError("This job needs more than the limit of 2 GiB of kernel memory.");
    const size = this.#memory.buffer.byteLength;
    // New pages are zero already, and untouched ones cost nothing; doubling keeps growth rare.
    if (top > size)
      this.#memory.grow(Math.ceil((Math.min(Math.max(top, 2 * size), MAX_BYTES) - size) / PAGE));
    new Uint8Array(this.#memory.buffer).fill(0, address, Math.min(top, this.#used));
    this.#top = top;
    this.#used = Math.max(this.#used, top);
    return address;
  }

  /** Copies `data` in and returns its address. */
  store(data: ArrayBufferView): number {
    const address = this.allocate(data.byteLength);
    new Uint8Array(this.#memory.buffer).set(
      new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
      address,
    );
    return address;
  }

  /** Runs `work`, then frees whatever it allocated. */
  scoped<T>(work: () => T): T {
    const top = this.#top;
    try {
      return work();
    } finally {
      this.#top = top;
    }
  }

  /** `scoped` for work that pauses. Nothing else may allocate meanwhile. */
  async scopedAsync<T>(work: () => Promise<T>): Promise<T> {
    const top = this.#top;
    try {
      return await work();
    } finally {
      this.#top = top;
    }
  }

  f32(address: number, length: number): Float32Array {
    return new Float32Array(this.#memory.buffer, address, length);
  }

  f64(address: number, length: number): Float64Array {
    return new Float64Array(this.#memory.buffer, address, length);
  }

  i32(address: number, length: number): Int32Array {
    return new Int32Array(this.#memory.buffer, address, length);
  }
}
