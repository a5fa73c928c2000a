// Models and optimisers are plain data, and borrow one kernel memory per thread, so any number can be alive.
import { clamp } from "../math/bounds.js";
import { Workspace } from "./workspace.js";

/** The cache is emptied once it holds this much, or four times its largest entry if that is more. */
const CACHE_BYTES = 2 ** 26;
/** A memory up to this size is not worth giving back. */
export const SMALL_BYTES = 2 ** 23;

/** Only `cached` allocates here, and it may clear the workspace. Others use its scratch, or a scope. */
export const shared: Workspace = new Workspace();

class Cache {
  readonly entries = new WeakMap<object, unknown>();
  capacity = CACHE_BYTES;
  #liveBytes = 0;
  readonly #registry = new FinalizationRegistry<number>((bytes) => {
    this.#liveBytes -= bytes;
    if (this === cache && shared.size > Math.max(SMALL_BYTES, 4 * this.#liveBytes)) empty();
  });

  add(key: object, entry: unknown, bytes: number): void {
    this.entries.set(key, entry);
    this.capacity = clamp(this.capacity, 4 * bytes, 2 ** 30);
    this.#liveBytes += bytes;
    this.#registry.register(key, bytes);
  }
}

let cache = new Cache();

function empty(): void {
  shared.clear();
  cache = new Cache();
}

/**
 * What `load` makes of `key` in the shared workspace. It may be evicted by the next call or pause, so ask for it
 * at each use. Its views are detached whenever a neighbour makes the memory grow.
 */
export function cached<Key extends object, Entry>(
  key: Key,
  load: (key: Key, workspace: Workspace) => Entry,
): Entry {
  const known = cache.entries.get(key);
  if (known) return known as Entry;
  if (shared.allocated > cache.capacity) empty();
  const before = shared.allocated;
  const entry = load(key, shared);
  cache.add(key, entry, shared.allocated - before);
  return entry;
}
