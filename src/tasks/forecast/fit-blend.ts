// Backtests the candidates for one target, weighs them, and fits those that are kept to all of the past.
import { mapWithPauses, yieldToEventLoop } from "../../common/pauses.js";
import { concatenate } from "../../data/channels.js";
import { pieces, range } from "../../math/matrix.js";
import { overlap } from "../../parallel/overlap.js";
import type { Job } from "../fitter.js";
import { type Backtest, backtestOf } from "./backtest.js";
import type { Blend } from "./blend.js";
import type { ForecastCandidate, Trained } from "./candidate.js";
import { candidatesFor, usesWindows } from "./candidates.js";
import type { Design } from "./design.js";
import { fitDesign, windowDesign } from "./fit-design.js";
import { fitSpread } from "./fit-spread.js";
import { forecastWith } from "./forecasters.js";
import { blended, blendWeights, lossOf, scaledErrors } from "./weights.js";

/** The blend must remove this fraction of the loss of persistence, divided by the root of the independent errors. */
const LEAST_GAIN = 0.15;
/** After an abort, a backtest has at most this fraction of its usual limit of origins. */
const FRACTION_AFTER_ABORT = 0.1;
/** So many held-out rows are forecast between pauses. */
const ROWS_AT_ONCE = 512;

interface Tried {
  candidate: ForecastCandidate;
  /** As it was fitted at the latest cutoff. */
  trained: Trained;
  /** For the held-out rows. */
  forecasts: Float64Array;
}

type FittedBlend = { blend: Blend } & Omit<Trained, "forecaster">;

export async function fitBlend(job: Job<unknown>, target: number): Promise<FittedBlend> {
  const design = await fitDesign(job.dataset, target);
  const fitted = await fitOn(design, job, target === 0);
  const { specification } = job;
  const short =
    !usesWindows(specification) && !specification.signal?.aborted && windowDesign(design, job.dataset);
  if (!short) return fitted;
  const { blend, ...windowModel } = await fitOn(short.design, job, false);
  return {
    ...(fitted.members.length > 0 ? fitted : windowModel),
    blend: { ...fitted.blend, short: { below: short.below, blend } },
  };
}

/** An abort stops the `isFirst` blend's backtest. It only shortens a later one's, which is needed to keep the earlier blends. */
async function fitOn(design: Design, job: Job<unknown>, isFirst: boolean): Promise<FittedBlend> {
  const { dataset, specification } = job;
  const { signal, onProgress, chosenBy } = specification;
  const cutoffs = chosenBy === undefined ? Infinity : 1;
  const backtest = await backtestOf(design, dataset, specification, cutoffs).catch((error) => {
    if (isFirst || !signal?.aborted) throw error;
    return backtestOf(
      design,
      dataset,
      { ...specification, signal: undefined },
      cutoffs,
      FRACTION_AFTER_ABORT,
    );
  });
  const candidates = candidatesFor(job).filter((candidate) => candidate.applies?.(backtest) ?? true);
  const unlessStopped = (error: unknown): undefined => {
    if (!signal?.aborted) throw error;
  };
  let done = 0;
  onProgress?.({ stage: "backtesting forecasters", fraction: 0 });
  const tryEach = candidates.map((candidate) => async () => {
    const own = await tryOut(candidate, backtest, job).catch(unlessStopped);
    onProgress?.({ stage: "backtesting forecasters", fraction: ++done / candidates.length });
    return own;
  });
  const tried = (await overlap(tryEach, threadsOf(job))).filter((own) => own !== undefined);
  await yieldToEventLoop();
  const weights = await weightsOf(tried, backtest);
  const everything = { rows: range(0, backtest.actual.length), back: 0, next: range(0, 0) };
  const refits = tried.map(({ candidate, trained }, k) => async () => {
    const refit = signal?.aborted
      ? undefined
      : await candidate.fit(backtest, { ...everything, earlier: trained }, job).catch(unlessStopped);
    return { ...(refit ?? trained), weight: weights[k] };
  });
  const kept = await overlap(
    refits.filter((_, k) => weights[k] !== 0),
    threadsOf(job),
  );
  kept.sort((a, b) => b.weight - a.weight);
  await yieldToEventLoop();
  const spread = await fitSpread(
    backtest,
    blended(
      tried.map(({ forecasts }) => forecasts),
      weights,
    ),
  );
  await yieldToEventLoop();
  // The window models become one forecaster, whose members share its weight.
  const windows = kept.filter(({ members }) => members.length > 0);
  const share = windows.reduce((sum, { weight }) => sum + weight, 0);
  const forecasters = kept
    .filter((one) => !windows.includes(one, 1))
    .map((one) => ({ forecaster: one.forecaster, weight: one === windows[0] ? share : one.weight }));
  const members = windows.flatMap(({ members, weight }) =>
    members.map((member) => ({ ...member, weight: (member.weight * weight) / share })),
  );
  return {
    blend: { design, forecasters, spread },
    members,
    decoder: windows[0]?.decoder,
    run: windows[0]?.run,
  };
}

/** The threads among which fits may overlap. A network's trainer uses them all itself, or the GPU. */
function threadsOf({ specification }: Job<unknown>): number {
  return usesWindows(specification) ? 1 : specification.threads;
}

async function tryOut(
  candidate: ForecastCandidate,
  backtest: Backtest,
  job: Job<unknown>,
): Promise<Tried | undefined> {
  const { table, cutoffs, heldOut } = backtest;
  const forecasts = new Float64Array(heldOut.length);
  let latest: Trained | undefined;
  let at = 0;
  for (const { training, heldOut: rows, back } of cutoffs) {
    const trained = await candidate.fit(backtest, { rows: training, back, next: rows, earlier: latest }, job);
    const base = Float64Array.from(rows, (r) => table.base[r]);
    const own = trained
      ? concatenate(
          await mapWithPauses(pieces(rows, ROWS_AT_ONCE), (some) =>
            forecastWith(trained.forecaster, table, some, trained),
          ),
        )
      : base;
    const loss = (some: Float64Array): number => lossOf(backtest, rows, scaledErrors(backtest, rows, some));
    if (!latest && (!trained || (candidate.isCostly && !(loss(own) < loss(base))))) return undefined;
    latest ??= trained;
    forecasts.set(own, at);
    at += rows.length;
  }
  latest ??= await candidate.fit(backtest, { rows: range(0, 0), back: Infinity, next: range(0, 0) }, job);
  return latest && forecasts.every(Number.isFinite) ? { candidate, trained: latest, forecasts } : undefined;
}

/** The first is persistence, which stands alone unless the blend clearly beats it. */
async function weightsOf(tried: readonly Tried[], backtest: Backtest): Promise<number[]> {
  const { heldOut, independent } = backtest;
  const errors = tried.map(({ forecasts }) => scaledErrors(backtest, heldOut, forecasts));
  const weights = await blendWeights(
    backtest,
    errors,
    tried.map(({ candidate }) => candidate.prior),
  );
  const [ours, naive] = [blended(errors, weights), errors[0]].map((own) => lossOf(backtest, heldOut, own));
  return ours < naive * (1 - LEAST_GAIN / Math.sqrt(independent))
    ? weights
    : tried.map((_, k) => Number(k === 0));
}
