import { InputError, OptionError } from "../../common/errors.js";
import { Random } from "../../common/random.js";
import { counted } from "../../common/text.js";
import { take } from "../../data/dataset.js";
import type { Fold } from "../../data/splits.js";
import { type Fit, type Problem, subProblem } from "../../ensemble/problem.js";
import { blend, chooseShares } from "../../ensemble/weights.js";
import { fitColumns } from "../../features/columns.js";
import { encodedWidth } from "../../features/encoder.js";
import { type Algebra, withAlgebra } from "../../kernels/algebra.js";
import { type Matrix, spreadCases, takeRows } from "../../math/matrix.js";
import type { TrainSettings } from "../../training/options.js";
import { compactView } from "./compact.js";
import { MOST_NETWORK_INPUTS, networkView } from "./feed-forward.js";
import { slidingView } from "./sliding.js";
import { type Candidate, someFolds, Trial } from "./validation.js";
import { WholeCurveViews } from "./whole-curve.js";

/** Up to this many cases are solved exactly, with a cases × cases matrix. More are worked in blocks. */
const MOST_EXACT_CASES = 3000;
/** With more, the views are chosen on a sample of this many, and blended on at most this many others. */
const SAMPLE_CASES = 1500;
const MOST_HELD_OUT = 3000;
/** Working in blocks needs an inputs × inputs matrix. */
const MOST_BLOCK_INPUTS = 5000;
/**
 * What a view's whole share costs, in cases' errors. Sliding neurons are the best view of most curves'
 * classes, and a rival's luck on a few cases should not displace them. Otherwise the views are equals.
 */
const DOUBT = { rival: 30, even: 20 };
/** For classes, a whole-curve view that starts this many times worse than the sliding neurons is not refined. */
const HOPELESS = 1.3;

/** Fits several views of the cases, and blends those that help on held-out ones. */
export function fitAuto(problem: Problem, settings: TrainSettings): Promise<Fit> {
  return withAlgebra(async (algebra) => {
    if (problem.dataset.size > MOST_EXACT_CASES) return fitMany(problem, settings, algebra);
    const trial = new Trial(problem, algebra);
    return fitOf(await untilAborted(views(trial, settings), problem), trial);
  });
}

async function fitMany(problem: Problem, settings: TrainSettings, algebra: Algebra): Promise<Fit> {
  const columns = fitColumns(problem.dataset);
  checkWidth(encodedWidth([columns]));
  const fold = holdOut(problem);
  const sample = new Random(problem.seed).shuffle(fold.training.slice()).slice(0, SAMPLE_CASES).sort();
  const trial = new Trial(subProblem(problem, sample), algebra, columns);
  const sampled = await untilAborted(views(trial, settings), problem);
  try {
    const shares = sharesOf(sampled, trial);
    const grown: Candidate[] = [];
    for (const [k, candidate] of sampled.entries()) {
      // These two gain the most from more cases, so a sample's verdict does not rule them out.
      const learnsOn = isSliding(candidate) || isNetwork(candidate);
      if (shares[k] > 0 || learnsOn) grown.push({ ...candidate, ...(await candidate.grow(problem, fold)) });
    }
    return fitOf(grown, { problem, cases: fold.heldOut, wanted: takeRows(problem.targets, fold.heldOut) });
  } catch (error) {
    if (!problem.signal?.aborted) throw error;
    return { ...fitOf(sampled, trial), heldOut: undefined };
  }
}

async function* views(trial: Trial, settings: TrainSettings): AsyncGenerator<Candidate> {
  const { dataset, classes, onProgress } = trial.problem;
  const { model, neurons } = settings;
  const hasCurves = dataset.channels.length > 0;
  if (!hasCurves && (neurons !== undefined || model === "sliding")) {
    throw new OptionError(
      neurons ? "neurons" : "model",
      "needs curves to slide along, and this data is a table.",
    );
  }
  const slide = (): Promise<Candidate> =>
    neurons ? compactView(trial, neurons, settings) : slidingView(trial);
  if (model === "sliding") return yield await slide();

  // The quickest view comes first, so that an interrupted run has something to keep.
  const whole = new WholeCurveViews(trial);
  const plain = await whole.plain();
  yield plain;
  const sliding = hasCurves ? await slide() : undefined;
  if (sliding) yield sliding;

  const report = (fraction: number): void => onProgress?.({ stage: "trying other views", fraction });
  const favourite = classes && sliding;
  report(0);
  const linear = await whole.linear(
    favourite ? { rounds: 1, giveUpAbove: HOPELESS * favourite.error } : { rounds: 2 },
  );
  if (linear !== plain) yield linear;
  if (neurons) return;
  report(1 / 3);
  yield await whole.radial({ rounds: favourite ? 0 : 2 });
  report(2 / 3);
  const inputs = encodedWidth(trial.columns());
  if (inputs > 0 && inputs <= MOST_NETWORK_INPUTS) yield await networkView(trial);
}

/** The views that finish before the problem's signal aborts, provided that there is one. */
async function untilAborted(
  candidates: AsyncGenerator<Candidate>,
  { signal }: Problem,
): Promise<Candidate[]> {
  const finished: Candidate[] = [];
  try {
    for await (const candidate of candidates) if (candidate.error < Infinity) finished.push(candidate);
  } catch (error) {
    if (!signal?.aborted || finished.length === 0) throw error;
  }
  return finished;
}

type Judged = { problem: Problem; cases: Int32Array; wanted: Matrix };

function isSliding({ encoders }: Candidate): boolean {
  return encoders[0].kind === "sliding";
}

function isNetwork({ network }: Candidate): boolean {
  return network.layers[0].activation !== "linear";
}

function sharesOf(candidates: Candidate[], { problem, wanted }: Judged): number[] {
  const favourite = problem.classes && candidates.find(isSliding);
  const least = Math.min(...candidates.map(({ error }) => error));
  const doubts = candidates.map((candidate) => {
    if (!favourite) return DOUBT.even * least;
    return candidate === favourite ? 0 : DOUBT.rival * favourite.error;
  });
  return chooseShares(
    candidates.map(({ heldOut }) => heldOut),
    wanted,
    doubts,
  );
}

function fitOf(candidates: Candidate[], judged: Judged): Fit {
  const shares = sharesOf(candidates, judged);
  const members = candidates
    .map(({ name, encoders, network }, k) => ({ name, encoders, network, share: shares[k] }))
    .filter(({ share }) => share > 0)
    .sort((a, b) => b.share - a.share);
  const outputs = blend(
    candidates.map(({ heldOut }) => heldOut),
    shares,
  );
  const run = candidates.find((candidate, k) => candidate.run && shares[k] > 0)?.run;
  return { members, heldOut: { cases: judged.cases, outputs }, trainer: "ridge", ...run };
}

/** One fold, of which at most `MOST_HELD_OUT` cases are scored. */
function holdOut(problem: Problem): Fold {
  const { size } = problem.dataset;
  const count = Math.min(Math.max(5, Math.ceil(size / MOST_HELD_OUT)), 20);
  const folds = someFolds(problem, count);
  const misfit = ({ heldOut }: Fold): number => Math.abs(Math.log((heldOut.length * count) / size));
  const { training, heldOut } = problem.timeline
    ? folds[0]
    : folds.reduce((a, b) => (misfit(b) < misfit(a) ? b : a));
  return { training, heldOut: take(heldOut, spreadCases(heldOut.length, MOST_HELD_OUT)) };
}

function checkWidth(inputs: number): void {
  if (inputs <= MOST_BLOCK_INPUTS) return;
  throw new InputError(
    `With more than ${counted(MOST_EXACT_CASES, "case")}, the automatic model has a limit of ${counted(MOST_BLOCK_INPUTS, "input")} from plain columns, and these give ${inputs}; use --ignore, or --model feedforward.`,
  );
}
