import type { Algebra, Block } from "../../kernels/algebra.js";
import { joinRows, type Matrix, zeros } from "../../math/matrix.js";
import { addGram, factorize, solveBackward } from "../../parallel/algebra.js";
import { forward } from "../network/forward.js";
import type { Network } from "../network/shape.js";

/** Features are widened to f64 this many at a time. */
export const STRIP = 64;
/** A strip that is worth dividing among threads. */
export const WIDE_STRIP: number = 32 * STRIP;

/** Ridge regression's inputs. The first `coarse` columns, a multiple of 4, hold coarse numbers (see `COARSE`). */
export interface Features extends Matrix {
  coarse: number;
}

/**
 * Ridge regression (Hoerl and Kennard, 1970), with no penalty on the bias. A penalty is given as a fraction of a
 * case's mean squared length, so that it means the same for any number of features.
 */
export interface Ridge {
  solve(penalty: number): Promise<Network>;
}

/** A ridge that holds its cases. */
export interface ExactRidge extends Ridge {
  /** Each case's outputs from the weights that would be fitted without its group, in closed form (Allen, 1974). */
  leaveOut(penalty: number, groups: readonly Int32Array[]): Promise<Matrix>;
}

/** The outputs of each ridge for its own inputs, one below another. */
export async function outputsOfEach(
  ridges: readonly Ridge[],
  penalty: number,
  inputs: readonly Matrix[],
): Promise<Matrix> {
  const outputs: Matrix[] = [];
  for (const [k, ridge] of ridges.entries()) outputs.push(forward(await ridge.solve(penalty), inputs[k]));
  return joinRows(outputs);
}

export function traceOf(algebra: Algebra, block: Block, size: number): number {
  const values = algebra.values(block);
  let trace = 0;
  for (let i = 0; i < size; i++) trace += values[i * (block.ld / 8 + 1)];
  return trace;
}

/** A linear layer from a block with one row per output: its weights, then its bias. */
export function linearLayer(algebra: Algebra, block: Block, inputs: number, units: number): Network {
  const values = algebra.values(block);
  const weights = new Float32Array(units * (inputs + 1));
  for (let k = 0; k < units; k++) {
    weights.set(values.subarray((k * block.ld) / 8, (k * block.ld) / 8 + inputs + 1), k * (inputs + 1));
  }
  return { inputs, layers: [{ units, activation: "linear", bias: true }], weights };
}

/**
 * Both forms give a group's held-out errors e as the solution of (shift·I + sign·Z·Zᵀ)·e = r, where Z and
 * r are the group's rows of `z` and `sides`. Returns the targets less those errors.
 */
export async function heldOutOutputs(
  algebra: Algebra,
  { z, sides, shift, sign }: { z: Block; sides: Block; shift: number; sign: number },
  targets: Matrix,
  groups: readonly Int32Array[],
): Promise<Matrix> {
  const width = targets.columns;
  const outputs = zeros(targets.rows, width);
  const solveGroup = async (cases: Int32Array): Promise<void> => {
    const own = algebra.zeros(cases.length, z.columns);
    const system = algebra.zeros(own.rows + width, own.rows);
    const [from, right, rows, values] = [z, sides, own, system].map((block) => algebra.values(block));
    const step = system.ld / 8;
    cases.forEach((i, j) => {
      rows.set(from.subarray((i * z.ld) / 8, (i * z.ld) / 8 + z.columns), (j * own.ld) / 8);
      for (let k = 0; k < width; k++) values[(own.rows + k) * step + j] = right[(i * sides.ld) / 8 + k];
    });
    for (let j = 0; j < own.rows; j++) values[j * (step + 1)] = j < cases.length ? shift : 1;
    await addGram(algebra, system, own, sign);
    const solved = await factorize(algebra, system);
    await solveBackward(algebra, solved.sides, solved.factor);
    const errors = algebra.values(solved.sides);
    cases.forEach((i, j) => {
      for (let k = 0; k < width; k++) {
        outputs.values[i * width + k] = targets.values[i * width + k] - errors[k * step + j];
      }
    });
  };
  for (const cases of groups)
    if (cases.length > 1) await algebra.workspace.scopedAsync(() => solveGroup(cases));

  const right = algebra.values(sides);
  for (const cases of groups) {
    if (cases.length > 1) continue;
    const i = cases[0];
    const pivot = shift + sign * algebra.squaredLength(z, i);
    for (let k = 0; k < width; k++) {
      outputs.values[i * width + k] = targets.values[i * width + k] - right[(i * sides.ld) / 8 + k] / pivot;
    }
  }
  return outputs;
}
