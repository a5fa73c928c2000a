import type { Matrix } from "../math/matrix.js";
import { binary } from "./generated/algebra.js";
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

/** Products and Cholesky solves on matrices that live in one workspace. */
export class Algebra {
  readonly workspace = new Workspace();
  readonly #kernels = this.workspace.kernels<Kernels>(binary);

  zeros(rows: number, columns: number): Block {
    // Rows a power of two apart would compete for the same cache lines.
    const ld = 8 * (padded(columns) | 4);
    return {
      at: this.workspace.allocate(padded(rows) * ld),
      ld,
      rows: padded(rows),
      columns: padded(columns),
    };
  }

  /** A view in which entry (i, j) is at `i * block.ld / 8 + j`. Any allocation may invalidate it. */
  values({ at, ld, rows, columns }: Block): Float64Array {
    return this.workspace.f64(at, ((rows - 1) * ld) / 8 + columns);
  }

  copy(block: Block): Block {
    const copy = this.zeros(block.rows, block.columns);
    this.values(copy).set(this.values(block));
    return copy;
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

  /** The lower triangle of C += factor·A·Aᵀ. */
  addGram(c: Block, a: Block, factor = 1): void {
    this.#kernels.addProducts(c.at, c.ld, a.at, a.ld, a.rows, a.at, a.ld, a.rows, a.columns, factor, 1);
  }

  /** `addGram` for at most `MOST_COARSE_TERMS` columns of coarse numbers. */
  addCoarseGram(c: Block, { at, rowStep, columnStep, rows, columns }: Source): void {
    this.workspace.scoped(() => {
      const depth = padded(columns, 8);
      const ld = 2 * (padded(columns, 32) | 32);
      const whole = this.workspace.allocate(padded(rows) * ld);
      this.#kernels.narrow(whole, ld, at, rowStep, columnStep, rows, columns, COARSE.steps);
      this.#kernels.addWholeProducts(c.at, c.ld, whole, ld, padded(rows), depth, COARSE.steps ** -2);
    });
  }

  squaredLength({ at, ld, columns }: Block, row: number): number {
    return this.#kernels.dot(at + row * ld, at + row * ld, columns);
  }

  /** Overwrites a positive definite matrix's lower triangle with its Cholesky factor L. */
  factorize({ at, ld, rows }: Block): void {
    this.#kernels.factorize(at, ld, rows);
  }

  /** Overwrites each row x with L⁻¹x. */
  solveForward(x: Block, factor: Block): void {
    this.#kernels.solveForward(x.at, x.ld, x.rows, factor.at, factor.ld, factor.rows);
  }

  /** Overwrites each row x with L⁻ᵀx. */
  solveBackward(x: Block, factor: Block): void {
    this.#kernels.solveBackward(x.at, x.ld, x.rows, factor.at, factor.ld, factor.rows);
  }
}

let spare: WeakRef<Algebra> | undefined;

/** Lends `work` an `Algebra`. Its memory serves the next caller too, since fresh pages cost more than small solves. */
export async function withAlgebra<T>(work: (algebra: Algebra) => Promise<T>): Promise<T> {
  const algebra = spare?.deref() ?? new Algebra();
  spare = undefined;
  const result = await algebra.workspace.scopedAsync(() => work(algebra));
  spare = new WeakRef(algebra);
  return result;
}
