import * as v from "valibot";
import { joinColumns, type Matrix } from "../common/matrix.js";
import { nonNegative, wholeNumber } from "../common/options.js";
import type { Dataset } from "../data/dataset.js";
import { distancesTo } from "../kernels/distances.js";
import { type ColumnsEncoder, columns } from "./columns.js";
import type { EncoderKind } from "./kind.js";
import { type ProfileEncoder, profile } from "./profile.js";

export type RadialInput = ProfileEncoder | ColumnsEncoder;

/** A case as its likeness to some training cases: exp(−decay × distance) to each. */
export interface RadialEncoder {
  kind: "radial";
  inputs: RadialInput[];
  /** The encoded inputs of those cases. */
  centres: Matrix;
  /** Whether distance sums squared differences, or absolute ones. */
  squared: boolean;
  decay: number;
}

const measures = new WeakMap<RadialEncoder, (rows: Matrix) => Matrix>();

export function encodeInputs(inputs: readonly RadialInput[], dataset: Dataset): Matrix {
  return joinColumns(
    inputs.map((input) =>
      input.kind === "profile" ? profile.encode(input, dataset) : columns.encode(input, dataset),
    ),
  );
}

/** `reach` is the distance, as a multiple of the mean one between centres, at which likeness is 1/e. */
export function fitRadial(
  inputs: RadialInput[],
  centres: Matrix,
  squared: boolean,
  reach: number,
): RadialEncoder {
  const { values } = distancesTo(centres, squared)(centres);
  const mean = values.reduce((sum, distance) => sum + distance, 0) / values.length;
  return { kind: "radial", inputs, centres, squared, decay: mean > 0 ? 1 / (reach * mean) : 0 };
}

/** The outputs for inputs that are encoded already. */
export function likeness(encoder: RadialEncoder, rows: Matrix): Matrix {
  const measure = measures.get(encoder) ?? distancesTo(encoder.centres, encoder.squared);
  measures.set(encoder, measure);
  const matrix = measure(rows);
  const { values } = matrix;
  // Less 1, which keeps the digits that tell near cases apart.
  for (let k = 0; k < values.length; k++) values[k] = Math.expm1(-encoder.decay * values[k]);
  return matrix;
}

export const radial: EncoderKind<RadialEncoder> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("radial"),
      inputs: v.pipe(v.array(v.union([profile.schema, columns.schema])), v.minLength(1)),
      centres: v.object({ rows: wholeNumber(1), columns: wholeNumber(0), values: v.instance(Float32Array) }),
      squared: v.boolean(),
      decay: nonNegative,
    }),
    v.check(({ centres }) => centres.values.length === centres.rows * centres.columns),
  ),
  width: ({ centres }) => centres.rows,
  encode: (encoder, dataset) => likeness(encoder, encodeInputs(encoder.inputs, dataset)),
};
