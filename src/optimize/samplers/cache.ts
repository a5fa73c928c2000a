import { type Box, type Constraints, type Search, type Task, violationAt } from "../box.js";
import { coordinatesOf } from "./stages/unit-cube.js";

/** The most coordinates that are remembered, over all points; the oldest points make way. */
const CAPACITY = 20_000;
/** A real coordinate counts as so many, because each checkpoint must hold all its digits. */
const REAL_WEIGHT = 8;
/** So many batches without a new point mean that the space has been seen. */
const PATIENCE = 200;

type Reading = [cost: number, violation: number, limits: readonly number[]];

export interface RememberingState {
  method: object;
  seen: [string, Reading][];
  exhausted: boolean;
}

/**
 * Rounded to integers and choices, a method's points often come out the same. This answers
 * those from memory and asks only for new ones, until there are none left.
 */
export class Remembering implements Search {
  readonly #box: Box;
  readonly #method: Search;
  readonly #mostPoints: number;
  readonly #seen: Map<string, Reading>;
  #exhausted: boolean;
  /** The name of each point of the method's batch, and of each that was passed on. */
  #names: string[] = [];
  #asked: string[] = [];

  constructor({ box, known }: Task, start: (saved?: object) => Search, saved?: RememberingState) {
    this.#box = box;
    this.#method = start(saved?.method);
    this.#mostPoints = CAPACITY / (box.lower.length + (REAL_WEIGHT - 1) * coordinatesOf(box, "real").length);
    this.#seen = new Map(
      saved?.seen ??
        known.map(({ point, cost, violation, limits }) => [this.#nameOf(point), [cost, violation, limits]]),
    );
    this.#exhausted = saved?.exhausted ?? false;
  }

  get state(): RememberingState {
    return { method: this.#method.state, seen: [...this.#seen], exhausted: this.#exhausted };
  }

  ask(): Float64Array {
    const dimensions = this.#box.lower.length;
    for (let idle = 0; !this.#exhausted; idle++) {
      const rows = this.#method.ask();
      const fresh = new Map<string, Float64Array>();
      this.#names = [];
      for (let at = 0; at < rows.length; at += dimensions) {
        const point = rows.subarray(at, at + dimensions);
        const name = this.#nameOf(point);
        this.#names.push(name);
        if (!this.#seen.has(name)) fresh.set(name, point);
      }
      this.#asked = [...fresh.keys()];
      if (fresh.size > 0) return joined([...fresh.values()]);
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
    for (const [row, name] of this.#asked.entries()) {
      this.#seen.set(name, [
        costs[row],
        violationAt(row, costs, constraints),
        constraints?.limits[row] ?? [],
      ]);
    }
    this.#answer();
    for (const name of this.#seen.keys()) {
      if (this.#seen.size <= this.#mostPoints) break;
      this.#seen.delete(name);
    }
  }

  #nameOf(point: Float64Array): string {
    const values: number[] = [];
    for (let d = 0; d < point.length; d++)
      values.push(this.#box.lattices?.[d]?.neighbour(point[d], 0) ?? point[d]);
    return values.join();
  }

  #answer(): void {
    const readings = this.#names.map((name) => this.#seen.get(name) as Reading);
    this.#method.tell(
      Float64Array.from(readings, ([cost]) => cost),
      {
        violations: Float64Array.from(readings, ([, violation]) => violation),
        limits: readings.map(([, , limits]) => limits),
      },
    );
  }
}

function joined(points: readonly Float64Array[]): Float64Array {
  const rows = new Float64Array(points.length * points[0].length);
  for (const [row, point] of points.entries()) rows.set(point, row * point.length);
  return rows;
}
