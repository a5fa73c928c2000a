import type { Random } from "../../../common/random.js";
import { clamp } from "../../../math/bounds.js";
import type { Box, Lattice } from "../../box.js";
import type { Observation } from "../../observation.js";
import { bestOfBatch, type Constraints } from "../generational.js";
import { vertex } from "../local/algebra.js";
import type { Problem } from "../sampler.js";
import type { Stage } from "./stage.js";

const REAL_GRID = 36;
const INTEGER_GRID = 6;
const NEARBY_INTEGERS = [-2, -1, 1, 2];
/** How many local minima of a grid are refined. */
const MOST_MINIMA = 6;
/** A search that finds nothing better along its first so many real coordinates gives up. */
const PATIENCE = 3;

export interface CoordinateSearchStep {
  from: Observation;
  coordinates: readonly number[];
  /** The length of a real coordinate's line, as a fraction of its range. */
  span: number;
}

export interface CoordinateSearchState {
  random: Random;
  best: Observation;
  /** The coordinates still to visit; the first is the current one. */
  queue: number[];
  /** The values to try for it: first a grid, then estimates of the grid's local minima. */
  values: number[];
  refining: boolean;
  patience: number;
  done: boolean;
}

/**
 * Searches along one coordinate at a time, the whole line at once. It moves between the local minima
 * of a cost whose parameters barely interact, and tries every choice and the nearby integers.
 */
export class CoordinateSearch implements Stage {
  readonly state: CoordinateSearchState;
  readonly #box: Box;
  readonly #span: number;

  constructor(
    { box, random }: Problem,
    { from, coordinates, span }: CoordinateSearchStep,
    saved?: CoordinateSearchState,
  ) {
    this.#box = box;
    this.#span = span;
    const isReal = (d: number): number => Number(!box.lattices?.[d]);
    this.state = saved ?? {
      random,
      best: from,
      queue: random.shuffle([...coordinates]).sort((a, b) => isReal(a) - isReal(b)),
      values: [],
      refining: false,
      patience: PATIENCE,
      done: false,
    };
    if (!saved) this.#nextLine();
  }

  ask(): Float64Array {
    const { best, values, queue } = this.state;
    const rows = new Float64Array(values.length * best.point.length);
    for (const [row, value] of values.entries()) {
      rows.set(best.point, row * best.point.length);
      rows[row * best.point.length + queue[0]] = value;
    }
    return rows;
  }

  tell(costs: Float64Array, constraints?: Constraints): void {
    const { state } = this;
    const isReal = !this.#box.lattices?.[state.queue[0]];
    const better = bestOfBatch(this.ask(), costs, constraints, state.best);
    state.best = better ?? state.best;
    if (better && isReal) state.patience = Infinity;
    state.values = isReal && !state.refining ? localMinima(state.values, costs) : [];
    state.refining = state.values.length > 1;
    if (state.refining) return;
    if (isReal) state.patience--;
    state.queue.shift();
    state.done = state.queue.length === 0 || state.patience === 0;
    if (!state.done) this.#nextLine();
  }

  #nextLine(): void {
    const { state } = this;
    const [d] = state.queue;
    const [lower, upper, here] = [this.#box.lower[d], this.#box.upper[d], state.best.point[d]];
    const lattice = this.#box.lattices?.[d];
    const length = (lattice ? 1 : this.#span) * (upper - lower);
    const first = clamp(here - length / 2, lower, upper - length);
    const count = lattice ? (lattice.kind === "integer" ? INTEGER_GRID : length) : REAL_GRID;
    const offset = state.random.uniform();
    const grid = Array.from({ length: count }, (_, k) =>
      clamp(first + ((k + offset) * length) / count, lower, upper),
    );
    state.values = lattice ? otherValues(lattice, here, grid) : grid;
  }
}

/** The lattice's values at the grid and beside `here`, once each and without `here` itself. */
function otherValues({ neighbour }: Lattice, here: number, grid: readonly number[]): number[] {
  const values = new Set([
    ...grid.map((at) => neighbour(at, 0)),
    ...NEARBY_INTEGERS.map((k) => neighbour(here, k)),
  ]);
  values.delete(neighbour(here, 0));
  return [...values];
}

/** A grid's lowest local minima, each refined by a parabola. */
function localMinima(values: readonly number[], costs: Float64Array): number[] {
  return [...values.keys()]
    .filter((k) => costs[k] < costs[k - 1] && costs[k] < costs[k + 1])
    .sort((a, b) => costs[a] - costs[b])
    .slice(0, MOST_MINIMA)
    .map((k) => vertex(values.slice(k - 1, k + 2), [...costs.subarray(k - 1, k + 2)]));
}
