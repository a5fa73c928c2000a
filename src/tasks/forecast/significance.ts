// A forecast is learned as the change from the window's last value, so an output of 0 is persistence.
// A view replaces that, or joins other views, only if held-out windows clearly speak for it.

import type { Fit, Problem } from "../../ensemble/problem.js";
import { blend, chooseShares } from "../../ensemble/weights.js";
import { fitLags } from "../../features/lags.js";
import { squaredError } from "../../learners/ridge/penalty.js";
import { type Matrix, range, rowOf, takeRows, zeros } from "../../math/matrix.js";
import { moments } from "../../math/statistics.js";

/** The held-out windows are judged in this many stretches, since neighbours err alike. */
const STRETCHES = 12;

/** What a view must gain to join: in standard errors, and as a share of the error. */
export interface Proof {
  /** Over persistence, and over other views. */
  first: number;
  further: number;
  share: number;
}

export const USUAL_PROOF: Proof = { first: 2, further: 2, share: 0 };

/** One way to forecast, tried on held-out windows. */
export interface View {
  heldOut: Matrix;
  proof: Proof;
  /** Fits it to all the windows. */
  fit(): Promise<Fit>;
}

/** Blends those of the `views` that prove themselves on the held-out `cases`. With none, the first has no share. */
export async function provenViews(problem: Problem, cases: Int32Array, views: View[]): Promise<Fit> {
  const wanted = takeRows(problem.targets, cases);
  let best = { views: [] as View[], shares: [] as number[], outputs: zeros(wanted.rows, wanted.columns) };
  for (const view of views) {
    const tried = [...best.views, view];
    const parts = tried.map(({ heldOut }) => heldOut);
    const shares = chooseShares(parts, wanted, new Array(parts.length).fill(0));
    const outputs = blend(parts, shares);
    const { first, further, share } = view.proof;
    if (
      squaredError(outputs, wanted) < (1 - share) * squaredError(best.outputs, wanted) &&
      evidence(outputs, best.outputs, wanted) > (best.views.length === 0 ? first : further)
    ) {
      best = {
        views: tried.filter((_, k) => shares[k] > 0),
        shares: shares.filter((own) => own > 0),
        outputs,
      };
    }
  }
  const fits: Fit[] = [];
  for (const view of best.views.length > 0 ? best.views : views.slice(0, 1)) fits.push(await view.fit());
  const members = fits
    .flatMap((fit, k) => fit.members.map((one) => ({ ...one, share: one.share * (best.shares[k] ?? 0) })))
    .sort((a, b) => b.share - a.share);
  return { ...fits[0], members, heldOut: { cases, outputs: best.outputs } };
}

/** For windows too few to hold any out. Persistence learns nothing, so its errors on them are honest. */
export function persistenceAlone({ dataset, targets: { rows, columns } }: Problem): Fit {
  const encoders = [
    fitLags(
      dataset,
      dataset.channels.map(() => Int32Array.of(1)),
    ),
  ];
  const inputs = dataset.channels.length;
  const layers = [{ units: columns, activation: "linear", bias: false } as const];
  const network = { inputs, layers, weights: new Float32Array(inputs * columns) };
  return {
    members: [{ name: "autoregression", encoders, network, share: 0 }],
    heldOut: { cases: range(0, rows), outputs: zeros(rows, columns) },
    trainer: "ridge",
  };
}

/** The t statistic of the gain of `ours` over `theirs`. A stretch's gain is relative, so no storm outvotes the rest. */
function evidence(ours: Matrix, theirs: Matrix, wanted: Matrix): number {
  const count = Math.min(STRETCHES, wanted.rows);
  const [own, other] = [ours, theirs].map((outputs) => {
    const errors = new Float64Array(count);
    for (let i = 0; i < wanted.rows; i++) {
      const [row, target] = [rowOf(outputs, i), rowOf(wanted, i)];
      for (let k = 0; k < row.length; k++)
        errors[Math.floor((i * count) / wanted.rows)] += (row[k] - target[k]) ** 2;
    }
    return errors;
  });
  const { mean, spread } = moments(own.map((error, k) => (other[k] - error) / (other[k] + error) || 0));
  return (mean / spread) * Math.sqrt(count - 1);
}
