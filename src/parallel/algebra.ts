// Dense algebra in ranges, between which the event loop runs. Threads take them in one shared memory, where that is
// allowed. Any of these functions may detach the workspace's views.

import { yieldToEventLoop } from "../common/pauses.js";
import { type Algebra, type Block, padded, partOf, type Source } from "../kernels/algebra.js";
import type { Memory } from "../kernels/workspace.js";
import { type Matrix, zeros } from "../math/matrix.js";
import { algebraTask, type Operation, PANEL, type Range, runRange, SOLVED_ROWS } from "./algebra-task.js";
import { withPool } from "./pool.js";
import { canShareMemory } from "./workers.js";

// Work is counted in products of two f64, of which a thread does about 10 million per ms.
/** The work of one range: enough to repay its message, and too little to stall the event loop. */
const RANGE_WORK = { least: 3e6, most: 5e7 };
/** Threads finish together if each takes about this many ranges. */
const RANGES_PER_THREAD = 8;
/** A smaller operation is over before another thread has joined in. */
const WORTH_THREADS = 8e6;
/** The work of moving one number, and of one product of 16-bit integers. */
const [MOVE, COARSE_PRODUCT] = [16, 0.25];
/** So many numbers are copied into kernel memory between pauses. */
const STORED_AT_ONCE = 2 ** 20;

/** The memory, if threads are to share the work. Large work on one thread also reserves, since a later move would stall. */
function sharedMemory({ threads, workspace }: Algebra, work: number): Memory | undefined {
  if (work < WORTH_THREADS || !canShareMemory()) return undefined;
  const memory = workspace.reserveAll({ shared: threads > 1 });
  return threads > 1 ? memory : undefined;
}

/** Divides `work` on the items from `first` up to `end` into ranges, each a multiple of `unit` items. */
function divide({ threads }: Algebra, work: number, first: number, end: number, unit = 16): Range[] {
  const forThreads = threads > 1 ? Math.min(RANGES_PER_THREAD * threads, work / RANGE_WORK.least) : 1;
  const size = padded((end - first) / Math.max(1, forThreads, work / RANGE_WORK.most), unit);
  const ranges: Range[] = [];
  for (let start = first; start < end; start += size) ranges.push([start, Math.min(start + size, end)]);
  return ranges;
}

/** Runs the stages in turn, and the ranges of each in any order. */
async function runStages(
  algebra: Algebra,
  operation: Operation,
  work: number,
  stages: Range[][],
): Promise<void> {
  const memory = sharedMemory(algebra, work);
  const open = () => (range: Range) => runRange(algebra, operation, range);
  if (!memory) {
    for (const ranges of stages) {
      for (const range of ranges) {
        runRange(algebra, operation, range);
        if (work >= RANGE_WORK.least) await yieldToEventLoop();
      }
    }
    return;
  }
  // The pool gets no signal: a worker that is told to stop may still write, when the memory is in other use.
  await withPool(
    { ...algebraTask, open },
    { memory, operation },
    { threads: algebra.threads },
    async (pool) => {
      for (const ranges of stages) await pool.each(ranges, () => {});
    },
  );
}

function run(
  algebra: Algebra,
  operation: Operation,
  work: number,
  items: number,
  unit?: number,
): Promise<void> {
  return runStages(algebra, operation, work, [divide(algebra, work, 0, items, unit)]);
}

/** A matrix that may lie in the memory of an `algebra`, which then needs no copy of it. */
export interface StoredMatrix extends Matrix {
  algebra?: Algebra;
}

/** A matrix of any content, to be filled and then multiplied. If threads share that work, it lies in the workspace. */
export function matrixFor(algebra: Algebra, rows: number, columns: number): StoredMatrix {
  const { workspace } = algebra;
  const length = rows * columns;
  if (!sharedMemory(algebra, MOVE * length)) return zeros(rows, columns);
  return { rows, columns, values: workspace.sharedF32(workspace.reserve(4 * length), length), algebra };
}

/** A new block of zeros. The first touch of fresh pages is slow enough to divide. */
export async function zeroBlock(algebra: Algebra, rows: number, columns: number): Promise<Block> {
  const block = algebra.empty(rows, columns);
  await run(algebra, ["clear", block], MOVE * rows * columns, block.rows);
  return block;
}

export async function store(algebra: Algebra, { rows, columns, values }: Matrix): Promise<Source> {
  const { workspace } = algebra;
  const layout = { rowStep: 4 * columns, columnStep: 4, rows, columns };
  if (workspace.holds(values)) return { at: values.byteOffset, ...layout };
  // Sharing moves all that the memory holds, so it is cheaper before than after.
  sharedMemory(algebra, MOVE * values.length);
  const at = workspace.reserve(4 * values.length);
  for (let start = 0; start < values.length; start += STORED_AT_ONCE) {
    if (start > 0) await yieldToEventLoop();
    workspace.f32(at, values.length).set(values.subarray(start, start + STORED_AT_ONCE), start);
  }
  return { at, ...layout };
}

export async function widen(algebra: Algebra, source: Source, given?: Block): Promise<Block> {
  const into = given ?? (await zeroBlock(algebra, source.rows, source.columns));
  await run(algebra, ["widen", source, into], MOVE * source.rows * source.columns, source.rows);
  return into;
}

/** A new block that holds the sum of the terms. If `isLower`, what lies well above its diagonal is arbitrary. */
export async function sumOf(algebra: Algebra, terms: Block[], isLower = false): Promise<Block> {
  const [{ rows, columns }] = terms;
  const sum = algebra.empty(rows, columns);
  await run(algebra, ["sum", sum, terms, isLower], MOVE * terms.length * rows * columns, rows);
  return sum;
}

/** Adds a constant to the lower triangle of the first `rows`. */
export function addToLower(algebra: Algebra, block: Block, rows: number, constant: number): Promise<void> {
  return run(algebra, ["addToLower", block, constant], (MOVE * rows ** 2) / 2, rows);
}

/** C += factor·A·Bᵀ. */
export async function addProducts(
  algebra: Algebra,
  c: Block,
  a: Block,
  b: Block,
  factor = 1,
): Promise<Block> {
  const name = a.rows > b.rows ? "productRows" : "productColumns";
  await run(algebra, [name, c, a, b, factor], a.rows * b.rows * a.columns, Math.max(a.rows, b.rows));
  return c;
}

/** The lower triangle of C += factor·A·Aᵀ. */
export function addGram(algebra: Algebra, c: Block, a: Block, factor = 1): Promise<void> {
  return run(algebra, ["gram", c, a, factor], (a.rows ** 2 * a.columns) / 2, a.rows);
}

/** `addGram` for at most `MOST_COARSE_TERMS` columns of coarse numbers. */
export function addCoarseGram(algebra: Algebra, c: Block, source: Source): Promise<void> {
  return algebra.workspace.scopedAsync(async () => {
    const [rows, columns, ld] = [
      padded(source.rows),
      padded(source.columns, 8),
      2 * (padded(source.columns, 32) | 32),
    ];
    const whole = { at: algebra.workspace.allocate(rows * ld), ld, rows, columns };
    await run(algebra, ["narrow", source, whole], MOVE * rows * columns, source.rows);
    await run(algebra, ["coarseGram", c, whole], (COARSE_PRODUCT * rows ** 2 * columns) / 2, rows, 32);
  });
}

/**
 * Overwrites the lower triangle of a system's square top, which is positive definite, with its Cholesky factor L, and
 * each right-hand side x in the rows below with L⁻¹x. This is the left-looking form, with a lookahead of one panel.
 */
export async function factorize(algebra: Algebra, system: Block): Promise<{ factor: Block; sides: Block }> {
  const { rows, columns: size } = system;
  const stages: Range[][] = [[[0, 0]]];
  for (let panel = 0; panel < size; panel += PANEL) {
    const next = Math.min(panel + PANEL, size);
    const below = Math.min(next + PANEL, rows);
    const others = divide(algebra, (rows - below) * PANEL * next, below, rows, SOLVED_ROWS);
    stages.push([[next, below], ...others].map(([start, end]) => [start, end, panel]));
  }
  await runStages(algebra, ["factorize", system], size ** 2 * (rows / 2 - size / 3), stages);
  return { factor: partOf(system, 0, 0, size, size), sides: partOf(system, size, 0, rows - size, size) };
}

/** Overwrites each row x with L⁻¹x. */
export function solveForward(algebra: Algebra, x: Block, factor: Block): Promise<void> {
  return run(algebra, ["solveForward", x, factor], (x.rows * factor.rows ** 2) / 2, x.rows, SOLVED_ROWS);
}

/** Overwrites each row x with L⁻ᵀx. */
export function solveBackward(algebra: Algebra, x: Block, factor: Block): Promise<void> {
  return run(algebra, ["solveBackward", x, factor], x.rows * factor.rows ** 2, x.rows, 4);
}

/** A new block that holds L⁻ᵀ. */
export async function invert(algebra: Algebra, factor: Block): Promise<Block> {
  const z = algebra.empty(factor.rows, factor.rows);
  // The first rows take three times the mean work.
  await run(algebra, ["invert", z, factor], factor.rows ** 3 / 2, factor.rows, SOLVED_ROWS);
  return z;
}
