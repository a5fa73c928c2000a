import { InputError } from "../common/errors.js";
import { clamp } from "../math/bounds.js";

const PAGE = 65536;
const ALIGNMENT = 64;
/** Addresses stay below 2 GiB, so that they cross between JavaScript and WebAssembly as plain i32. */
const MAX_BYTES = 2 ** 31 - PAGE;
const MAX_PAGES = MAX_BYTES / PAGE;

/** Without guard regions an engine reserves a memory's whole maximum, so it is only this multiple of the first size. */
const HEADROOM = 4;

/** A `WebAssembly.Memory`, spelt out because users' declarations reach this file, and Node's types lack it. */
export interface Memory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

const compiled = new Map<string, WebAssembly.Module>();

export function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES)
    throw new InputError("This job needs more than the limit of 2 GiB of kernel memory.");
}

function instantiate(binary: string, memory: WebAssembly.Memory): WebAssembly.Exports {
  const module =
    compiled.get(binary) ?? new WebAssembly.Module(Uint8Array.from(atob(binary), (c) => c.charCodeAt(0)));
  compiled.set(binary, module);
  return new WebAssembly.Instance(module, { env: { memory } }).exports;
}

/**
 * One WebAssembly memory and the kernels that work in it. Kernels neither allocate nor hold static
 * data: every address comes from `allocate`. Growing detaches views, so take them after allocating.
 * A memory takes 10 GB of address space however small it is, so what users keep works in `shared`.
 */
export class Workspace {
  /** The most bytes that were allocated at once, since this was last set. */
  peak = 0;
  readonly #instances = new Map<string, { exports: object; sharedBinary: string }>();
  /** Each time that a shared memory grows, it gives a new buffer of the same bytes. */
  readonly #buffers = new WeakSet<ArrayBufferLike>();
  #isShared = false;
  #memory?: WebAssembly.Memory;
  #maximum = 0;
  #buffer: ArrayBufferLike = new ArrayBuffer(0);
  #scratch: Float64Array = new Float64Array(0);
  #top = ALIGNMENT;
  #used = 0;

  /** Given the memory that another thread has shared, it works on that thread's addresses, and must not allocate. */
  constructor(shared?: Memory) {
    if (!shared) return;
    this.#isShared = true;
    this.#memory = shared as WebAssembly.Memory;
    this.#buffer = shared.buffer;
  }

  get isShared(): boolean {
    return this.#isShared;
  }

  /** The bytes that are allocated. */
  get allocated(): number {
    return this.#top;
  }

  /**
   * Moves everything to a memory that may grow to the largest size, so that growth never copies it. That detaches views.
   * It gives the memory, or nothing if the engine cannot reserve so much. One that threads can share needs each
   * kernel's `sharedBinary`.
   */
  reserveAll({ shared }: { shared: boolean }): Memory | undefined {
    if (this.#isShared || (!shared && this.#maximum === MAX_PAGES)) return this.#memory;
    try {
      this.#moveTo(this.size / PAGE, MAX_PAGES, shared);
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
    return this.#memory;
  }

  /** A view of the memory, which must be shared, that lasts however it grows. */
  sharedF32(address: number, length: number): Float32Array {
    this.#buffers.add(this.#buffer);
    return this.f32(address, length);
  }

  /** Whether the view is one from `sharedF32`, or a part of one. Its `byteOffset` is then its address. */
  holds({ buffer }: ArrayBufferView): boolean {
    return this.#buffers.has(buffer);
  }

  /** The bytes that the memory has grown to. */
  get size(): number {
    return this.#buffer.byteLength;
  }

  /** The exports of a generated kernel module. Growing may rebind them, so keep the object, not its functions. */
  kernels<Exports>(binary: string, sharedBinary = binary): Exports {
    let exports = this.#instances.get(binary)?.exports;
    if (!exports) {
      exports = { ...instantiate(this.#isShared ? sharedBinary : binary, this.#reach(PAGE)) };
      this.#instances.set(binary, { exports, sharedBinary });
    }
    return exports as Exports;
  }

  /** The address of `bytes` zeroed bytes. */
  allocate(bytes: number): number {
    const used = this.#used;
    const address = this.reserve(bytes);
    // New pages are zero already, and untouched ones cost nothing. Shared memory is filled an element at a time.
    new Float64Array(this.#buffer).fill(0, address / 8, Math.min(this.#top, used) / 8);
    return address;
  }

  /** The address of `bytes` bytes of any content. */
  reserve(bytes: number): number {
    const address = this.#top;
    const top = address + Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    this.#reach(top);
    this.#top = top;
    this.#used = Math.max(this.#used, top);
    this.peak = Math.max(this.peak, top);
    return address;
  }

  /**
   * At least `length` numbers of any content, beyond all that is allocated. They last until the workspace's
   * next use. The same view is returned for as long as it is valid.
   */
  scratch(length: number): Float64Array {
    if (this.#scratch.byteOffset !== this.#top || this.#scratch.length < length) {
      const end = this.#top + 8 * length;
      this.#reach(end);
      this.#used = Math.max(this.#used, end);
      this.#scratch = new Float64Array(this.#buffer, this.#top, length);
    }
    return this.#scratch;
  }

  /** Gives the memory back. Every address, view and kernel from before is void. */
  clear(): void {
    this.#instances.clear();
    this.#isShared = false;
    this.#memory = undefined;
    this.#buffer = new ArrayBuffer(0);
    this.#scratch = new Float64Array(0);
    this.#top = ALIGNMENT;
    this.#used = 0;
  }

  /** The memory, once it holds at least `bytes`. Doubling keeps growth rare. */
  #reach(bytes: number): WebAssembly.Memory {
    if (this.#memory && bytes <= this.size) return this.#memory;
    checkSize(bytes);
    const pages = Math.ceil(clamp(bytes, 2 * this.size, MAX_BYTES) / PAGE);
    try {
      if (this.#memory && pages <= this.#maximum) this.#memory.grow(pages - this.size / PAGE);
      else this.#moveTo(pages, Math.min(HEADROOM * pages, MAX_PAGES), false);
    } catch (cause) {
      if (!(cause instanceof RangeError)) throw cause;
      throw new InputError(
        'There is no memory left for WebAssembly. Under "ulimit -v", set NODE_OPTIONS=--disable-wasm-trap-handler ' +
          "(Node 20.15 or later), which saves 10 GB of address space for each memory. If that is set, raise the limit.",
        { cause },
      );
    }
    const memory = this.#memory as WebAssembly.Memory;
    this.#buffer = memory.buffer;
    return memory;
  }

  #moveTo(pages: number, maximum: number, shared: boolean): void {
    const memory = new WebAssembly.Memory({ initial: pages, maximum, shared });
    this.#used = Math.min(this.#used, this.#top);
    new Uint8Array(memory.buffer).set(new Uint8Array(this.#buffer, 0, this.#used));
    for (const [binary, { exports, sharedBinary }] of this.#instances)
      Object.assign(exports, instantiate(shared ? sharedBinary : binary, memory));
    // Even growth by nothing detaches the old views.
    this.#memory?.grow(0);
    this.#isShared = shared;
    this.#maximum = maximum;
    this.#memory = memory;
    this.#buffer = memory.buffer;
  }

  /** Copies `data` in and returns its address. */
  store(data: ArrayBufferView): number {
    const address = this.allocate(data.byteLength);
    new Uint8Array(this.#buffer).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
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
    return new Float32Array(this.#buffer, address, length);
  }

  f64(address: number, length: number): Float64Array {
    return new Float64Array(this.#buffer, address, length);
  }

  i32(address: number, length: number): Int32Array {
    return new Int32Array(this.#buffer, address, length);
  }
}
