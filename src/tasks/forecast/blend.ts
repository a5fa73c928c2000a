// The forecasters of one target, and the distribution of their blend's errors.
import * as v from "valibot";
import { positive } from "../../common/options.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { DEFAULT_LEVEL } from "../../ensemble/calibration.js";
import { describeMembers } from "../../ensemble/member.js";
import { pieces, range } from "../../math/matrix.js";
import type { RegressionPrediction } from "../regress/task.js";
import type { PredictOptions } from "../task.js";
import { type Design, designSchema } from "./design.js";
import { fitsDesign, forecastWith, type Weighted, type WindowModel, weightedSchema } from "./forecasters.js";
import { windowsOf } from "./series.js";
import { quantilesOf, type Spread, spreadSchema } from "./spread.js";
import { entriesOf } from "./table.js";
import { blended } from "./weights.js";

/** Cases are forecast in tables of about this many rows. */
const BLOCK_ROWS = 4096;

export interface Blend {
  design: Design;
  /** The heaviest first. */
  forecasters: Weighted[];
  spread: Spread;
  /** The blend for origins with fewer rows than `below`, as where `predict` is given little more than a window. */
  short?: { below: number; blend: Blend };
}

export const blendSchema: v.GenericSchema<Blend> = v.pipe(
  v.object({
    design: designSchema,
    forecasters: v.pipe(v.array(weightedSchema), v.minLength(1)),
    spread: spreadSchema,
    short: v.optional(v.object({ below: positive, blend: v.lazy(() => blendSchema) })),
  }),
  v.check(({ design, forecasters }) => forecasters.every(({ forecaster }) => fitsDesign(forecaster, design))),
  v.check(({ forecasters }) => Math.abs(forecasters.reduce((sum, { weight }) => sum + weight, -1)) < 1e-6),
);

/** Whether some of its forecast comes from the model's members. */
export function usesMembers({ forecasters, short }: Blend): boolean {
  return (
    forecasters.some(({ forecaster }) => forecaster.kind === "window") ||
    (!!short && usesMembers(short.blend))
  );
}

export const PERSISTENCE_ALONE = "persistence, since no model clearly beat the last value";

export function describeBlend({ forecasters }: Blend): string {
  const name = describeMembers(
    forecasters.map(({ forecaster, weight }) => ({ name: forecaster.name, weight })),
  );
  return name === "persistence" ? PERSISTENCE_ALONE : name;
}

/** Each case's expected values, with an interval that holds them and any quantiles. */
export function predictBlend(
  blend: Blend,
  model: WindowModel,
  dataset: Dataset,
  options: PredictOptions,
): RegressionPrediction<number[]>[] {
  const { short } = blend;
  if (!short) return predictWith(blend, model, dataset, options);
  const isShort = windowsOf(dataset).rows.map((row) => Number(row + 1 < short.below));
  const parts = [blend, short.blend].map((own, k) => {
    const cases = range(0, dataset.size).filter((i) => isShort[i] === k);
    return predictWith(own, model, subset(dataset, cases), options).values();
  });
  return Array.from(isShort, (k) => parts[k].next().value as RegressionPrediction<number[]>);
}

function predictWith(
  { design, forecasters, spread }: Blend,
  model: WindowModel,
  dataset: Dataset,
  { level = DEFAULT_LEVEL, quantiles }: PredictOptions,
): RegressionPrediction<number[]>[] {
  const { horizon } = windowsOf(dataset).panel;
  const levels = [(1 - level) / 2, (1 + level) / 2, level, ...(quantiles ?? [])];
  const entriesAt = entriesOf(design, dataset);
  return pieces(range(0, dataset.size), Math.ceil(BLOCK_ROWS / horizon)).flatMap((some) => {
    const rows = range(0, some.length * horizon);
    const wanted = {
      cases: rows.map((r) => some[Math.floor(r / horizon)]),
      leads: rows.map((r) => r % horizon),
    };
    const table = { dataset, design, ...wanted, ...entriesAt(wanted) };
    const expected = blended(
      forecasters.map(({ forecaster }) => forecastWith(forecaster, table, rows, model)),
      forecasters.map(({ weight }) => weight),
    ).map((value, r) =>
      lacksKnown(dataset, table.cases[r], table.leads[r]) ? Number.NaN : Math.max(value, table.floor[r]),
    );
    const [low, high, highAlone, ...asked] = quantilesOf(spread, table, expected, levels);
    const lower = low.map((value, r) => Math.min(value, expected[r]));
    // Nothing falls below a floor, so an interval that starts there leaves all its misses above.
    const upper = high.map((value, r) =>
      Math.max(low[r] > table.floor[r] ? value : highAlone[r], expected[r]),
    );
    return Array.from(some, (_, k) => {
      const own = (values: Float64Array): number[] =>
        Array.from(values.subarray(k * horizon, (k + 1) * horizon));
      return {
        prediction: own(expected),
        lower: own(lower),
        upper: own(upper),
        ...(quantiles && { quantiles: asked.map(own) }),
      };
    });
  });
}

/** Whether a lead lies past the end of its series without all its known inputs, so that it cannot be forecast. */
function lacksKnown(dataset: Dataset, index: number, lead: number): boolean {
  const { panel, units, rows } = windowsOf(dataset);
  const { targets, known } = panel.series[units[index]];
  const row = rows[index] + 1 + lead;
  return row >= targets[0].length && known.some((values) => Number.isNaN(values[row]));
}
