import type { Matrix } from "../math/matrix.js";
import { binary, sharedBinary } from "./generated/algebra.js";
import { Workspace } from "./workspace.js";

/** Numbers that are multiples of 1/64 within ±4 are multiplied as 16-bit integers, with no rounding. */
export const COARSE = { steps: 64, limit: 4 };

/** The 32-bit sums of so many coarse products cannot overflow. */
export const MOST_COARSE_TERMS = 2048;

/** Part of an f64 matrix in kernel memory. Its rows and columns are multiples of 4. */
export interface Block {
  at: number;
  /** The bytes from one row to the next. */
  ld: number;
  rows: number;
  columns: number;
}

/** Part of an f32 matrix in kernel memory, or of its transpose. Steps are in bytes. */
export interface Source {
  at: number;
  rowStep: number;
  columnStep: number;
  rows: number;
  columns: number;
}

type Kernel = (...values: number[]) => number;
type Kernels = Record<
  | "addProducts"
  | "addWholeProducts"
  | "widen"
  | "narrow"
  | "copyRows"
  | "dot"
  | "solveForward"
  | "solveBackward"
  | "factorize",
  Kernel
>;

export function padded(count: number, multiple = 4): number {
  return Math.ceil(count / multiple) * multiple;
}

/** The part of a block from a row and a column on. */
export function partOf(block: Block, row: number, column: number, rows: number, columns: number): Block {
  return { at: block.at + row * block.ld + 8 * column, ld: block.ld, rows, columns };
}

export function transposed({ at, rowStep, columnStep, rows, columns }: Source): Source {
  return { at, rowStep: columnStep, columnStep: rowStep, rows: columns, columns: rows };
}

export function columnsOf(source: Source, start: number, end: number): Source {
  return {
    ...source,
    at: source.at + start * source.columnStep,
    columns: Math.min(end, source.columns) - start,
  };
}

export function rowsOf(block: Block, start: number, end: number = block.rows): Block {
  return partOf(block, start, 0, Math.min(end, block.rows) - start, block.columns);
}

/** Products and Cholesky solves on matrices that live in one workspace. Each call runs to its end on this thread. */
export class Algebra {
  /** The most threads among which `parallel/algebra.ts` divides its work. */
  threads = 1;
  readonly #kernels: Kernels;

  constructor(readonly workspace: Workspace = new Workspace()) {
    this.#kernels = workspace.kernels<Kernels>(binary, sharedBinary);
  }

  zeros(rows: number, columns: number): Block {
    return this.#block(rows, columns, "allocate");
  }

  /** A block of any content. */
  empty(rows: number, columns: number): Block {
    return this.#block(rows, columns, "reserve");
  }

  #block(rows: number, columns: number, how: "allocate" | "reserve"): Block {
    // Rows a power of two apart would compete for the same cache lines.
    const ld = 8 * (padded(columns) | 4);
    return { at: this.workspace[how](padded(rows) * ld), ld, rows: padded(rows), columns: padded(columns) };
  }

  /** A view in which entry (i, j) is at `i * block.ld / 8 + j`. Any allocation may invalidate it. */
  values({ at, ld, rows, columns }: Block): Float64Array {
    return this.workspace.f64(at, ((rows - 1) * ld) / 8 + columns);
  }

  /** Copies as much of `from` as fits `into`, or adds it. */
  copy(into: Block, from: Block, add = false): void {
    this.#kernels.copyRows(into.at, into.ld, from.at, from.ld, into.rows, into.columns, Number(add));
  }

  store({ rows, columns, values }: Matrix): Source {
    return { at: this.workspace.store(values), rowStep: 4 * columns, columnStep: 4, rows, columns };
  }

  widen(source: Source, into: Block = this.zeros(source.rows, source.columns)): Block {
    const { at, rowStep, columnStep, rows, columns } = source;
    this.#kernels.widen(into.at, into.ld, at, rowStep, columnStep, rows, columns);
    return into;
  }

  /** C += factor·A·Bᵀ. */
  addProducts(c: Block, a: Block, b: Block, factor = 1): Block {
    this.#kernels.addProducts(c.at, c.ld, a.at, a.ld, a.rows, b.at, b.ld, b.rows, a.columns, factor, 0);
    return c;
  }

  /** The lower triangle of C += factor·A·Aᵀ, or its first `columns`. */
  addGram(c: Block, a: Block, factor = 1, columns: number = a.rows): void {
    this.#kernels.addProducts(c.at, c.ld, a.at, a.ld, a.rows, a.at, a.ld, columns, a.columns, factor, 1);
  }

  /** Writes coarse numbers into a block of 16-bit integers. */
  narrow({ at, rowStep, columnStep, rows, columns }: Source, into: Block): void {
    this.#kernels.narrow(into.at, into.ld, at, rowStep, columnStep, rows, columns, COARSE.steps);
  }

  /** `addGram` for what `narrow` wrote: a multiple of 8 columns, and at most `MOST_COARSE_TERMS`. */
  addCoarseGram(c: Block, a: Block, columns: number): void {
    this.#kernels.addWholeProducts(c.at, c.ld, a.at, a.ld, a.rows, columns, a.columns, COARSE.steps ** -2);
  }

  squaredLength({ at, ld, columns }: Block, row: number): number {
    return this.#kernels.dot(at + row * ld, at + row * ld, columns);
  }

  /** Overwrites a positive definite matrix's lower triangle with its Cholesky factor L, from a column on. */
  factorize({ at, ld, rows }: Block, from = 0): void {
    this.#kernels.factorize(at, ld, from, rows);
  }

  /** Overwrites each row x with L⁻¹x, from an entry on. */
  solveForward(x: Block, factor: Block, from = 0): void {
    this.#kernels.solveForward(x.at, x.ld, x.rows, factor.at, factor.ld, from, factor.rows);
  }

  /** Overwrites each row x with L⁻ᵀx. */
  solveBackward(x: Block, factor: Block): void {
    this.#kernels.solveBackward(x.at, x.ld, x.rows, factor.at, factor.ld, factor.rows);
  }
}
