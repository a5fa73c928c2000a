import { createOptimizer, type Optimizer } from "../../src/optimize/optimizer.js";
import type { MethodName } from "../../src/optimize/samplers/registry.js";
import type { Landscape } from "./landscapes.js";

/** A cost this low counts as the minimum. */
export const SOLVED = 1e-6;

/** What all the swarms are started with. */
export interface Flight {
  landscape: Landscape;
  swarmSize: number;
  seed: number;
}

/**
 * One swarm's search, in steps of one evaluation for each particle. An iteration of the quantum swarm takes two
 * steps, one for each chain, so after any step all swarms have spent the same.
 */
export class Runner {
  /** Where each point was last evaluated, and where it was before this step. */
  readonly to: number[][] = [];
  from: number[][] = [];
  best = { point: [NaN, NaN], cost: Infinity };
  /** The best cost after each step, down to `SOLVED`. */
  readonly history: number[] = [];
  readonly #optimizer: Optimizer;
  #costs: number[] = [];

  constructor(
    method: MethodName,
    readonly flight: Flight,
  ) {
    const { landscape, swarmSize, seed } = flight;
    this.#optimizer = createOptimizer({
      bounds: [landscape.range, landscape.range],
      method,
      swarmSize,
      seed,
    });
    this.step();
  }

  get evaluations(): number {
    return this.history.length * this.flight.swarmSize;
  }

  /** The evaluations that it took to reach the minimum. */
  get solvedAfter(): number | undefined {
    const step = this.history.indexOf(SOLVED);
    return step < 0 ? undefined : (step + 1) * this.flight.swarmSize;
  }

  step(): void {
    const { landscape, swarmSize } = this.flight;
    const points = this.#optimizer.ask();
    this.from = [...this.to];
    for (const point of points.slice(this.#costs.length, this.#costs.length + swarmSize)) {
      const cost = landscape.cost(point[0], point[1]);
      this.to[this.#costs.length] = point;
      this.#costs.push(cost);
      if (cost < this.best.cost) this.best = { point, cost };
    }
    if (this.#costs.length === points.length) this.#optimizer.tell(this.#costs.splice(0));
    this.history.push(Math.max(SOLVED, this.best.cost));
  }
}

/** Below 0 if `a` is ahead: it has the lower cost, or reached the minimum first. */
export function byStanding(a: Runner, b: Runner): number {
  return (
    Math.max(SOLVED, a.best.cost) - Math.max(SOLVED, b.best.cost) ||
    (a.solvedAfter ?? 0) - (b.solvedAfter ?? 0)
  );
}
