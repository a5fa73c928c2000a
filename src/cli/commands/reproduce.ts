import type { Command } from "commander";
import { type Convergence, type Reproduction, reproduce } from "../../papers/reproduce.js";
import { toNumber } from "../arguments.js";
import { withProgressBar } from "../progress-bar.js";
import { textTable } from "../table.js";

interface Flags {
  runs?: number;
  seed?: number;
  json?: boolean;
}

const NAMES: Record<keyof Reproduction, string> = {
  backprop: "backpropagation",
  pso: "particle swarm",
  qpso: "quantum swarm",
  random: "random search",
};
const HEADER = ["method", "converged", "iterations", "evaluations", "training error"];

export function register(program: Command): void {
  program
    .command("reproduce")
    .description("run the QPSO-PNN paper's experiment, and print its table beside the paper's")
    .option("--runs <n>", "runs of each method (default: 30)", toNumber)
    .option("--seed <n>", "seed of the runs (default: 1)", toNumber)
    .option("--json", "print one JSON value")
    .action(async ({ json, ...options }: Flags) => {
      const result = await withProgressBar((onProgress) => reproduce({ ...options, onProgress }));
      console.log(json ? JSON.stringify(result) : describe(result));
    });
}

function describe(result: Reproduction): string {
  const { runs, seed, tolerance, strict } = result.qpso;
  const methods = Object.entries(result).map(([key, report]) => ({
    name: NAMES[key as keyof Reproduction],
    report,
  }));
  const published = methods.map(({ name, report }) => [
    name,
    ...cells(report, runs),
    report.paper ? `${report.paper.converged} of ${report.paper.runs}` : "–",
  ]);
  return [
    "A process network of 272 parameters learns six pairs of curves: 30 particles, at most 1000",
    `iterations, weights from −10 to 10. Seed ${seed}.`,
    "",
    `To the paper's tolerance, an error of ${tolerance}:`,
    textTable([[...HEADER, "in the paper"], ...published]),
    "",
    `To a strict tolerance of ${strict.tolerance}:`,
    textTable([HEADER, ...methods.map(({ name, report }) => [name, ...cells(report.strict, runs)])]),
    "",
    "Iterations and evaluations are medians of the runs that converged, the error of all runs.",
    "A quantum particle costs two evaluations per iteration. Random search is a control.",
  ].join("\n");
}

function cells(result: Convergence, runs: number): string[] {
  const { converged, medianIterations, medianEvaluations, medianError } = result;
  return [
    `${converged} of ${runs}`,
    `${medianIterations ?? "–"}`,
    `${medianEvaluations ?? "–"}`,
    medianError.toPrecision(2),
  ];
}
