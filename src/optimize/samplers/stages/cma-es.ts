import { clamp } from "../../../math/bounds.js";
import { type Box, coordinatesOf } from "../../box.js";
import { isBetter, type Observation } from "../../observation.js";
import { type Constraints, violationAt } from "../generational.js";
import type { Problem } from "../sampler.js";
import { Gaussian, type GaussianState, initialGaussian } from "./gaussian.js";
import { rank } from "./ranking.js";
import { type Stage, shouldPrune } from "./stage.js";
import { UnitCube } from "./unit-cube.js";

export interface CmaEsStep {
  start: Float64Array;
  /** The incumbent. A run that is converging on something worse is pruned. */
  rival?: Observation;
  /** Points per generation. */
  size: number;
  /** The first standard deviation, as a fraction of each range. */
  sigma: number;
  maxEvaluations?: number;
}

export interface CmaEsState {
  gaussian: GaussianState;
  /** The best cost of each of the last few generations. */
  recent: number[];
  /** The best that a generation's median has been, and the generations since. */
  median: { cost: number; violation: number; age: number };
  done: boolean;
}

/** The largest standard deviation. Beyond it, reflection at the bounds makes the samples nearly uniform. */
const MAX_DEVIATION = 0.25;
/** After so many doublings the population starts small again, so that memory stays bounded. */
const DOUBLINGS = 7;

/** The points per generation, doubled for each earlier run. */
export function population({ box, settings }: Problem, run: number): number {
  const first = settings.swarmSize ?? 4 + Math.floor(3 * Math.log(box.lower.length));
  return Math.max(first, 6) * 2 ** (run % DOUBLINGS);
}

/** One run of CMA-ES, until it converges or stagnates. Samples beyond a bound are reflected. */
export class CmaEs implements Stage {
  readonly state: CmaEsState;
  readonly #step: CmaEsStep;
  readonly #cube: UnitCube;
  readonly #gaussian: Gaussian;
  readonly #rows: Float64Array;
  readonly #column: Float64Array;
  readonly #floors: number[];

  constructor({ box, random }: Problem, step: CmaEsStep, saved?: CmaEsState) {
    const { start, sigma, size } = step;
    this.#step = step;
    this.#cube = new UnitCube(box, coordinatesOf(box), start);
    this.#rows = this.#cube.batch(size);
    this.#column = new Float64Array(size);
    this.#floors = leastDeviations(box, start);
    this.state = saved ?? {
      gaussian: initialGaussian(this.#cube.read(start), sigma, random),
      recent: [],
      median: { cost: Infinity, violation: Infinity, age: 0 },
      done: false,
    };
    this.#gaussian = new Gaussian(this.state.gaussian, size);
    if (!saved) this.#limitDeviations();
  }

  ask(): Float64Array {
    const column = this.#column;
    for (let k = 0; k < this.#cube.size; k++) {
      this.#gaussian.coordinate(k, column);
      for (let row = 0; row < column.length; row++)
        if (column[row] < 0 || column[row] > 1) column[row] = reflect(column[row]);
      this.#cube.write(this.#rows, k, column, column.length);
    }
    return this.#rows;
  }

  tell(costs: Float64Array, constraints?: Constraints): void {
    const violation = (row: number): number => violationAt(row, costs, constraints);
    const ranking = rank(costs, constraints?.violations);
    const middle = ranking[ranking.length >> 1];
    const sound = this.#gaussian.adapt(ranking);
    this.#limitDeviations();
    this.state.done =
      !sound ||
      this.state.gaussian.generation * costs.length >= (this.#step.maxEvaluations ?? Infinity) ||
      this.#hasStagnated(costs[middle], violation(middle)) ||
      this.#hasConverged(costs[ranking[0]], costs[middle], violation(ranking[0]) === 0);
  }

  /** Keeps each coordinate's standard deviation between its floor and `MAX_DEVIATION`. */
  #limitDeviations(): void {
    const { scales } = this.state.gaussian;
    for (let d = 0; d < scales.length; d++) {
      const deviation = this.#gaussian.deviation(d);
      scales[d] *= clamp(deviation, this.#floors[d], MAX_DEVIATION) / deviation || 1;
    }
  }

  #hasStagnated(cost: number, violation: number): boolean {
    const { median } = this.state;
    if (isBetter(cost, violation, median.cost, median.violation))
      this.state.median = { cost, violation, age: 0 };
    return ++this.state.median.age > 40 + (30 * this.#cube.size) / this.#step.size;
  }

  /** The distribution has collapsed, the costs are flat, or they are converging far above the incumbent's. */
  #hasConverged(best: number, median: number, feasible: boolean): boolean {
    const { recent } = this.state;
    let widest = 0;
    for (let d = 0; d < this.#cube.size; d++) widest = Math.max(widest, this.#gaussian.deviation(d));
    if (!(widest > 1e-15 && widest < Infinity)) return true;
    if (!feasible) return false;
    recent.push(best);
    if (recent.length <= 3 + (10 * this.#cube.size) / this.#step.size) return false;
    recent.shift();
    const range = Math.max(...recent) - Math.min(...recent);
    return (
      range <= 1e-14 * Math.abs(best) ||
      shouldPrune(best, 20 * Math.max(range, median - best), this.#step.rival)
    );
  }
}

function reflect(unit: number): number {
  return Math.abs(unit - 2 * Math.round(unit / 2));
}

/** Per free coordinate, the standard deviation below which a neighbouring integer would hardly ever be tried. */
function leastDeviations(box: Box, near: Float64Array): number[] {
  const discrete = coordinatesOf(box, "integer", "choice").length;
  // In steps of the lattice. Some few samples of each generation then differ from the mean in an integer.
  const deviation = 0.5 / Math.sqrt(2 * Math.log(2 + 3 * discrete));
  return coordinatesOf(box).map((d) => {
    const lattice = box.lattices?.[d];
    if (!lattice) return 0;
    const [below, at, above] = [-1, 0, 1].map((steps) => lattice.neighbour(near[d], steps));
    return (deviation * Math.max(at - below, above - at)) / (box.upper[d] - box.lower[d]);
  });
}
