import { Random } from "../../common/random.js";
import { counted } from "../../common/text.js";
import { timeRange } from "../../data/channels.js";
import type { Channel } from "../../data/dataset.js";
import { type Dataset, subset } from "../../data/dataset.js";
import type { Fold } from "../../data/splits.js";
import { makeFolds } from "../../data/splits.js";
import { targetNames } from "../../data/targets.js";
import { rowsIn, type Windows } from "../../data/windows/windowing.js";
import { coordinateSearch } from "../../ensemble/coordinate-search.js";
import type { Member } from "../../ensemble/member.js";
import { networkMember } from "../../ensemble/member.js";
import { type Problem, subProblem } from "../../ensemble/problem.js";
import type { Candidate } from "../../ensemble/select.js";
import { fitBinnedMeans } from "../../features/binned-means.js";
import { fitColumns } from "../../features/columns.js";
import { encodedWidth } from "../../features/encoder.js";
import { fitLags, type LagChannel, type LagsEncoder, lagEdges } from "../../features/lags.js";
import { encodeInputs, fitRbf, RBF_CASES } from "../../features/rbf.js";
import { transformed } from "../../features/transforms.js";
import { withAlgebra } from "../../kernels/algebra.js";
import { fitRidgeOnFolds } from "../../learners/ridge/folds.js";
import type { PenaltyRange } from "../../learners/ridge/penalty.js";
import { RBF_PENALTIES } from "../../learners/ridge/penalty.js";
import { range, spreadCases } from "../../math/matrix.js";
import type { Forecaster, Significance } from "./significance.js";
import { USUAL_SIGNIFICANCE } from "./significance.js";
import { type Trend, trendOf } from "./trend.js";

/** The most lags of the channel to forecast, and of all the others together. */
const MOST_LAGS = { own: 384, others: 256 };
/** The last value is penalised far less than the lags, so a strong penalty leaves a first-order autoregression. */
const LEVEL_WEIGHT = 10;
/** A doubtful scale of pace goes on only this far from the mean level: about one training range beyond its end. */
const TRUSTED_DEVIATIONS = 5;
const LINEAR_PENALTIES: PenaltyRange = { least: -10, usual: -1, most: 5 };
const LATEST_ROWS = 3;
/** The first autoregression can learn all that those on fewer inputs can, so it is not displaced lightly. */
const FOR_A_SUBMODEL: Significance = { ...USUAL_SIGNIFICANCE, further: 3 };
/** RBF features cannot follow a series beyond what they have seen, so they must be clearly better, on enough windows. */
const FOR_RBF: Significance = { first: 3, further: 3, improvement: 0.25 };
/** The naive forecast lags behind a trend, so an autoregression needs a lower t statistic to displace it there. */
const T_IN_A_TREND = 1.5;
/** Up to this many inputs, every penalty is tried. */
const QUICK_TO_SOLVE = 200;
const FEWEST_FOR_RBF = 200;
const ROWS_BESIDE_RBF = 8;
/** The most steps of one channel in an RBF model, and of all together. */
const MOST_STEPS = { each: 48, all: 256 };
/** The RBF model's settings are chosen on at most this many windows. */
const SAMPLE_CASES = 2000;

interface RbfSettings {
  /** The fraction of the window, counted from its end, that is compared. */
  recent: number;
  relative: boolean;
  /** Compare only the channel to forecast. */
  alone: boolean;
  bandwidth: number;
}

/** The windows, and the folds on which every candidate is tried. */
export interface Backtest {
  problem: Problem;
  folds: Fold[];
}

type RidgeForecaster = Pick<Member, "name" | "encoders" | "transform"> & Pick<Forecaster, "significance">;

/** The default ways to forecast, in the order in which they may join. */
export function usualCandidates(dataset: Dataset): Candidate<Backtest, Forecaster>[] {
  const trend = trendOf(dataset);
  return [
    ...autoregressions(dataset, trend).map((own) => ({
      fit: (backtest: Backtest) => fitForecaster(backtest, own, LINEAR_PENALTIES),
    })),
    {
      // In a trend that gathers pace, even the changes leave the training range.
      applies: () => dataset.size >= FEWEST_FOR_RBF && (trend.isSteady || !trend.isPresent),
      async fit(backtest) {
        const best = await bestRbf(backtest.problem, trend);
        return best && fitForecaster(backtest, best, RBF_PENALTIES);
      },
    },
  ];
}

async function fitForecaster(
  { problem: { dataset, targets, signal }, folds }: Backtest,
  { name, encoders, transform, significance }: RidgeForecaster,
  penalties: PenaltyRange,
): Promise<Forecaster> {
  const setup = { encoders, dataset: transformed(dataset, transform), targets };
  const options = { threads: 1, signal, cheap: encodedWidth(encoders) <= QUICK_TO_SOLVE };
  const fit = await withAlgebra((algebra) => fitRidgeOnFolds(algebra, setup, folds, penalties, options));
  return { ...fit, members: [{ ...networkMember(name, encoders, fit.network), transform }], significance };
}

function ownChannel({ channels, target }: Dataset): number {
  return channels.findIndex(({ name }) => target && name === targetNames(target)[0]);
}

function rowsOf({ windows }: Dataset): number {
  const { window, spacing } = (windows as Windows).windowing;
  return rowsIn(window, spacing);
}

function lagsOf(dataset: Dataset, edges: Int32Array[]): LagsEncoder {
  const { window, spacing } = (dataset.windows as Windows).windowing;
  return fitLags(dataset, edges, "seconds" in window ? spacing : undefined);
}

/** Without its level a channel may wander anywhere; with it, it may return to a mean. */
function autoregressions(dataset: Dataset, trend: Trend): RidgeForecaster[] {
  const { channels, columns } = dataset;
  const own = ownChannel(dataset);
  const most = (c: number): number =>
    c === own ? MOST_LAGS.own : Math.floor(MOST_LAGS.others / (channels.length - 1));
  const edges = channels.map((_, c) => lagEdges(rowsOf(dataset), most(c)));
  const lags = lagsOf(dataset, edges);
  const plain = columns.length > 0 ? [fitColumns(dataset)] : [];
  const levelLimit = trend.isPresent && !trend.isCompounding ? LEVEL_WEIGHT * TRUSTED_DEVIATIONS : undefined;
  const kinds = kindsFor(trend);
  const forecasterOn = (
    on: "levels" | "changes" | "the latest changes",
    withOthers: boolean,
  ): RidgeForecaster => {
    const codeOf = (code: LagChannel, c: number): LagChannel => {
      if (c !== own) return withOthers ? code : { ...code, edges: new Int32Array() };
      if (on === "levels") return { ...code, levelScale: LEVEL_WEIGHT * code.levelScale, levelLimit };
      return {
        ...code,
        levelScale: 0,
        edges: on === "changes" ? code.edges : code.edges.slice(0, LATEST_ROWS),
      };
    };
    return {
      name: `autoregression on ${on}${withOthers ? " with all inputs" : ""}`,
      encoders: [{ ...lags, channels: lags.channels.map(codeOf) }, ...(withOthers ? plain : [])],
      significance: { ...(on === kinds[0] ? USUAL_SIGNIFICANCE : FOR_A_SUBMODEL), first: leastT(trend) },
    };
  };
  const choices = channels.length + columns.length > 1 ? [false, true] : [false];
  return [
    ...choices.flatMap((withOthers) => kinds.map((on) => forecasterOn(on, withOthers))),
    forecasterOn("the latest changes", false),
  ];
}

/** Changes alone fall ever further behind a trend that gathers pace, which near held-out windows hide. */
function kindsFor({ isPresent, isSteady, isCertain }: Trend): ("levels" | "changes")[] {
  if (isSteady) return ["changes"];
  return isPresent && isCertain ? ["levels"] : ["levels", "changes"];
}

function leastT({ isPresent, isCertain }: Trend): number {
  if (isCertain) return -Infinity;
  return isPresent ? T_IN_A_TREND : USUAL_SIGNIFICANCE.first;
}

async function bestRbf(problem: Problem, { isSteady }: Trend): Promise<RidgeForecaster | undefined> {
  const { dataset, seed } = problem;
  const sample = subProblem(problem, spreadCases(dataset.size, SAMPLE_CASES));
  const folds = makeFolds(sample, 2).slice(0, 1);
  if (folds.length === 0) return undefined;
  const centresOf = (cases: Int32Array): Int32Array =>
    new Random(seed).shuffle(cases.slice()).slice(0, RBF_CASES);
  const centres = centresOf(folds[0].training);
  const choices = {
    recent: [1, 1 / 4, 1 / 16].filter((part) => part === 1 || 4 * part * rowsOf(dataset) > 2),
    alone: dataset.channels.length > 1 ? [false] : [],
    relative: [true],
    bandwidth: [0.25, 4],
  };
  const { settings } = await coordinateSearch<RbfSettings, Forecaster>(
    { recent: 1, relative: isSteady, alone: true, bandwidth: 1 },
    choices,
    (tried) =>
      fitForecaster({ problem: sample, folds }, rbfForecaster(sample.dataset, centres, tried), RBF_PENALTIES),
    1,
  );
  return rbfForecaster(dataset, centresOf(range(0, dataset.size)), settings);
}

/** Forecasts from a window's RBF features, which captures what is not linear. */
function rbfForecaster(
  whole: Dataset,
  centres: Int32Array,
  { recent, relative, alone, bandwidth }: RbfSettings,
): RidgeForecaster {
  const own = ownChannel(whole);
  const rows = rowsOf(whole);
  const kept = Math.min(rows, Math.max(2, Math.round(recent * rows)));
  const transform = relative ? "relative" : undefined;
  const dataset = transformed(subset(whole, centres), transform);
  const { channels } = dataset;
  const latest = (channel: Channel): { start: number; end: number } => ({
    start: (timeRange(channel).start * (kept - 1)) / Math.max(1, rows - 1),
    end: 0,
  });
  const size = Math.min(
    kept,
    MOST_STEPS.each,
    alone ? Infinity : Math.ceil(MOST_STEPS.all / channels.length),
  );
  const isUsed = (c: number): boolean => !alone || c === own;
  const sizes = channels.map((_, c) => (isUsed(c) ? size : 1));
  const binnedMeans = fitBinnedMeans(
    dataset,
    sizes,
    { derivative: 0, scatter: false, stretch: false },
    latest,
  );
  const inputs = [
    {
      ...binnedMeans,
      channels: binnedMeans.channels.map((code, c) => (isUsed(c) ? code : { ...code, scale: 0 })),
    },
  ];
  return {
    name: `RBF on the ${relative ? "changes" : "levels"} of the last ${counted(kept, "row")}`,
    encoders: [
      fitRbf(inputs, encodeInputs(inputs, dataset), { squared: true, bandwidth }),
      latestLags(whole, relative),
    ],
    transform,
    significance: FOR_RBF,
  };
}

/** With these beside them, the centres of an RBF model need only explain what is not linear. */
function latestLags(dataset: Dataset, relative: boolean): LagsEncoder {
  const rows = Math.min(rowsOf(dataset), ROWS_BESIDE_RBF);
  const own = ownChannel(dataset);
  const lags = lagsOf(
    dataset,
    dataset.channels.map((_, c) => (c === own ? lagEdges(rows, rows) : new Int32Array())),
  );
  return relative ? { ...lags, channels: lags.channels.map((code) => ({ ...code, levelScale: 0 })) } : lags;
}
