import { type Box, coordinatesOf, joinRows } from "../box.js";
import { type Constraints, type GenerationalMethod, type StartMethod, violationAt } from "./generational.js";
import type { Problem } from "./sampler.js";

/** The most coordinates in the cache, over all points. The oldest points are evicted. */
const CAPACITY = 20_000;
/** A real coordinate counts as so many, because each checkpoint must hold all its digits. */
const REAL_WEIGHT = 8;
/** So many batches without a new point mean that the space has been seen. */
const PATIENCE = 200;

type Entry = [cost: number, violation: number, limits: readonly number[]];

interface CacheState {
  method: object;
  seen: [string, Entry][];
  exhausted: boolean;
}

/**
 * Rounded to integers and choices, a method's points often come out the same. This answers
 * those from a cache and asks only for new ones, until there are none left.
 */
export function withCache(start: StartMethod): StartMethod {
  return (problem, saved) => {
    const { box } = problem;
    const allReal =
      coordinatesOf(box, "real").length > 0 && coordinatesOf(box, "integer", "choice").length === 0;
    return allReal ? start(problem, saved) : new Cache(problem, start, saved);
  };
}

class Cache implements GenerationalMethod {
  readonly #box: Box;
  readonly #method: GenerationalMethod;
  readonly #mostPoints: number;
  readonly #seen: Map<string, Entry>;
  #exhausted: boolean;
  /** The key of each point of the method's batch, and of each that was passed on. */
  #keys: string[] = [];
  #asked: string[] = [];

  constructor(problem: Problem, start: StartMethod, saved?: CacheState) {
    const { box, known } = problem;
    this.#box = box;
    this.#method = start(problem, saved?.method as never);
    this.#mostPoints = CAPACITY / (box.lower.length + (REAL_WEIGHT - 1) * coordinatesOf(box, "real").length);
    this.#seen = new Map(
      saved?.seen ??
        known.map(({ point, cost, violation, limits }) => [this.#keyOf(point), [cost, violation, limits]]),
    );
    this.#exhausted = saved?.exhausted ?? false;
  }

  get state(): CacheState {
    return { method: this.#method.state, seen: [...this.#seen], exhausted: this.#exhausted };
  }

  ask(): Float64Array {
    const dimensions = this.#box.lower.length;
    for (let idle = 0; !this.#exhausted; idle++) {
      const rows = this.#method.ask();
      const fresh = new Map<string, Float64Array>();
      this.#keys = [];
      for (let at = 0; at < rows.length; at += dimensions) {
        const point = rows.subarray(at, at + dimensions);
        const key = this.#keyOf(point);
        this.#keys.push(key);
        if (!this.#seen.has(key)) fresh.set(key, point);
      }
      this.#asked = [...fresh.keys()];
      if (fresh.size > 0) return joinRows([...fresh.values()]);
      this.#answer();
      this.#exhausted = idle === PATIENCE;
    }
    return this.#method.ask();
  }

  tell(costs: Float64Array, constraints?: Constraints): void {
    if (this.#exhausted) {
      this.#method.tell(costs, constraints);
      return;
    }
    for (const [row, key] of this.#asked.entries()) {
      this.#seen.set(key, [costs[row], violationAt(row, costs, constraints), constraints?.limits[row] ?? []]);
    }
    this.#answer();
    for (const key of this.#seen.keys()) {
      if (this.#seen.size <= this.#mostPoints) break;
      this.#seen.delete(key);
    }
  }

  #keyOf(point: Float64Array): string {
    const values: number[] = [];
    for (let d = 0; d < point.length; d++)
      values.push(this.#box.lattices?.[d]?.neighbour(point[d], 0) ?? point[d]);
    return values.join();
  }

  #answer(): void {
    const entries = this.#keys.map((key) => this.#seen.get(key) as Entry);
    this.#method.tell(
      Float64Array.from(entries, ([cost]) => cost),
      {
        violations: Float64Array.from(entries, ([, violation]) => violation),
        limits: entries.map(([, , limits]) => limits),
      },
    );
  }
}
