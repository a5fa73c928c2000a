// The forecasters that a blend may choose from.
import { subset } from "../../data/dataset.js";
import { describeMembers } from "../../ensemble/member.js";
import type { Fit, Problem } from "../../ensemble/problem.js";
import { type Transform, transformed } from "../../features/transforms.js";
import { range } from "../../math/matrix.js";
import type { Job } from "../fitter.js";
import type { Specification } from "../specification.js";
import { fitSpecified } from "../supervised/fit.js";
import type { Backtest } from "./backtest.js";
import type { ForecastCandidate, Trained } from "./candidate.js";
import type { Design } from "./design.js";
import { commonMean } from "./fit-design.js";
import { ridge, trees } from "./fit-global.js";
import type { LocalName } from "./local/local.js";
import { fitRbfWindows } from "./rbf.js";
import { seriesOf } from "./series.js";
import { windowProblem } from "./targets.js";

const FEWEST_FOR_RBF = 200;

function local(name: LocalName, prior: number, applies?: ForecastCandidate["applies"]): ForecastCandidate {
  return { prior, applies, fit: async () => ({ forecaster: { kind: "local", name }, members: [] }) };
}

/** A window model does not depend on the length of history, so a job's blends share its fits. */
function onWindows(
  fitTo: (problem: Problem, job: Job<unknown>, design: Design) => Promise<Fit | undefined>,
): ForecastCandidate["fit"] {
  const fits = new WeakMap<Job<unknown>, Map<number, Trained | undefined>>();
  const train = async (
    job: Job<unknown>,
    design: Design,
    cases: Int32Array,
  ): Promise<Trained | undefined> => {
    const problem = await windowProblem({ ...job, dataset: subset(job.dataset, cases) });
    const fit = problem && (await fitTo(problem, job, design));
    if (!fit) return undefined;
    const { members, run } = fit;
    return {
      forecaster: { kind: "window", name: describeMembers(members) },
      members,
      run,
      decoder: problem.decoder,
    };
  };
  return async ({ remaining, table }, { back }, job) => {
    const own = fits.get(job) ?? new Map();
    fits.set(job, own);
    if (!own.has(back))
      own.set(
        back,
        await train(
          job,
          table.design,
          range(0, remaining.length).filter((i) => remaining[i] >= back),
        ),
      );
    return own.get(back);
  };
}

/** Distances between windows mean something only where the series keep to one range. */
const rbf: ForecastCandidate = {
  prior: 0,
  isCostly: true,
  applies: ({ table: { design, dataset } }) =>
    design.target === 0 &&
    dataset.size >= FEWEST_FOR_RBF &&
    commonMean(seriesOf(dataset).map(({ targets }) => targets[0])) !== undefined,
  fit: onWindows((problem, _, { mean }) => fitRbfWindows(problem, mean === undefined)),
};

/** The user's model, on the windows as they are or as changes from their last readings. */
function chosen(transform: Transform | undefined): ForecastCandidate {
  return {
    prior: 1,
    fit: onWindows(async (problem, job) => {
      const fit = await fitSpecified({ ...problem, dataset: transformed(problem.dataset, transform) }, job);
      return { ...fit, members: fit.members.map((member) => ({ ...member, transform })) };
    }),
  };
}

const hasSeason = ({ table }: Backtest): boolean => table.design.seasons.length > 0;
const hasZeros = ({ actual }: Backtest): boolean => actual.includes(0);

const NAIVE = [local("persistence", 0), local("seasonal naive", 0, hasSeason)];

const USUAL = [
  ...NAIVE,
  local("drift", 0),
  local("exponential smoothing", 1),
  local("Theta", 1),
  local("intermittent demand", 0, hasZeros),
  local("autoregression", 1),
  ridge("ridge", 1),
  ridge("ridge by time of day", 24),
  trees,
  rbf,
];

/** Whether the user asked for a model that sees only windows, such as a process network. */
export function usesWindows({ chosenBy, model }: Specification): boolean {
  return chosenBy !== undefined && !(model.kind === "ensemble" && model.candidates?.[0] === "trees");
}

/** The usual candidates, or the user's model beside the naive forecasts. Encoders fitted beforehand are for levels. */
export function candidatesFor({ specification, encoders }: Job<unknown>): ForecastCandidate[] {
  if (specification.chosenBy === undefined) return USUAL;
  if (!usesWindows(specification)) return [...NAIVE, trees];
  return [NAIVE[0], ...(encoders ? [] : [chosen("relative")]), chosen(undefined)];
}
