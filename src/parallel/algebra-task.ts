// The ranges into which dense algebra is divided. No two ranges of an operation write the same entry, and each entry
// is summed in one order, so results do not depend on where the ranges fall or on which threads take them.

import {
  Algebra,
  type Block,
  columnsOf,
  partOf,
  rowsOf,
  type Source,
  transposed,
} from "../kernels/algebra.js";
import { type Memory, Workspace } from "../kernels/workspace.js";
import type { PoolTask } from "./pool-protocol.js";

/** Cholesky's factor is found this many columns at a time. */
export const PANEL = 64;
/** The kernel solves for this many rows at a time. */
export const SOLVED_ROWS = 32;

/** The rows or columns from `start` up to `end`, and for a factorisation, the first column of the panel. */
export type Range = [start: number, end: number, panel?: number];

const sourceRows = (source: Source, start: number, end: number): Source =>
  transposed(columnsOf(transposed(source), start, end));
const corner = (block: Block, start: number, end: number): Block =>
  partOf(block, start, start, end - start, end - start);

const OPERATIONS = {
  clear: (algebra, [start, end], block: Block) => algebra.values(rowsOf(block, start, end)).fill(0),

  widen: (algebra, [start, end], source: Source, into: Block) =>
    algebra.widen(sourceRows(source, start, end), rowsOf(into, start, end)),

  narrow: (algebra, [start, end], source: Source, into: Block) =>
    algebra.narrow(sourceRows(source, start, end), rowsOf(into, start, end)),

  sum(algebra, [start, end], into: Block, terms: Block[], isLower: boolean) {
    const own = partOf(into, start, 0, end - start, isLower ? Math.min(end, into.columns) : into.columns);
    for (const [k, term] of terms.entries()) algebra.copy(own, rowsOf(term, start, end), k > 0);
  },

  addToLower(algebra, [start, end], block: Block, constant: number) {
    const values = algebra.values(block);
    for (let i = start; i < end; i++)
      for (let at = (i * block.ld) / 8, last = at + i; at <= last; at++) values[at] += constant;
  },

  productRows: (algebra, [start, end], c: Block, a: Block, b: Block, factor: number) =>
    algebra.addProducts(rowsOf(c, start, end), rowsOf(a, start, end), b, factor),

  productColumns: (algebra, [start, end], c: Block, a: Block, b: Block, factor: number) =>
    algebra.addProducts(partOf(c, 0, start, c.rows, end - start), a, rowsOf(b, start, end), factor),

  gram: (algebra, [start, end], c: Block, a: Block, factor: number) =>
    algebra.addGram(corner(c, start, end), rowsOf(a, start), factor, end - start),

  coarseGram: (algebra, [start, end], c: Block, a: Block) =>
    algebra.addCoarseGram(corner(c, start, end), rowsOf(a, start), end - start),

  /** Solves rows for one panel's columns. The rows just below it go on to factorise the next panel's corner. */
  factorize(algebra, [start, end, panel = 0], system: Block) {
    const next = Math.min(panel + PANEL, system.columns);
    if (start > 0) algebra.solveForward(rowsOf(system, start, end), corner(system, 0, next), panel);
    if (start === 0 || start === next)
      algebra.factorize(corner(system, 0, Math.min(start + PANEL, system.columns)), start);
  },

  solveForward: (algebra, [start, end], x: Block, factor: Block) =>
    algebra.solveForward(rowsOf(x, start, end), factor),

  solveBackward: (algebra, [start, end], x: Block, factor: Block) =>
    algebra.solveBackward(rowsOf(x, start, end), factor),

  invert(algebra, [start, end], z: Block, factor: Block) {
    const values = algebra.values(rowsOf(z, start, end)).fill(0);
    for (let i = start; i < end; i++) values[((i - start) * z.ld) / 8 + i] = 1;
    // Row i is zero before column i.
    for (let i = start; i < end; i += SOLVED_ROWS) {
      const rows = partOf(z, i, i, Math.min(SOLVED_ROWS, end - i), z.columns - i);
      algebra.solveForward(rows, corner(factor, i, factor.rows));
    }
  },
} satisfies Record<string, (algebra: Algebra, range: Range, ...operands: never[]) => unknown>;

type Operations = typeof OPERATIONS;

/** An operation's name and its operands. */
export type Operation = {
  [Name in keyof Operations]: Parameters<Operations[Name]> extends [unknown, unknown, ...infer Operands]
    ? [Name, ...Operands]
    : never;
}[keyof Operations];

export function runRange(algebra: Algebra, [name, ...operands]: Operation, range: Range): void {
  (OPERATIONS[name] as (...all: unknown[]) => unknown)(algebra, range, ...operands);
}

/** Runs ranges of one operation in another thread's kernel memory. */
export const algebraTask: PoolTask<{ memory: Memory; operation: Operation }, Range, void> = {
  name: "algebra",
  open({ memory, operation }) {
    const algebra = new Algebra(new Workspace(memory));
    return (range) => runRange(algebra, operation, range);
  },
};
