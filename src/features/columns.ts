import * as v from "valibot";
import { finite } from "../common/options.js";
import { quote } from "../common/text.js";
import type { Column, Dataset } from "../data/dataset.js";
import { commonestCategories } from "../data/input-summary.js";
import { respeller } from "../data/names.js";
import { type Matrix, spreadCases, zeros } from "../math/matrix.js";
import { outlierTest, scaled, scaleFor } from "../math/scaling.js";
import { moments, winsorisedMean } from "../math/statistics.js";
import type { EncoderKind } from "./kind.js";

const OUTLIER_TEST_CASES = 101;

/** A number is scaled, with a second input that marks it missing if it ever was. A category is one-hot. */
export type ColumnCode = { mean: number; scale: number; marksMissing: boolean } | { categories: string[] };

export interface ColumnsEncoder {
  kind: "columns";
  /** One per plain column, in order. */
  columns: ColumnCode[];
  /** Multiplies every input, so that ridge regression does not shrink a few columns away beside a curve's many inputs. */
  weight: number;
}

export function fitColumns(dataset: Dataset): ColumnsEncoder {
  return { kind: "columns", columns: dataset.columns.map(fitColumn), weight: 1 };
}

function fitColumn(column: Column): ColumnCode {
  if (column.kind === "number") {
    const { values } = column;
    const sample = Array.from(spreadCases(values.length, OUTLIER_TEST_CASES), (i) => [values[i]]);
    const isOutlier = outlierTest(sample.filter(([value]) => !Number.isNaN(value)));
    const present = values.filter((value) => !Number.isNaN(value));
    const usual = present.filter((value) => !isOutlier(value));
    const scale = scaleFor(moments(usual).deviation, `The column ${quote(column.name)}`);
    return {
      mean: winsorisedMean(usual),
      scale,
      marksMissing: present.length > 0 && present.length < values.length,
    };
  }
  return { categories: commonestCategories(column.values) };
}

export function columnWidth(code: ColumnCode): number {
  return "categories" in code ? code.categories.length : 1 + Number(code.marksMissing);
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
      let respell: ((category: string) => string) | undefined;
      for (let i = 0; i < dataset.size; i++) {
        const category = column.values[i] as string | null;
        if (category === null) continue;
        let place = code.categories.indexOf(category);
        if (place < 0) {
          respell ??= respeller(code.categories);
          place = code.categories.indexOf(respell(category));
        }
        if (place >= 0) inputs[i * stride + offset + place] = 1;
      }
    } else {
      const values = column.values as Float64Array;
      for (let i = 0; i < dataset.size; i++) {
        inputs[i * stride + offset] = scaled(values[i], code.mean, code.scale);
        if (code.marksMissing && Number.isNaN(values[i])) inputs[i * stride + offset + 1] = 1;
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
    columns: v.array(
      v.union([
        v.object({ mean: finite, scale: finite, marksMissing: v.boolean() }),
        v.object({ categories: v.array(v.string()) }),
      ]),
    ),
  }),
  width,
  encode,
};
