import * as v from "valibot";
import { finite, positive, wholeNumber } from "../common/options.js";
import { mapWithPauses } from "../common/pauses.js";
import { quote } from "../common/text.js";
import type { Column, Dataset } from "../data/dataset.js";
import { commonestCategories } from "../data/input-summary.js";
import { respeller } from "../data/names.js";
import { type Matrix, spreadCases, zeros } from "../math/matrix.js";
import { outlierTest, scaled, scaleFor } from "../math/scaling.js";
import { filtered, moments, winsorisedMean } from "../math/statistics.js";
import type { Cycle } from "./dates.js";
import { cyclesOf, phaseOf } from "./dates.js";
import { type EncoderKind, inTurn } from "./kind.js";

const OUTLIER_TEST_CASES = 101;

/**
 * A number is scaled, with a second input that marks it missing if it ever was. For a date that is its trend, and
 * the cosine and the sine of each harmonic of its `cycles` follow.
 */
export interface NumberCode {
  mean: number;
  scale: number;
  marksMissing: boolean;
  cycles?: Cycle[];
}

/** A category is one-hot. */
export type ColumnCode = NumberCode | { categories: string[] };

export interface ColumnsEncoder {
  kind: "columns";
  /** One per plain column, in order. */
  columns: ColumnCode[];
  /** Multiplies every input, so that ridge regression does not shrink a few columns away beside a curve's many inputs. */
  weight: number;
  /** A missing number stays NaN, for a scorer that can leave it out. */
  keepsGaps?: boolean;
}

export async function fitColumns(dataset: Dataset): Promise<ColumnsEncoder> {
  return { kind: "columns", columns: await mapWithPauses(dataset.columns, fitColumn), weight: 1 };
}

function fitColumn(column: Column): ColumnCode {
  return column.kind === "number" ? fitNumber(column) : { categories: commonestCategories(column.values) };
}

export function fitNumber({ name, values, dated }: Column & { kind: "number" }): NumberCode {
  const sample = Array.from(spreadCases(values.length, OUTLIER_TEST_CASES), (i) => [values[i]]);
  const isOutlier = outlierTest(sample.filter(([value]) => !Number.isNaN(value)));
  const present = filtered(values, (value) => !Number.isNaN(value));
  const usual = filtered(present, (value) => !isOutlier(value));
  return {
    mean: winsorisedMean(usual),
    scale: scaleFor(moments(usual).deviation, `The column ${quote(name)}`),
    marksMissing: present.length > 0 && present.length < values.length,
    ...(dated && { cycles: cyclesOf(usual) }),
  };
}

export function columnWidth(code: ColumnCode): number {
  if ("categories" in code) return code.categories.length;
  return (
    1 + Number(code.marksMissing) + (code.cycles?.reduce((sum, { harmonics }) => sum + 2 * harmonics, 0) ?? 0)
  );
}

const finders = new WeakMap<string[], (category: string | null) => number | undefined>();

/** Makes the function that finds a category among these, also as another program would spell it. */
export function categoryPlaces(categories: string[]): (category: string | null) => number | undefined {
  let find = finders.get(categories);
  if (find) return find;
  const places = new Map(categories.map((category, place) => [category, place]));
  let respell: ((category: string) => string) | undefined;
  find = (category) => {
    if (category === null) return undefined;
    if (places.has(category)) return places.get(category);
    respell ??= respeller(categories);
    return places.get(respell(category));
  };
  finders.set(categories, find);
  return find;
}

function writeCycles(cycles: Cycle[], seconds: number, inputs: Float32Array, start: number): void {
  let at = start;
  for (const { period, harmonics } of cycles) {
    for (let harmonic = 1; harmonic <= harmonics; harmonic++) {
      const angle = 2 * Math.PI * harmonic * phaseOf(seconds, period);
      inputs[at++] = Math.cos(angle) || 0;
      inputs[at++] = Math.sin(angle) || 0;
    }
  }
}

function width(encoder: ColumnsEncoder): number {
  return encoder.columns.reduce((sum, code) => sum + columnWidth(code), 0);
}

function encode(encoder: ColumnsEncoder, dataset: Dataset): Matrix {
  const matrix = zeros(dataset.size, width(encoder));
  const { values: inputs, columns: stride } = matrix;
  for (let c = 0, offset = 0; c < encoder.columns.length; c++) {
    const code = encoder.columns[c];
    const column = dataset.columns[c];
    if ("categories" in code) {
      const placeOf = categoryPlaces(code.categories);
      for (let i = 0; i < dataset.size; i++) {
        const place = placeOf(column.values[i] as string | null);
        if (place !== undefined) inputs[i * stride + offset + place] = 1;
      }
    } else {
      const values = column.values as Float64Array;
      for (let i = 0; i < dataset.size; i++) {
        inputs[i * stride + offset] = scaled(values[i], code.mean, code.scale);
        if (code.marksMissing && Number.isNaN(values[i])) inputs[i * stride + offset + 1] = 1;
        if (encoder.keepsGaps && Number.isNaN(values[i])) inputs[i * stride + offset] = Number.NaN;
        if (code.cycles)
          writeCycles(code.cycles, values[i], inputs, i * stride + offset + 1 + Number(code.marksMissing));
      }
    }
    offset += columnWidth(code);
  }
  if (encoder.weight !== 1) for (let k = 0; k < inputs.length; k++) inputs[k] *= encoder.weight;
  return matrix;
}

export const columns: EncoderKind<ColumnsEncoder> = {
  schema: v.object({
    kind: v.literal("columns"),
    weight: finite,
    keepsGaps: v.optional(v.boolean()),
    columns: v.array(
      v.union([
        v.object({
          mean: finite,
          scale: finite,
          marksMissing: v.boolean(),
          cycles: v.optional(v.array(v.object({ period: positive, harmonics: wholeNumber(1, 16) }))),
        }),
        v.object({ categories: v.array(v.string()) }),
      ]),
    ),
  }),
  width,
  sources: (encoder, channels) => inTurn(encoder.columns.map(columnWidth), channels),
  encode,
};
