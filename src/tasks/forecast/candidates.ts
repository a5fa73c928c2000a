// The forecasters that a blend may choose from, and how each is fitted.
import { subset } from "../../data/dataset.js";
import type { Fit, Problem } from "../../ensemble/problem.js";
import { categoryCounts } from "../../features/ordinal.js";
import type { Transform } from "../../features/transforms.js";
import { transformed } from "../../features/transforms.js";
import { fitRidgeOnBlocks } from "../../learners/ridge/blocks.js";
import { fitTrees } from "../../learners/trees/fit.js";
import { clamp } from "../../math/bounds.js";
import { type Matrix, range } from "../../math/matrix.js";
import { moments } from "../../math/statistics.js";
import type { Job } from "../fitter.js";
import type { Specification } from "../specification.js";
import { fitSpecified } from "../supervised/fit.js";
import { type Backtest, seriesOf } from "./backtest.js";
import { blockEnds } from "./features.js";
import { type Forecaster, type GlobalForecaster, inputsOf, type WindowModel } from "./forecasters.js";
import type { LocalName } from "./local/local.js";
import { fitRbfWindows } from "./rbf.js";
import { windowProblem } from "./targets.js";

/** A correction counts as at most this many expected errors, so that a few shocks do not decide a fit. */
const LARGEST_CORRECTION = 6;
/** The fewest rows of the table for a ridge, and for trees. */
const FEWEST_ROWS = { ridge: 150, trees: 200 };
const FEWEST_FOR_RBF = 200;
const TREES = {
  learningRate: 0.1,
  rounds: 150,
  patience: 1,
  penalty: 1,
  leaves: 16,
  leafCases: 40,
  featureFraction: 0.3,
  randomThresholds: true,
};
const TREE_BINS = 32;

export interface Trained extends WindowModel, Pick<Fit, "run"> {
  forecaster: Forecaster;
}

/** What a forecaster may learn from: some rows of the table, which leave out the last `back` rows of each series. */
export interface Past {
  rows: Int32Array;
  back: number;
}

export interface ForecastCandidate {
  /** Its part of the blend before any backtest, relative to the others'. */
  prior: number;
  /** It is given up after one cutoff unless it beats the base forecast there. */
  isCostly?: boolean;
  applies?(backtest: Backtest): boolean;
  /** Gives nothing where the past is too short. */
  fit(backtest: Backtest, past: Past, job: Job<unknown>): Promise<Trained | undefined>;
}

function local(name: LocalName, prior: number, applies?: ForecastCandidate["applies"]): ForecastCandidate {
  return { prior, applies, fit: async () => ({ forecaster: { kind: "local", name }, members: [] }) };
}

function corrections({ table: { base, scale }, actual }: Backtest, rows: Int32Array): Matrix {
  const values = Float32Array.from(rows, (r) =>
    clamp((actual[r] - base[r]) / scale[r], -LARGEST_CORRECTION, LARGEST_CORRECTION),
  );
  return { rows: rows.length, columns: 1, values };
}

/** One ridge for each stretch of leads. */
const ridge: ForecastCandidate = {
  prior: 1,
  async fit(backtest, { rows }) {
    const { table } = backtest;
    const parts: GlobalForecaster["parts"] = [];
    const ends = blockEnds(
      table.leads.reduce((a, b) => Math.max(a, b + 1), 1),
      1.6,
    );
    const within = (from: number, to: number): Int32Array =>
      rows.filter((r) => table.leads[r] >= from && table.leads[r] < to);
    let from = 0;
    for (const end of ends) {
      const own = within(from, end);
      const isLast = end === ends[ends.length - 1];
      if (own.length < FEWEST_ROWS.ridge || (!isLast && within(end, Infinity).length < FEWEST_ROWS.ridge))
        continue;
      const { network } = await fitRidgeOnBlocks(inputsOf(table, own, false), corrections(backtest, own));
      parts.push({ from, learner: { kind: "network", ...network } });
      from = end;
    }
    if (parts.length === 0) return undefined;
    return { forecaster: { kind: "global", name: "ridge", readsColumns: false, parts }, members: [] };
  },
};

/** One set of boosted trees for all leads. */
const trees: ForecastCandidate = {
  prior: 2,
  async fit(backtest, { rows }, { specification }) {
    if (rows.length < FEWEST_ROWS.trees) return undefined;
    const { table } = backtest;
    const { model } = specification;
    const { loss = "squared", iterations = TREES.rounds } = model.kind === "ensemble" ? model : {};
    const features = inputsOf(table, rows, true);
    const categories = [
      ...new Array<number>(table.features.columns).fill(0),
      ...categoryCounts(table.design.columns),
    ];
    const data = { features, categories, targets: corrections(backtest, rows), loss, bins: TREE_BINS };
    const all = { training: range(0, rows.length), heldOut: range(0, 0) };
    const { learner } = await fitTrees(
      data,
      [all],
      { ...TREES, rounds: iterations },
      { ...specification, onProgress: undefined },
    );
    return {
      forecaster: {
        kind: "global",
        name: "boosted trees",
        readsColumns: true,
        parts: [{ from: 0, learner }],
      },
      members: [],
    };
  },
};

function onWindows(
  fitTo: (problem: Problem, job: Job<unknown>) => Promise<Fit | undefined>,
): ForecastCandidate["fit"] {
  return async ({ table: { dataset }, remaining }, { back }, job) => {
    const cases = range(0, dataset.size).filter((i) => remaining[i] >= back);
    const problem = windowProblem({ ...job, dataset: subset(dataset, cases) });
    const fit = problem && (await fitTo(problem, job));
    if (!fit) return undefined;
    const { members, run } = fit;
    return { forecaster: { kind: "window", name: members[0].name }, members, run, decoder: problem.decoder };
  };
}

/** Distances between windows mean something only where the series keep to one range. */
function shareOneRange({ table: { dataset, design } }: Backtest): boolean {
  const each = seriesOf(dataset).map(({ targets }) => moments(targets[design.target]));
  const within = moments(each.map(({ deviation }) => deviation));
  return moments(each.map(({ mean }) => mean)).deviation + within.deviation < within.mean / 4;
}

const rbf: ForecastCandidate = {
  prior: 0,
  isCostly: true,
  applies: (backtest) =>
    backtest.table.design.target === 0 &&
    backtest.table.dataset.size >= FEWEST_FOR_RBF &&
    shareOneRange(backtest),
  fit: onWindows(fitRbfWindows),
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
  local("exponential smoothing", 1),
  local("Theta", 1),
  local("intermittent demand", 0, hasZeros),
  local("autoregression", 1),
  ridge,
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
