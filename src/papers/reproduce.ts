// The experiment of the QPSO-PNN paper: a process network tells two families of plane curves apart.
import * as v from "valibot";
import { callback, parseOptions, seed as seedSchema, wholeNumber } from "../common/options.js";
import type { Progress } from "../common/progress.js";
import { Random } from "../common/random.js";
import { Projector } from "../features/basis/projection.js";
import type { Examples } from "../learners/network/trainers/losses.js";
import type { TrainerOptions } from "../learners/network/trainers/options.js";
import { type History, trainNetwork } from "../learners/network/trainers/train-network.js";
import { type Matrix, rowOf, zeros } from "../math/matrix.js";
import { quantiles } from "../math/statistics.js";

const SHIFTS = [0.1, 0.15, 0.2];
const FAMILIES = [
  { target: 0.5, curves: [wave(1, Math.sin, 2), wave(1, Math.cos, 2)] },
  { target: 1, curves: [wave(1.5, Math.sin, 2.2), wave(0.5, Math.cos, 1.8)] },
];
const CASES = FAMILIES.length * SHIFTS.length;
const BASIS_SIZE = 16;
/** Enough readings that the coefficients equal their integrals to six digits. */
const READINGS = 8001;

/** The paper's error E is a sum over the cases. The trainers' loss is a mean, E / CASES. */
const PAPER_TOLERANCE = 0.05;
const STRICT_TOLERANCE = 1e-4;

const SHARED: TrainerOptions = { iterations: 1000, swarmSize: 30, range: 10, decay: 0 };
/** The paper gives no inertia, c1, c2 or mutation probability, so those are the methods' defaults. */
const METHODS = {
  backprop: { inTen: 6, options: { learningRate: 0.05 * CASES, momentum: 0.1 } },
  pso: { inTen: 8, options: { startAtRest: true, maxSpeed: 10, walls: "stop" } },
  qpso: { inTen: 10, options: { firstRotation: 0.01 * Math.PI } },
  random: { inTen: null, options: {} },
} satisfies Record<string, { inTen: number | null; options: TrainerOptions }>;

type MethodName = keyof typeof METHODS;

/** How a method fared at one tolerance. */
export interface Convergence {
  tolerance: number;
  converged: number;
  /** Among the runs that converged, or null if none did. */
  medianIterations: number | null;
  medianEvaluations: number | null;
  /** The error on converging or giving up, among all runs. */
  medianError: number;
}

export interface MethodReport extends Convergence {
  runs: number;
  seed: number;
  /** The runs that converged in the paper, which has no random search. */
  paper: { runs: number; converged: number } | null;
  strict: Convergence;
}

export type Reproduction = Record<MethodName, MethodReport>;

export interface ReproduceOptions {
  /** How often each method runs. The default is 30. */
  runs?: number | undefined;
  /** The default is 1. */
  seed?: number | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

const optionsSchema = v.strictObject({
  runs: v.optional(wholeNumber(1, 10_000), 30),
  seed: v.optional(seedSchema, 1),
  signal: v.optional(v.instance(AbortSignal, "an AbortSignal")),
  onProgress: v.optional(callback<(progress: Progress) => void>()),
});

/** Runs the paper's three trainers, and random search as a control, `runs` times each. */
export async function reproduce(options: ReproduceOptions = {}): Promise<Reproduction> {
  const { runs, seed, signal, onProgress } = parseOptions(optionsSchema, options);
  const examples = paperExamples();
  const report = async (trainer: MethodName): Promise<MethodReport> => {
    const { inTen, options: own } = METHODS[trainer];
    const settings = { ...SHARED, ...own, trainer, targetLoss: STRICT_TOLERANCE / CASES, signal };
    const seeds = new Random(seed);
    const histories: History[] = [];
    for (let run = 0; run < runs; run++) {
      onProgress?.({ stage: `training by ${trainer}`, fraction: run / runs });
      // A run to the strict tolerance passes the paper's on its way.
      const trained = await trainNetwork(examples, { ...settings, seed: seeds.seed() });
      signal?.throwIfAborted();
      histories.push(trained.history);
    }
    const paper = inTen === null ? null : { runs: 10, converged: inTen };
    return {
      runs,
      seed,
      ...summarize(PAPER_TOLERANCE, histories),
      paper,
      strict: summarize(STRICT_TOLERANCE, histories),
    };
  };
  return {
    backprop: await report("backprop"),
    pso: await report("pso"),
    qpso: await report("qpso"),
    random: await report("random"),
  };
}

/** Two channels of 16 Legendre coefficients, 8 process neurons and one output: 272 parameters. */
export function paperExamples(): Examples {
  const inputs = coefficients();
  const targets = Float32Array.from(FAMILIES.flatMap(({ target }) => SHIFTS.map(() => target)));
  return {
    shape: {
      inputs: inputs.columns,
      layers: [
        { units: 8, activation: "logsig", bias: true },
        { units: 1, activation: "logsig", bias: false },
      ],
    },
    inputs,
    targets: { rows: CASES, columns: 1, values: targets },
  };
}

function wave(height: number, shape: (angle: number) => number, halfTurns: number): (t: number) => number {
  return (t) => height * shape(halfTurns * Math.PI * t);
}

function coefficients(): Matrix {
  const projector = new Projector({ name: "legendre", size: BASIS_SIZE, start: 0, end: 1 });
  const times = Float64Array.from({ length: READINGS }, (_, k) => k / (READINGS - 1));
  const matrix = zeros(CASES, 2 * BASIS_SIZE);
  const channel = new Float64Array(BASIS_SIZE);
  const cases = FAMILIES.flatMap(({ curves }) => SHIFTS.map((shift) => ({ curves, shift })));
  for (const [i, { curves, shift }] of cases.entries()) {
    for (const [c, curve] of curves.entries()) {
      projector.project({ times, values: times.map((t) => curve(t - shift)) }, 0, channel);
      rowOf(matrix, i).set(channel, c * BASIS_SIZE);
    }
  }
  return matrix;
}

/** Where the runs would have stopped, had `tolerance` been their target. */
function summarize(tolerance: number, histories: History[]): Convergence {
  const endings = histories.map(({ loss, evaluations }) => {
    const at = loss.findIndex((value) => value <= tolerance / CASES);
    return { iterations: at + 1, evaluations: evaluations[at], error: (loss.at(at) as number) * CASES };
  });
  const converged = endings.filter(({ iterations }) => iterations > 0);
  const typical = (key: "iterations" | "evaluations"): number | null =>
    converged.length > 0
      ? quantiles(
          converged.map((ending) => ending[key]),
          [0.5],
        )[0]
      : null;
  return {
    tolerance,
    converged: converged.length,
    medianIterations: typical("iterations"),
    medianEvaluations: typical("evaluations"),
    medianError: quantiles(
      endings.map(({ error }) => error),
      [0.5],
    )[0],
  };
}
