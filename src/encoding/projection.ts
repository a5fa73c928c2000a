import { type Basis, type BasisFunctions, basisFunctions, duration } from "./basis.js";
import { addOuterProduct, factorize, solve } from "./cholesky.js";
import { locate, type Readings, sameTimes } from "./readings.js";

/** The weight of the penalty, beside a weight of 1 for readings that cover the whole range. */
const PENALTY = 0.01;
/** The most numbers kept for the grids already seen. */
const CACHE_SIZE = 2 ** 20;

/** The normal equations for one set of times. */
interface Grid {
  times: Float64Array;
  /** Per basis function, per reading: what one unit of that reading adds to the right-hand side. */
  loads: Float64Array;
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
    const count = values.length;
    if (count === 0) {
      coefficients.fill(Number.NaN);
      return;
    }
    const { loads, factor } = this.#gridFor(times);
    const { size } = this.#basis;
    // Four functions at a time: their sums do not wait for each other, and share each reading.
    for (let l = 0; l < size; l += 4) {
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let k = 0, at = l * count; k < count; k++, at += 4) {
        const value = values[k] - level;
        a += loads[at] * value;
        b += loads[at + 1] * value;
        c += loads[at + 2] * value;
        d += loads[at + 3] * value;
      }
      coefficients[l] = a;
      if (l + 1 < size) coefficients[l + 1] = b;
      if (l + 2 < size) coefficients[l + 2] = c;
      if (l + 3 < size) coefficients[l + 3] = d;
    }
    solve(factor, coefficients);
  }

  #gridFor(times: Float64Array): Grid {
    const known = this.#grids.get(times.length);
    if (known && sameTimes(known.times, times)) return known;
    const grid = this.#solveGrid(times);
    if (!known) this.#cached += grid.loads.length + grid.factor.length;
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
    const normal = this.#penalty.slice();
    const loads = new Float64Array(4 * Math.ceil(size / 4) * count);
    const load = (reading: number, functions: Float64Array, weight: number): void => {
      for (let l = 0; l < size; l++) loads[(l & ~3) * count + 4 * reading + (l & 3)] += weight * functions[l];
    };
    const functions = new Float64Array(size);
    for (let k = 0; k < count; k++) {
      if (times[k] < start || times[k] > end) continue;
      const before = Math.max(start, times[Math.max(0, k - 1)]);
      const after = Math.min(end, times[Math.min(count - 1, k + 1)]);
      const weight = (after - before) / (2 * span);
      this.#functions((times[k] - start) / span, functions);
      addOuterProduct(normal, functions, weight);
      load(k, functions, weight);
    }
    for (const node of this.#nodes) {
      const { left, right, share } = locate(times, node.time);
      load(left, node.functions, node.weight * (1 - share));
      load(right, node.functions, node.weight * share);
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
