import * as v from "valibot";
import { finite, positive } from "../common/options.js";
import { mapWithPauses } from "../common/pauses.js";
import type { Dataset } from "../data/dataset.js";
import { commonestCategories } from "../data/input-summary.js";
import { type Matrix, zeros } from "../math/matrix.js";
import { scaled } from "../math/scaling.js";
import { categoryPlaces, fitNumber } from "./columns.js";
import { phaseOf } from "./dates.js";
import type { EncoderKind } from "./kind.js";

const MOST_CATEGORIES = 50_000;
/**
 * A column is centred only if its mean is this many deviations from 0, as a date's is. In 32 bits, subtracting the mean
 * of a column that spans many orders of magnitude would make all its small values equal.
 */
const FAR_FROM_ZERO = 4;

/** A number is scaled, and a date also gives its phase in each of its periods. A category is its place in a list. */
export type OrdinalCode = { mean: number; scale: number; periods?: number[] } | { categories: string[] };

/** Plain columns as trees take them, with NaN for a missing value or an unseen category. */
export interface OrdinalEncoder {
  kind: "ordinal";
  columns: OrdinalCode[];
}

export async function fitOrdinal({ columns }: Dataset): Promise<OrdinalEncoder> {
  const codes = await mapWithPauses(columns, (column) => {
    if (column.kind === "category")
      return { categories: commonestCategories(column.values, MOST_CATEGORIES) };
    const { mean, scale, cycles } = fitNumber(column);
    const isFar = Math.abs(mean * scale) > FAR_FROM_ZERO;
    return { mean: isFar ? mean : 0, scale, periods: cycles?.map(({ period }) => period) };
  });
  return { kind: "ordinal", columns: codes };
}

/** For each of the encoder's outputs: its number of categories, or 0 for a number. */
export function categoryCounts({ columns }: OrdinalEncoder): number[] {
  return columns.flatMap((code) =>
    "categories" in code ? [code.categories.length] : [0, ...(code.periods ?? []).map(() => 0)],
  );
}

function encode(encoder: OrdinalEncoder, dataset: Dataset): Matrix {
  const { rows, columns, values } = zeros(dataset.size, ordinal.width(encoder));
  let offset = 0;
  encoder.columns.forEach((code, c) => {
    const column = dataset.columns[c].values;
    if ("categories" in code) {
      const placeOf = categoryPlaces(code.categories);
      for (let i = 0; i < rows; i++)
        values[i * columns + offset] = placeOf(column[i] as string | null) ?? Number.NaN;
      offset++;
      return;
    }
    const { mean, scale, periods = [] } = code;
    for (let i = 0; i < rows; i++) {
      const value = column[i] as number;
      values[i * columns + offset] = Number.isNaN(value) ? value : scaled(value, mean, scale);
      for (let k = 0; k < periods.length; k++)
        values[i * columns + offset + 1 + k] = phaseOf(value, periods[k]);
    }
    offset += 1 + periods.length;
  });
  return { rows, columns, values };
}

export const ordinal: EncoderKind<OrdinalEncoder> = {
  schema: v.object({
    kind: v.literal("ordinal"),
    columns: v.array(
      v.union([
        v.object({ mean: finite, scale: finite, periods: v.optional(v.array(positive)) }),
        v.object({ categories: v.array(v.string()) }),
      ]),
    ),
  }),
  width: ({ columns }) =>
    columns.reduce((sum, code) => sum + 1 + ("periods" in code ? (code.periods?.length ?? 0) : 0), 0),
  encode,
};
