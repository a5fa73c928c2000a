// Curves with gaps. The library drops missing readings, so a row's readings are moved to its front and counted.

import { sameTimes } from "../../data/channels.js";
import type { Graph, Operand, Tensor } from "./graph.js";
import type { Inputs } from "./inputs.js";
import { countBelow, places } from "./math.js";

/** Neighbouring channels that share their times, with one row for each channel of each case. */
export class Curves {
  /** The number of times on the grid, which is the width of a row. */
  readonly points: number;

  constructor(
    readonly graph: Graph,
    /** NaN for a gap. */
    readonly readings: Tensor,
    readonly grid: Float64Array,
    /** The first of the channels, and how many they are. */
    readonly first: number,
    readonly channels: number,
  ) {
    this.points = grid.length;
  }

  /** Which readings are present. An infinite one is not, so that it cannot send an index out of range. */
  get #present(): Tensor {
    return this.graph.less(this.graph.apply("Abs", [this.readings]), Infinity);
  }

  /** For each place from 0 to `points`, the number of readings before it. */
  get ranks(): Tensor {
    return this.graph.runningSums(this.graph.cast(this.#present, "double"));
  }

  get count(): Tensor {
    return this.graph.columns(this.ranks, [this.points]);
  }

  /** The readings without the gaps, and then the last again to the end of the row. A row without any holds 0. */
  get values(): Tensor {
    return this.#packed(this.readings);
  }

  /** The times of `values`. */
  get times(): Tensor {
    return this.#packed(this.grid);
  }

  /** 1 for each of `values` that is a reading, and 0 for the repeats. */
  get mask(): Tensor {
    return this.graph.cast(this.graph.less(places(this.graph, this.points), this.count), "double");
  }

  /** The first and the last of `values` or `times`. */
  ends(packed: Tensor): Tensor[] {
    return [0, this.points - 1].map((place) => this.graph.columns(packed, [place]));
  }

  /** The same numbers for every row. */
  repeated(numbers: Operand): Tensor {
    return this.graph.add(this.graph.mul(this.count, 0), numbers);
  }

  /** For each of a row's `times`, the number of its readings that are earlier. */
  readingsBefore(times: Tensor): Tensor {
    return this.graph.pick(this.ranks, countBelow(this.graph, this.grid, times));
  }

  /** The broken line through each row's readings, level beyond the first and the last, read at the row's `times`. */
  lineAt(times: Tensor): Tensor {
    const { graph } = this;
    const { sub, mul, div, less } = graph;
    const before = this.readingsBefore(times);
    const sides = [graph.max(sub(before, 1), 0), graph.min(before, this.points - 1)];
    const [earlier, later] = sides.map((side) => graph.pick(this.times, side));
    const [left, right] = sides.map((side) => graph.pick(this.values, side));
    const fall = div(mul(sub(right, left), sub(later, times)), sub(later, earlier));
    return graph.where(less(earlier, later), sub(right, fall), right);
  }

  /** The mean of each row's `values` from the places `from` up to `to`, or NaN if there are none. */
  meansBetween(from: Tensor, to: Tensor): Tensor {
    const { graph } = this;
    const { add, sub, div } = graph;
    const [first] = this.ends(this.values);
    const sums = graph.runningSums(sub(this.values, first));
    return add(first, div(sub(graph.pick(sums, to), graph.pick(sums, from)), sub(to, from)));
  }

  /** A matrix with these rows as one with a row per case, in which the channels lie side by side. */
  perCase(rows: Tensor, width: number): Tensor {
    return this.channels === 1 ? rows : this.graph.reshape(rows, -1, this.channels * width);
  }

  #packed(values: Operand): Tensor {
    const { graph, points } = this;
    const packed = toFront(graph, this.#present, graph.where(this.#present, values, 0), points);
    return graph.pick(packed, graph.min(places(graph, points), graph.max(graph.sub(this.count, 1), 0)));
  }
}

/** Moves the values that are `kept` to the front of each row, in their order, and the others behind them. */
export function toFront(graph: Graph, kept: Tensor, values: Tensor, width: number): Tensor {
  const ranks = graph.runningSums(graph.cast(kept, "double"));
  const before = graph.slice(ranks, 0, width);
  const behind = graph.add(graph.columns(ranks, [width]), graph.sub(places(graph, width), before));
  const order = graph.cast(graph.where(kept, before, behind), "int64");
  return graph.apply("ScatterElements", [values, order, values], { axis: 1 });
}

/**
 * All channels, with neighbours together where they have the same times and the same `settings`. The graph of fifty
 * sensors is then no larger than that of one.
 */
export function curvesOf(
  graph: Graph,
  inputs: Inputs,
  settings: (channel: number) => unknown = () => 0,
): Curves[] {
  const { grids } = inputs;
  const areAlike = (c: number): boolean =>
    grids[c].length > 0 && sameTimes(grids[c], grids[c - 1]) && `${settings(c)}` === `${settings(c - 1)}`;
  const firsts = [...grids.keys()].filter((c) => c === 0 || !areAlike(c));
  return firsts.map((first, k) => {
    const [grid, end] = [grids[first], firsts[k + 1] ?? grids.length];
    // A channel that was always empty has no times.
    if (grid.length === 0) return new Curves(graph, inputs.filled(Number.NaN), Float64Array.of(0), first, 1);
    return new Curves(
      graph,
      graph.reshape(inputs.readings(first, end), -1, grid.length),
      grid,
      first,
      end - first,
    );
  });
}
