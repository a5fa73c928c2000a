// A ridge on RBF features of a window, for series whose dynamics are far from linear.
import { yieldToEventLoop } from "../../common/pauses.js";
import { Random } from "../../common/random.js";
import { counted } from "../../common/text.js";
import { timeRange } from "../../data/channels.js";
import { type Channel, type Dataset, subset } from "../../data/dataset.js";
import { type Fold, makeFolds } from "../../data/splits.js";
import { targetNames } from "../../data/targets.js";
import { rowsIn, type Windows } from "../../data/windows/windowing.js";
import { coordinateSearch } from "../../ensemble/coordinate-search.js";
import { type Member, networkMember } from "../../ensemble/member.js";
import { type Fit, type Problem, subProblem } from "../../ensemble/problem.js";
import type { BaseModel } from "../../ensemble/select.js";
import { fitBinnedMeans } from "../../features/binned-means.js";
import { encodeOnThreads } from "../../features/encode-on-threads.js";
import { fitLags, type LagsEncoder } from "../../features/lags.js";
import { fitRbf, RBF_CASES } from "../../features/rbf.js";
import { transformed } from "../../features/transforms.js";
import { fitRidgeOnFolds } from "../../learners/ridge/folds.js";
import { RBF_PENALTIES } from "../../learners/ridge/penalty.js";
import { range, spreadCases } from "../../math/matrix.js";
import { withAlgebra } from "../../parallel/with-algebra.js";

const ROWS_BESIDE_RBF = 8;
/** The most steps of one channel, and of all together. */
const MOST_STEPS = { each: 48, all: 256 };
/** The settings are chosen on at most this many windows. */
const SAMPLE_CASES = 2000;

interface RbfSettings {
  /** The fraction of the window, counted from its end, that is compared. */
  recent: number;
  relative: boolean;
  /** Compare only the channel to forecast. */
  alone: boolean;
  bandwidth: number;
}

type RbfInputs = Pick<Member, "name" | "encoders" | "transform">;

/** A series that `wanders` will leave the levels of training, so only its changes are compared. Too few windows give nothing. */
export async function fitRbfWindows(problem: Problem, wanders: boolean): Promise<Fit | undefined> {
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
  const { settings } = await coordinateSearch<RbfSettings, BaseModel>(
    { recent: 1, relative: wanders, alone: true, bandwidth: 1 },
    choices,
    async (tried) => fitRidge(sample, folds, await rbfForecaster(sample.dataset, centres, tried)),
    1,
  );
  const inputs = await rbfForecaster(dataset, centresOf(range(0, dataset.size)), settings);
  const { members } = await fitRidge(problem, makeFolds(problem, 2).slice(0, 1), inputs);
  return { members };
}

async function fitRidge(
  { dataset, targets, threads, signal }: Problem,
  folds: Fold[],
  { name, encoders, transform }: RbfInputs,
): Promise<BaseModel> {
  const setup = { encoders, dataset: transformed(dataset, transform), targets };
  const fit = await withAlgebra(
    (algebra) => fitRidgeOnFolds(algebra, setup, folds, RBF_PENALTIES, { threads, signal }),
    threads,
  );
  return { ...fit, members: [{ ...networkMember(name, encoders, fit.network), transform }] };
}

function ownChannel({ channels, target }: Dataset): number {
  return channels.findIndex(({ name }) => target && name === targetNames(target)[0]);
}

function rowsOf({ windows }: Dataset): number {
  const { window, spacing } = (windows as Windows).windowing;
  return rowsIn(window, spacing);
}

async function rbfForecaster(
  whole: Dataset,
  centres: Int32Array,
  { recent, relative, alone, bandwidth }: RbfSettings,
): Promise<RbfInputs> {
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
  await yieldToEventLoop();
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
  const encoded = await encodeOnThreads(inputs, dataset, { threads: 1 });
  return {
    name: `RBF on the ${relative ? "changes" : "levels"} of the last ${counted(kept, "row")}`,
    encoders: [fitRbf(inputs, encoded, { squared: true, bandwidth }), latestLags(whole, relative)],
    transform,
  };
}

/** With these beside them, the centres of an RBF model need only explain what is not linear. */
function latestLags(dataset: Dataset, relative: boolean): LagsEncoder {
  const rows = Math.min(rowsOf(dataset), ROWS_BESIDE_RBF);
  const own = ownChannel(dataset);
  const { window, spacing } = (dataset.windows as Windows).windowing;
  const edges = dataset.channels.map((_, c) => range(1, c === own ? rows + 1 : 1));
  const lags = fitLags(dataset, edges, "seconds" in window ? spacing : undefined);
  return relative ? { ...lags, channels: lags.channels.map((code) => ({ ...code, levelScale: 0 })) } : lags;
}
