import { type Box, type Constraints, type Search, type Task, violationAt } from "../search.js";

/** The most coordinates that are remembered, over all points; the oldest points make way. */
const CAPACITY = 20_000;
/** So many batches without a new point mean that the space has been seen. */
const PATIENCE = 200;

type Reading = [cost: number, violation: number, limits: readonly number[]];

export interface RememberingState {
  method: object;
  seen: [string, Reading][];
  exhausted: boolean;
}

/**
 * In a space of integers and choices a method proposes the same points again and again. This answers
 * those from memory and asks only for new ones, until there are none left.
 */
export class Remembering implements Search {
  readonly #box: Box;
  readonly #method: Search;
  readonly #seen: Map<string, Reading>;
  #exhausted: boolean;
  /** The name of each point of the method's batch, and of each that was passed on. */
  #names: string[] = [];
  #asked: string[] = [];

  constructor({ box, known }: Task, start: (saved?: object) => Search, saved?: RememberingState) {
    this.#box = box;
    this.#method = start(saved?.method);
    this.#seen = new Map(
      saved?.seen ??
        known.map(({ point, cost, violation, limits }) => [
          this.#nameOf([...point]),
          [cost, violation, limits],
        ]),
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
      const points = Array.from({ length: rows.length / dimensions }, (_, row) => [
        ...rows.subarray(row * dimensions, (row + 1) * dimensions),
      ]);
      this.#names = points.map((point) => this.#nameOf(point));
      const fresh = new Map(this.#names.map((name, row) => [name, points[row]]));
      this.#asked = [...fresh.keys()].filter((name) => !this.#seen.has(name));
      if (this.#asked.length > 0)
        return Float64Array.from(this.#asked.flatMap((name) => fresh.get(name) ?? []));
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
      if (this.#seen.size * this.#box.lower.length <= CAPACITY) break;
      this.#seen.delete(name);
    }
  }

  #nameOf(point: readonly number[]): string {
    return point.map((at, d) => this.#box.lattices?.[d]?.neighbour(at, 0)).join();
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
