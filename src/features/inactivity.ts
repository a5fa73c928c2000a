import * as v from "valibot";
import { wholeNumber } from "../common/options.js";
import type { Dataset } from "../data/dataset.js";
import { type Matrix, zeros } from "../math/matrix.js";
import { type EncoderKind, inTurn } from "./kind.js";

/** Absence is counted in these parts of a case, so that a few lost readings count for less than 1. */
export const PARTS = 4;

/**
 * How long each input was inactive. A channel has two features: its longest run of equal readings, and how much
 * of it is absent. A plain column has the second alone. A row that all channels lack is no channel's absence,
 * unless a case of several rows has no reading at all.
 */
export interface InactivityEncoder {
  kind: "inactivity";
  channels: number;
  columns: number;
}

function width({ channels, columns }: InactivityEncoder): number {
  return 2 * channels + columns;
}

function encode(encoder: InactivityEncoder, { size, channels, columns }: Dataset): Matrix {
  const matrix = zeros(size, width(encoder));
  const features = matrix.values;
  for (let i = 0; i < size; i++) {
    const start = i * matrix.columns;
    let fullest = 0;
    let rows = 0;
    for (let c = 0; c < channels.length; c++) {
      const { values, valueStart, length } = channels[c];
      let count = 0;
      let run = 0;
      let longest = 0;
      let last = Number.NaN;
      for (let at = valueStart[i], end = at + length[i]; at < end; at++) {
        const value = values[at];
        if (Number.isNaN(value)) continue;
        run = value === last ? run + 1 : 1;
        if (run > longest) longest = run;
        last = value;
        count++;
      }
      features[start + 2 * c] = longest;
      features[start + 2 * c + 1] = count;
      fullest = Math.max(fullest, count);
      rows = Math.max(rows, length[i]);
    }
    for (let at = start + 1; at < start + 2 * channels.length; at += 2)
      features[at] = PARTS * (fullest > 0 ? 1 - features[at] / fullest : Number(rows !== 1));
    for (let c = 0; c < columns.length; c++) {
      const value = columns[c].values[i];
      if (value === null || Number.isNaN(value)) features[start + 2 * channels.length + c] = PARTS;
    }
  }
  return matrix;
}

export const inactivity: EncoderKind<InactivityEncoder> = {
  schema: v.object({ kind: v.literal("inactivity"), channels: wholeNumber(0), columns: wholeNumber(0) }),
  width,
  sources: ({ channels, columns }) => inTurn([...new Array(channels).fill(2), ...new Array(columns).fill(1)]),
  encode,
};
