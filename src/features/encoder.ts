import * as v from "valibot";
import type { Dataset } from "../data/dataset.js";
import { joinColumns, type Matrix } from "../math/matrix.js";
import { age } from "./age.js";
import { curves } from "./basis/encoder.js";
import { binnedMeans } from "./binned-means.js";
import { columns } from "./columns.js";
import { inactivity } from "./inactivity.js";
import type { EncoderKind } from "./kind.js";
import { lags } from "./lags.js";
import { ordinal } from "./ordinal.js";
import { rbf } from "./rbf.js";
import { samples } from "./samples.js";
import { sliding } from "./sliding/encoder.js";
import { spectrum } from "./spectrum.js";
import { steps } from "./steps.js";
import { summaries } from "./summaries.js";
import { trends } from "./trends.js";

/** Every kind of encoder, under the name in its `kind` field. */
const KINDS = {
  age,
  columns,
  curves,
  inactivity,
  lags,
  ordinal,
  binnedMeans,
  rbf,
  samples,
  sliding,
  spectrum,
  steps,
  summaries,
  trends,
};

/** Turns cases into a matrix. */
export type Encoder = v.InferOutput<(typeof KINDS)[keyof typeof KINDS]["schema"]>;

export const encoderSchema: v.GenericSchema<Encoder> = v.union(
  Object.values(KINDS).map((kind) => kind.schema),
);

export function encoderKind(encoder: Encoder): EncoderKind<Encoder> {
  return KINDS[encoder.kind] as EncoderKind<Encoder>;
}

/** The number of columns that the encoders give together. */
export function encodedWidth(encoders: readonly Encoder[]): number {
  return encoders.reduce((sum, encoder) => sum + encoderKind(encoder).width(encoder), 0);
}

/** The encoders' matrices, side by side. They may lie in the `room`, which must have space for them. */
export function encode(encoders: readonly Encoder[], dataset: Dataset, room?: Float32Array): Matrix {
  return joinColumns(
    encoders.map((encoder, k) => encoderKind(encoder).encode(encoder, dataset, k === 0 ? room : undefined)),
  );
}
