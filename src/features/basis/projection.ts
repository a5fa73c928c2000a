import { sameTimes } from "../../data/channels.js";
import { Rows } from "../../kernels/rows.js";
import { addOuterProduct, factorize, solve } from "../../math/cholesky.js";
import { locate, type Readings } from "../../math/interpolation.js";
import { type Basis, type BasisFunctions, basisFunctions, duration } from "./basis.js";

/** The weight of the penalty, beside a weight of 1 for readings that cover the whole range. */
const PENALTY = 0.01;
/** The most numbers kept for the grids already seen. */
const CACHE_SIZE = 2 ** 20;

/** The normal equations for one set of times. */
interface Grid {
  times: Float64Array;
  /** Per reading: what one unit of it adds to the right-hand side. */
  loads: Rows;
  factor: Float64Array;
}

/** One point of the sum that stands for the penalty's integral. */
interface Node {
  time: number;
  weight: number;
  functions: Float64Array;
}

/**
 * Finds a curve's coefficients by penalised least squares. It minimises the squared error at the
 * readings, each weighted by the time that it covers, plus a small multiple of the integrated squared
 * distance from the broken line through them. Where readings are dense the penalty changes next to
 * nothing; across gaps, beyond the ends and with fewer readings than functions it keeps the fit near
 * that line, where plain least squares would swing without bound.
 */
export class Projector {
  readonly #basis: Basis;
  readonly #functions: BasisFunctions;
  readonly #nodes: Node[];
  readonly #penalty: Float64Array;
  /** By number of readings, the latest grid: shared grids and padded ones are then solved once. */
  readonly #grids = new Map<number, Grid>();
  #cached = 0;

  constructor(basis: Basis) {
    this.#basis = basis;
    this.#functions = basisFunctions(basis);
    this.#nodes = chebyshevNodes(basis, this.#functions);
    this.#penalty = new Float64Array(basis.size ** 2);
    for (const { functions, weight } of this.#nodes) addOuterProduct(this.#penalty, functions, weight);
  }

  /** Writes the coefficients of the curve minus `level`. A curve without readings gets NaN. */
  project({ times, values }: Readings, level: number, coefficients: Float64Array): void {
    if (values.length === 0) {
      coefficients.fill(Number.NaN);
      return;
    }
    const { loads, factor } = this.#gridFor(times);
    loads.combine(values, level, coefficients);
    solve(factor, coefficients);
  }

  /** What one unit of each reading adds to each coefficient, reading by reading. */
  matrixFor(times: Float64Array): Float64Array {
    const { loads, factor } = this.#gridFor(times);
    const { size } = this.#basis;
    const matrix = new Float64Array(times.length * size);
    for (let k = 0; k < times.length; k++) {
      const row = loads.row(k, size);
      solve(factor, row);
      matrix.set(row, k * size);
    }
    return matrix;
  }

  #gridFor(times: Float64Array): Grid {
    const known = this.#grids.get(times.length);
    if (known && sameTimes(known.times, times)) return known;
    const grid = this.#solveGrid(times);
    if (!known) this.#cached += grid.loads.size + grid.factor.length;
    if (this.#cached > CACHE_SIZE) {
      this.#grids.clear();
      this.#cached = 0;
    }
    this.#grids.set(times.length, grid);
    return grid;
  }

  #solveGrid(times: Float64Array): Grid {
    const { size, start, end } = this.#basis;
    const count = times.length;
    const span = duration(this.#basis);
    const loads = new Rows(count, size);
    const samples = new Float64Array(size * count);
    const functions = new Float64Array(size);
    for (let k = 0; k < count; k++) {
      if (times[k] < start || times[k] > end) continue;
      const before = Math.max(start, times[Math.max(0, k - 1)]);
      const after = Math.min(end, times[Math.min(count - 1, k + 1)]);
      const weight = (after - before) / (2 * span);
      this.#functions((times[k] - start) / span, functions);
      for (let l = 0; l < size; l++) samples[l * count + k] = functions[l];
      loads.add(k, functions, weight);
    }
    const normal = this.#penalty.slice();
    for (let l = 0; l < size; l++) {
      loads.combine(samples.subarray(l * count, (l + 1) * count), 0, functions);
      for (let m = 0; m <= l; m++) normal[l * size + m] += functions[m];
    }
    for (const node of this.#nodes) {
      const { left, right, fraction } = locate(times, node.time);
      loads.add(left, node.functions, node.weight * (1 - fraction));
      loads.add(right, node.functions, node.weight * fraction);
    }
    return { times: times.slice(), loads, factor: factorize(normal, size) };
  }
}

/** Nodes that crowd toward the ends, where high-order polynomials turn fastest. */
function chebyshevNodes(basis: Basis, functionsAt: BasisFunctions): Node[] {
  const count = 2 * basis.size + 16;
  return Array.from({ length: count }, (_, q) => {
    const angle = (Math.PI * (q + 0.5)) / count;
    const u = (1 - Math.cos(angle)) / 2;
    const functions = new Float64Array(basis.size);
    functionsAt(u, functions);
    const weight = (PENALTY * Math.PI * Math.sin(angle)) / (2 * count);
    return { time: basis.start + u * duration(basis), weight, functions };
  });
}

const projectors = new WeakMap<Basis, Projector>();

/** The basis's projector, kept for as long as the basis lives so that one more case is quick. */
export function projectorFor(basis: Basis): Projector {
  const projector = projectors.get(basis) ?? new Projector(basis);
  projectors.set(basis, projector);
  return projector;
}
