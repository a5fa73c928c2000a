import { OptionError } from "../../common/errors.js";
import { type Matrix, range, takeRows } from "../../common/matrix.js";
import { Random } from "../../common/random.js";
import { subset, take } from "../../data/dataset.js";
import { encodedWidth } from "../../encoding/encoder.js";
import type { Fit, Problem } from "../fit.js";
import { renumber } from "../groups.js";
import type { TrainSettings } from "../options.js";
import { type Fold, makeFolds } from "../splits.js";
import { blend, chooseShares } from "./blend.js";
import { compactView } from "./compact.js";
import { MOST_NETWORK_INPUTS, networkView } from "./network-view.js";
import { slidingView } from "./sliding-view.js";
import { type Candidate, Trial } from "./trial.js";
import { WholeCurveViews } from "./whole-curve-views.js";

const T = (globalThis as any).T ?? {};
/** Up to this many cases are solved exactly, with a cases × cases matrix. More are worked in blocks. */
const MOST_EXACT_CASES = 3000;
/** With more, the views are chosen on a sample of this many, and blended on at most this many others. */
const SAMPLE_CASES = 1500;
const MOST_HELD_OUT = 3000;
/**
 * What a view's whole share costs, in cases' errors. Sliding neurons are the best view of most curves'
 * classes, and a rival's luck on a few cases should not displace them. Otherwise the views are equals.
 */
const DOUBT = { rival: T.doubt ?? 30, even: T.qdoubt ?? 2 };
/** For classes, a whole-curve view that starts this many times worse than the sliding neurons is not refined. */
const HOPELESS = T.hopeless ?? 1.3;

/** Fits several views of the cases, and blends those that help on held-out ones. */
export async function fitAuto(problem: Problem, settings: TrainSettings): Promise<Fit> {
  if (problem.dataset.size <= MOST_EXACT_CASES) {
    const trial = new Trial(problem);
    return fitOf(await untilAborted(views(trial, settings), problem), trial);
  }
  const fold = holdOut(problem);
  const trial = new Trial(sampleOf(problem, fold.training));
  const sampled = await untilAborted(views(trial, settings), problem);
  try {
    const shares = sharesOf(sampled, trial);
    const grown: Candidate[] = [];
    for (const [k, candidate] of sampled.entries()) {
      if (shares[k] > 0 || isSliding(candidate))
        grown.push({ ...candidate, ...(await candidate.grow(problem, fold)) });
    }
    return fitOf(grown, { problem, cases: fold.heldOut, wanted: takeRows(problem.targets, fold.heldOut) });
  } catch (error) {
    if (!problem.signal?.aborted) throw error;
    return { ...fitOf(sampled, trial), heldOut: undefined };
  }
}

async function* views(trial: Trial, settings: TrainSettings): AsyncGenerator<Candidate> {
  const { dataset, classes, onProgress } = trial.problem;
  const { neurons } = settings;
  const compact = neurons !== undefined;
  let giveUpAbove = Infinity;
  if (dataset.channels.length > 0) {
    const sliding = compact ? await compactView(trial, neurons, settings) : await slidingView(trial);
    yield sliding;
    if (classes) giveUpAbove = HOPELESS * sliding.error;
  } else if (compact || settings.model === "sliding") {
    throw new OptionError(
      compact ? "neurons" : "model",
      "needs curves to slide along, and this data is a table.",
    );
  }
  if (settings.model === "sliding") return;

  const whole = new WholeCurveViews(trial);
  const effort = { rounds: classes ? 1 : 2, giveUpAbove };
  onProgress?.({ stage: "trying other views", fraction: 0 });
  yield await whole.linear(effort);
  if (compact) return;
  onProgress?.({ stage: "trying other views", fraction: 1 / 3 });
  yield await whole.radial(classes && !T.climbRadial && dataset.channels.length > 0 ? { rounds: 0 } : effort);
  const inputs = encodedWidth(trial.columns());
  onProgress?.({ stage: "trying other views", fraction: 2 / 3 });
  if (inputs > 0 && inputs <= MOST_NETWORK_INPUTS) yield await networkView(trial);
}

/** The views that finish before the problem's signal aborts, provided that there is one. */
async function untilAborted(
  candidates: AsyncGenerator<Candidate>,
  { signal }: Problem,
): Promise<Candidate[]> {
  const finished: Candidate[] = [];
  try {
    for await (const candidate of candidates) finished.push(candidate);
  } catch (error) {
    if (!signal?.aborted || finished.length === 0) throw error;
  }
  return finished;
}

type Judged = { problem: Problem; cases: Int32Array; wanted: Matrix };

function isSliding({ encoders }: Candidate): boolean {
  return encoders[0].kind === "sliding";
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
  T.hook?.(candidates, judged);
  const shares = sharesOf(candidates, judged);
  const members = candidates
    .map(({ name, encoders, network }, k) => ({ name, encoders, network, share: shares[k] }))
    .filter(({ share }) => share > 0)
    .sort((a, b) => b.share - a.share);
  const outputs = blend(
    candidates.map(({ heldOut }) => heldOut),
    shares,
  );
  const tuning = candidates.find((candidate, k) => candidate.tuning && shares[k] > 0)?.tuning;
  const descends = members.some(({ network }) => network.layers[0].activation !== "linear");
  const trainer = tuning?.trainer ?? (descends ? "lbfgs" : "ridge");
  return { members, heldOut: { cases: judged.cases, outputs }, trainer, history: tuning?.history };
}

/** One fold of whole groups. Where groups are too large for that, only some of the fold is scored. */
function holdOut(problem: Problem): Fold {
  const count = Math.max(5, Math.ceil(problem.dataset.size / MOST_HELD_OUT));
  const [fold] = [
    ...makeFolds(problem, count).slice(0, 1),
    ...makeFolds({ ...problem, groups: range(0, problem.dataset.size) }, count),
  ];
  return fold;
}

function sampleOf(problem: Problem, among: Int32Array): Problem {
  const cases = new Random(problem.seed).shuffle(among.slice()).slice(0, SAMPLE_CASES).sort();
  return {
    ...problem,
    dataset: subset(problem.dataset, cases),
    targets: takeRows(problem.targets, cases),
    classes: problem.classes && take(problem.classes, cases),
    groups: renumber(take(problem.groups, cases)),
  };
}
