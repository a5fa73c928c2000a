// A forecast is learned as the change from the window's last value, so an output of 0 is persistence.
// Views are blended with that, and each joins only if held-out windows clearly speak for it.

import { type Matrix, range, rowOf, takeRows, zeros } from "../../common/matrix.js";
import { fitLags } from "../../encoding/lags.js";
import { moments } from "../../encoding/scaling.js";
import type { Member } from "../../model/member.js";
import { blend, chooseShares } from "../auto/blend.js";
import type { Fit, Problem } from "../fit.js";

/** The held-out windows are judged in this many stretches, since neighbours err alike. */
const STRETCHES = 12;
/** The standard errors by which a view must gain: over persistence, and over the views before it. */
const PROOF = { first: 2, further: 1 };

/** One way to forecast, tried on held-out windows. */
export interface View {
  heldOut: Matrix;
  /** Fits it to all the windows. */
  fit(): Promise<Fit>;
}

/** `views` come simplest first, and hold out `cases`. The shares that they leave go to persistence. */
export async function blendWithPersistence(problem: Problem, cases: Int32Array, views: View[]): Promise<Fit> {
  const wanted = takeRows(problem.targets, cases);
  const persistence = zeros(wanted.rows, wanted.columns);
  let best = { views: [views[0]], shares: [0], outputs: persistence };
  for (const view of views) {
    const tried = [...best.views.filter((_, k) => best.shares[k] > 0), view];
    const parts = [...tried.map(({ heldOut }) => heldOut), persistence];
    const shares = chooseShares(parts, wanted, new Array(parts.length).fill(0));
    const outputs = blend(parts, shares);
    const proof = best.outputs === persistence ? PROOF.first : PROOF.further;
    if (evidence(outputs, best.outputs, wanted) > proof) best = { views: tried, shares, outputs };
  }
  const members: Member[] = [];
  const fits: Fit[] = [];
  for (const [k, view] of best.views.entries()) {
    if (best.shares[k] === 0 && best.outputs !== persistence) continue;
    fits.push(await view.fit());
    members.push(
      ...fits[fits.length - 1].members.map((one) => ({ ...one, share: one.share * best.shares[k] })),
    );
  }
  members.sort((a, b) => b.share - a.share);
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
