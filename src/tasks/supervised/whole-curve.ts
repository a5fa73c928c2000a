// Linear and RBF models of the whole curve at once, and of the plain columns with it.
// They see a curve's level, which sliding neurons barely do.
import { timeRange } from "../../data/channels.js";
import type { Channel } from "../../data/dataset.js";
import { type Choices, coordinateSearch } from "../../ensemble/coordinate-search.js";
import { networkMember } from "../../ensemble/member.js";
import type { Candidate } from "../../ensemble/select.js";
import { type BinnedMeansEncoder, fitBinnedMeans, type Preprocessing } from "../../features/binned-means.js";
import type { ColumnsEncoder } from "../../features/columns.js";
import { encodeOnThreads } from "../../features/encode-on-threads.js";
import { encodedWidth } from "../../features/encoder.js";
import { fitAdaptiveRidge } from "../../learners/ridge/adaptive.js";
import type { RidgeFit } from "../../learners/ridge/fit.js";
import { LINEAR_PENALTIES } from "../../learners/ridge/penalty.js";
import { type Matrix, spreadCases } from "../../math/matrix.js";
import { averageOf, lessOptimistic } from "./average.js";
import { DEFAULTS } from "./defaults.js";
import { fitRbfOn } from "./rbf.js";
import type { Refittable, Validation } from "./validation.js";

/** A derivative or scatter correction needs a curve of at least this many bins. */
const FEWEST_TO_PREPROCESS = 8;

type Input = BinnedMeansEncoder | ColumnsEncoder;

/** How whole curves are binned. `thinning` divides the most bins that their readings support. */
interface Binning extends Preprocessing {
  thinning: number;
}

/** The encoders of a binning, and what they give for the cases. */
interface Encoded {
  inputs: Input[];
  rows: Matrix;
}

/** Models often share a binning, so the latest few are kept. */
const KEPT_BINNINGS = 3;
const latest = new WeakMap<Validation, Map<string, Promise<Encoded>>>();
const plainModels = new WeakMap<Validation, Promise<Refittable>>();

/** Beside favoured sliding neurons, tuning these models gains nothing. Only classes have a favourite to wait for. */
async function hasFavoured(
  { problem }: Validation,
  earlier: Promise<readonly Refittable[]>,
): Promise<boolean> {
  return problem.classes !== undefined && (await earlier).some(({ isFavoured }) => isFavoured);
}

/** Ridge regression on the curves as they are, which is quick. */
export const linear: Candidate<Validation, Refittable> = {
  fit: plainLinear,
};

/**
 * The same under other preprocessing and numbers of bins, and with adaptive penalties. On few cases the best
 * of many is mostly the luckiest, so the better ones are averaged.
 */
export const tunedLinear: Candidate<Validation, Refittable> = {
  async fit(validation, earlier) {
    if (await hasFavoured(validation, earlier)) return undefined;
    const plain = await plainLinear(validation);
    const { start, choices } = searchSpace(validation);
    const tried: Refittable[] = [];
    const tryOut = async (binning: Binning): Promise<Refittable> => {
      if (binning === start) return plain;
      const model = await fitLinear(validation, binning);
      tried.push(model);
      return model;
    };
    const { settings, result } = await coordinateSearch(start, choices, tryOut, DEFAULTS.rounds);
    if (await mayAdapt(validation, result, earlier)) {
      const binnings = [settings, { ...settings, thinning: 1 }, { ...start, thinning: 1 }];
      for (const binning of new Map(binnings.map((each) => [JSON.stringify(each), each])).values())
        tried.push(await fitAdaptive(validation, binning));
    }
    return tried.length > 0
      ? lessOptimistic(averageOf(tried, validation.wanted), validation.wanted, DEFAULTS.optimism.linear)
      : undefined;
  },
};

/** Ridge regression on RBF features. */
export const rbf: Candidate<Validation, Refittable> = {
  async fit(validation, earlier) {
    const { start, choices } = searchSpace(validation);
    const isTable = validation.problem.dataset.channels.length === 0;
    const { result } = await coordinateSearch(
      { ...start, squared: false, bandwidth: 1 },
      { ...choices, ...DEFAULTS.kernel },
      async (settings) => {
        const { inputs, rows } = await encoded(validation, settings);
        return fitRbfOn(validation, describe(inputs), inputs, settings, rows);
      },
      DEFAULTS.rounds,
      // Preprocessing can take a curve's model from last to first.
      async (first) =>
        isTable ? validation.lag(first, await earlier) < 1 : !(await hasFavoured(validation, earlier)),
    );
    if (isTable || (await hasFavoured(validation, earlier))) return result;
    return lessOptimistic(result, validation.wanted, DEFAULTS.optimism.rbf);
  },
};

function plainLinear(validation: Validation): Promise<Refittable> {
  const model = plainModels.get(validation) ?? fitLinear(validation, searchSpace(validation).start);
  plainModels.set(validation, model);
  return model;
}

/** Each channel's most bins. */
function sizesOf(channels: Channel[]): number[] {
  const most = Math.min(DEFAULTS.bins.each, Math.ceil(DEFAULTS.bins.all / channels.length));
  return channels.map(({ length }) => length.reduce((size, own) => Math.max(size, Math.min(own, most)), 1));
}

function searchSpace({ problem: { dataset } }: Validation): { start: Binning; choices: Choices<Binning> } {
  const longest = Math.max(0, ...sizesOf(dataset.channels));
  const { stretch, scatter, derivative } = DEFAULTS.preprocessing;
  const isLong = longest >= FEWEST_TO_PREPROCESS;
  const thinning = DEFAULTS.thinnings.find((by) => longest <= by * DEFAULTS.bins.usual) ?? 1;
  return {
    start: { stretch: false, scatter: false, derivative: 0, thinning },
    choices: {
      stretch: dataset.channels.some(isRagged) ? stretch : [],
      scatter: isLong ? scatter : [],
      derivative: isLong ? derivative : [],
      thinning: DEFAULTS.thinnings.filter((by) => longest >= 2 * by),
    },
  };
}

async function fitLinear(validation: Validation, binning: Binning): Promise<Refittable & RidgeFit> {
  const { inputs, rows } = await encoded(validation, binning);
  return validation.ridge(`linear in ${describe(inputs)}`, inputs, rows, LINEAR_PENALTIES);
}

/** Adaptive penalties help where cases are few, bins many, and a linear model is not far behind the others. */
async function mayAdapt(
  { whole }: Validation,
  linear: Refittable,
  others: Promise<readonly Refittable[]>,
): Promise<boolean> {
  const { cases, bins, errorRatio } = DEFAULTS.adaptive;
  return (
    whole.size <= cases &&
    sizesOf(whole.channels).some((size) => size >= bins) &&
    (await others).every(({ error }) => linear.error <= errorRatio * error)
  );
}

async function fitAdaptive(validation: Validation, binning: Binning): Promise<Refittable> {
  const { problem, cases } = validation;
  const { penalty, members, refit } = await fitLinear(validation, binning);
  const [{ name, encoders }] = members;
  const data = { features: (await encoded(validation, binning)).rows, targets: problem.targets };
  const holdOut = { folds: validation.folds(DEFAULTS.adaptive.folds), cases };
  const fit = await validation.withAlgebra((algebra) =>
    fitAdaptiveRidge(algebra, data, holdOut, penalty, LINEAR_PENALTIES, problem.signal),
  );
  return { ...fit, members: [networkMember(`adaptive ${name}`, encoders, fit.network)], refit };
}

function encoded(validation: Validation, binning: Binning): Promise<Encoded> {
  const encode = async (): Promise<Encoded> => {
    const inputs = inputsOf(validation, binning);
    const { dataset, threads } = validation.problem;
    return { inputs, rows: await encodeOnThreads(inputs, dataset, { threads }) };
  };
  const key = [binning.thinning, binning.derivative, binning.scatter, binning.stretch].join();
  const known = latest.get(validation) ?? new Map<string, Promise<Encoded>>();
  const made = known.get(key) ?? encode();
  known.delete(key);
  latest.set(validation, new Map([...known.set(key, made)].slice(-KEPT_BINNINGS)));
  return made;
}

function inputsOf(validation: Validation, { thinning, derivative, scatter, stretch }: Binning): Input[] {
  const { dataset } = validation.problem;
  if (dataset.channels.length === 0) return validation.columns();
  const sizes = sizesOf(dataset.channels).map((size) => Math.ceil(size / thinning));
  const binned = fitBinnedMeans(dataset, sizes, { derivative, scatter, stretch });
  return [binned, ...validation.columns(encodedWidth([binned]))];
}

/** Whether some case covers clearly less than the time range of all. */
function isRagged(channel: Channel): boolean {
  const { times, timeStart, length } = channel;
  const { start, end } = timeRange(channel);
  return spreadCases(length.length, 64).some(
    (i) => length[i] > 1 && times[timeStart[i] + length[i] - 1] - times[timeStart[i]] < 0.8 * (end - start),
  );
}

function describe([first, second]: Input[]): string {
  if (first.kind === "columns") return "the columns";
  const { derivative, scatter, stretch, channels } = first;
  const details = [
    `${Math.max(...channels.map(({ means }) => means.length)) + derivative} bins`,
    stretch && "stretched",
    scatter && "SNV",
    derivative > 0 && `${derivative === 1 ? "first" : "second"} derivative`,
  ];
  return `the whole curve (${details.filter(Boolean).join(", ")})${second ? " and the columns" : ""}`;
}
