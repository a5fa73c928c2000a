import { Random } from "../../common/random.js";
import { counted } from "../../common/text.js";
import { timeRange } from "../../data/channels.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { asChanges } from "../../data/readings.js";
import { makeFolds } from "../../data/splits.js";
import { targetNames } from "../../data/targets.js";
import { rowsIn, type Windows } from "../../data/windows/windowing.js";
import { climb } from "../../ensemble/coordinate-search.js";
import { type Problem, subProblem } from "../../ensemble/problem.js";
import { fitProfile } from "../../features/binned-means.js";
import { fitColumns } from "../../features/columns.js";
import { fitLags, type LagChannel, type LagsEncoder, lagEdges } from "../../features/lags.js";
import { encodeInputs, fitRadial, RADIAL_CASES } from "../../features/rbf.js";
import type { PenaltyRange } from "../../learners/ridge/penalty.js";
import { range, spreadCases } from "../../math/matrix.js";
import { Backtest, type Design } from "./backtest.js";
import { type Proof, USUAL_PROOF, type View } from "./significance.js";
import { type Trend, trendOf } from "./trend.js";

/** The most lags of the channel to forecast, and of all the others together. */
const MOST_LAGS = { own: 384, others: 256 };
/** The last value is penalised far less than the lags, so a strong penalty leaves a first-order autoregression. */
const LEVEL_EMPHASIS = 10;
/** A doubtful gain of pace goes on only this far from the mean level: about one training range beyond its end. */
const TRUSTED_DEVIATIONS = 5;
const LINEAR_PENALTIES: PenaltyRange = { least: -10, usual: -1, most: 5 };
const RADIAL_PENALTIES: PenaltyRange = { least: -9, usual: -3, most: 2 };
const LATEST_ROWS = 3;
/** The first autoregression can learn all that those on fewer inputs can, so it is not displaced lightly. */
const PROOF_OF_A_PART: Proof = { ...USUAL_PROOF, further: 3 };
/** A radial view cannot follow a series beyond what it has seen, so it must be clearly better, on enough windows. */
const PROOF_OF_A_RADIAL: Proof = { first: 3, further: 3, share: 0.25 };
/** Persistence lags behind a trend, so an autoregression needs fewer standard errors to displace it there. */
const PROOF_IN_A_TREND = 1.5;
const FEWEST_FOR_A_RADIAL = 200;
const ROWS_BESIDE_A_RADIAL = 8;
/** The most steps of one channel in a radial view, and of all together. */
const MOST_STEPS = { each: 48, all: 256 };
/** The radial view's settings are chosen on at most this many windows. */
const SAMPLE_CASES = 2000;

interface Closeness {
  /** The share of the window, counted from its end, that is compared. */
  recent: number;
  relative: boolean;
  /** Compare only the channel to forecast. */
  alone: boolean;
  reach: number;
}

/** The default ways to forecast, in the order in which they may join. */
export async function* usualViews(backtest: Backtest): AsyncGenerator<View> {
  const { dataset, onProgress } = backtest.problem;
  const trend = trendOf(dataset);
  const designs = autoregressions(dataset, trend);
  for (const [k, design] of designs.entries()) {
    onProgress?.({ stage: "trying forecasts", fraction: k / (2 * designs.length) });
    yield await backtest.readout(design, LINEAR_PENALTIES);
  }
  onProgress?.({ stage: "trying forecasts", fraction: 0.5 });
  const design = await bestRadial(backtest.problem, trend);
  if (design) yield await backtest.readout(design, RADIAL_PENALTIES);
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
function autoregressions(dataset: Dataset, trend: Trend): Design[] {
  const { channels, columns } = dataset;
  const own = ownChannel(dataset);
  const most = (c: number): number =>
    c === own ? MOST_LAGS.own : Math.floor(MOST_LAGS.others / (channels.length - 1));
  const edges = channels.map((_, c) => lagEdges(rowsOf(dataset), most(c)));
  const lags = lagsOf(dataset, edges);
  const plain = columns.length > 0 ? [fitColumns(dataset)] : [];
  const levelLimit =
    trend.isPresent && !trend.isCompounding ? LEVEL_EMPHASIS * TRUSTED_DEVIATIONS : undefined;
  const kinds = kindsFor(trend);
  const designOf = (on: "levels" | "changes" | "the latest changes", withOthers: boolean): Design => {
    const codeOf = (code: LagChannel, c: number): LagChannel => {
      if (c !== own) return withOthers ? code : { ...code, edges: new Int32Array() };
      if (on === "levels") return { ...code, levelGain: LEVEL_EMPHASIS * code.levelGain, levelLimit };
      return {
        ...code,
        levelGain: 0,
        edges: on === "changes" ? code.edges : code.edges.slice(0, LATEST_ROWS),
      };
    };
    return {
      name: `autoregression on ${on}${withOthers ? " with all inputs" : ""}`,
      encoders: [{ ...lags, channels: lags.channels.map(codeOf) }, ...(withOthers ? plain : [])],
      proof: { ...(on === kinds[0] ? USUAL_PROOF : PROOF_OF_A_PART), first: firstProof(trend) },
    };
  };
  const choices = channels.length + columns.length > 1 ? [false, true] : [false];
  return [
    ...choices.flatMap((withOthers) => kinds.map((on) => designOf(on, withOthers))),
    designOf("the latest changes", false),
  ];
}

/** Changes alone fall ever further behind a trend that gathers pace, which near held-out windows hide. */
function kindsFor({ isPresent, isSteady, isCertain }: Trend): ("levels" | "changes")[] {
  if (isSteady) return ["changes"];
  return isPresent && isCertain ? ["levels"] : ["levels", "changes"];
}

function firstProof({ isPresent, isCertain }: Trend): number {
  if (isCertain) return -Infinity;
  return isPresent ? PROOF_IN_A_TREND : USUAL_PROOF.first;
}

/** None for a trend that gathers pace, where even the changes leave the training range. */
async function bestRadial(problem: Problem, { isPresent, isSteady }: Trend): Promise<Design | undefined> {
  if (isPresent && !isSteady) return undefined;
  const { dataset, seed } = problem;
  const sample = subProblem(problem, spreadCases(dataset.size, SAMPLE_CASES));
  const folds = makeFolds(sample, 2).slice(0, 1);
  if (folds.length === 0 || dataset.size < FEWEST_FOR_A_RADIAL) return undefined;
  const backtest = new Backtest(sample, folds);
  const centresOf = (cases: Int32Array): Int32Array =>
    new Random(seed).shuffle(cases.slice()).slice(0, RADIAL_CASES);
  const centres = centresOf(folds[0].training);
  const choices = {
    recent: [1, 1 / 4, 1 / 16].filter((share) => share === 1 || 4 * share * rowsOf(dataset) > 2),
    alone: dataset.channels.length > 1 ? [false] : [],
    relative: [true],
    reach: [0.25, 4],
  };
  const { settings } = await climb<Closeness, View & { error: number }>(
    { recent: 1, relative: isSteady, alone: true, reach: 1 },
    choices,
    (closeness) => backtest.readout(radial(sample.dataset, centres, closeness), RADIAL_PENALTIES),
    { rounds: 1 },
  );
  return radial(dataset, centresOf(range(0, dataset.size)), settings);
}

/** Forecasts from a window's likeness to some training windows, which captures what is not linear. */
function radial(whole: Dataset, centres: Int32Array, { recent, relative, alone, reach }: Closeness): Design {
  const own = ownChannel(whole);
  const rows = rowsOf(whole);
  const kept = Math.min(rows, Math.max(2, Math.round(recent * rows)));
  const sample = subset(whole, centres);
  const channels = (relative ? asChanges(sample) : sample).channels.map((channel) => ({
    ...channel,
    range: { start: (timeRange(channel).start * (kept - 1)) / Math.max(1, rows - 1), end: 0 },
  }));
  const dataset = { ...sample, channels };
  const size = Math.min(
    kept,
    MOST_STEPS.each,
    alone ? Infinity : Math.ceil(MOST_STEPS.all / channels.length),
  );
  const isUsed = (c: number): boolean => !alone || c === own;
  const sizes = channels.map((_, c) => (isUsed(c) ? size : 1));
  const profile = fitProfile(dataset, sizes, { derivative: 0, scatter: false, stretch: false });
  const inputs = [
    { ...profile, channels: profile.channels.map((code, c) => (isUsed(c) ? code : { ...code, gain: 0 })) },
  ];
  return {
    name: `radial in the ${relative ? "changes" : "levels"} of the last ${counted(kept, "row")}`,
    encoders: [
      fitRadial(inputs, encodeInputs(inputs, dataset), { squared: true, reach }),
      latestLags(whole, relative),
    ],
    relative,
    proof: PROOF_OF_A_RADIAL,
  };
}

/** With these beside them, the centres of a radial view need only explain what is not linear. */
function latestLags(dataset: Dataset, relative: boolean): LagsEncoder {
  const rows = Math.min(rowsOf(dataset), ROWS_BESIDE_A_RADIAL);
  const own = ownChannel(dataset);
  const lags = lagsOf(
    dataset,
    dataset.channels.map((_, c) => (c === own ? lagEdges(rows, rows) : new Int32Array())),
  );
  return relative ? { ...lags, channels: lags.channels.map((code) => ({ ...code, levelGain: 0 })) } : lags;
}
