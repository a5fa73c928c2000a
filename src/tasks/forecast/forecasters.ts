// The kinds of forecaster that a blend may hold. Fitting is in candidates.ts.
import * as v from "valibot";
import { finite, wholeNumber } from "../../common/options.js";
import { subset } from "../../data/dataset.js";
import { type Member, outputsOf } from "../../ensemble/member.js";
import { ordinal } from "../../features/ordinal.js";
import type { CurveDecoder } from "../../features/targets/decoder.js";
import { type Learner, learnerKind, learnerSchema } from "../../learners/learner.js";
import { joinColumns, type Matrix, range, takeRows } from "../../math/matrix.js";
import { LOCAL_NAMES, type LocalName } from "./local/local.js";
import type { Table } from "./table.js";
import { forecastsOf } from "./windows.js";

/** Is fitted to each history. */
interface LocalForecaster {
  kind: "local";
  name: LocalName;
}

/** Is fitted once to all series, and corrects the base forecast from the table's features. */
export interface GlobalForecaster {
  kind: "global";
  name: string;
  /** Whether it also reads what stays the same within a unit. */
  readsColumns: boolean;
  /** Each learner serves the leads from its `from` on, up to the next one's. */
  parts: { from: number; learner: Learner }[];
}

/** Stands for the model's members, which forecast from a window alone. */
interface WindowForecaster {
  kind: "window";
  name: string;
}

export type Forecaster = LocalForecaster | GlobalForecaster | WindowForecaster;

/** The members of a model, and what turns their outputs into changes from a window's last value. */
export interface WindowModel {
  members: Member[];
  decoder?: CurveDecoder;
}

interface ForecasterKind<F> {
  schema: v.GenericSchema<F>;
  /** A forecast for each of the table's `rows`, in the target's units. */
  predict(forecaster: F, table: Table, rows: Int32Array, model: WindowModel): Float64Array;
}

const local: ForecasterKind<LocalForecaster> = {
  schema: v.object({ kind: v.literal("local"), name: v.picklist(LOCAL_NAMES) }),
  predict({ name }, table, rows) {
    const own = table.local[LOCAL_NAMES.indexOf(name)];
    return Float64Array.from(rows, (r) => own[r]);
  },
};

export function inputsOf(
  { features, design, dataset, cases }: Table,
  rows: Int32Array,
  readsColumns: boolean,
): Matrix {
  const own = takeRows(features, rows);
  if (!readsColumns || dataset.columns.length === 0) return own;
  const units = subset(
    { size: dataset.size, channels: [], columns: dataset.columns },
    rows.map((r) => cases[r]),
  );
  return joinColumns([own, ordinal.encode(design.columns, units)]);
}

const global: ForecasterKind<GlobalForecaster> = {
  schema: v.object({
    kind: v.literal("global"),
    name: v.string(),
    readsColumns: v.boolean(),
    parts: v.array(v.object({ from: wholeNumber(0), learner: learnerSchema })),
  }),
  predict({ parts, readsColumns }, table, rows) {
    const { leads, base, scale } = table;
    const forecasts = new Float64Array(rows.length);
    parts.forEach(({ from, learner }, k) => {
      const to = parts[k + 1]?.from ?? Infinity;
      const places = range(0, rows.length).filter((at) => leads[rows[at]] >= from && leads[rows[at]] < to);
      if (places.length === 0) return;
      const own = places.map((at) => rows[at]);
      const { values } = learnerKind(learner).predict(learner, inputsOf(table, own, readsColumns));
      for (let j = 0; j < own.length; j++) forecasts[places[j]] = base[own[j]] + scale[own[j]] * values[j];
    });
    return forecasts;
  },
};

const window: ForecasterKind<WindowForecaster> = {
  schema: v.object({ kind: v.literal("window"), name: v.string() }),
  predict(_, { dataset, cases, leads }, rows, model) {
    const decoder = model.decoder as CurveDecoder;
    const places = new Map([...new Set(rows.map((r) => cases[r]))].map((i, k) => [i, k]));
    const windows = subset(dataset, [...places.keys()]);
    const forecasts = forecastsOf(decoder, outputsOf(model.members, windows, decoder.size), windows);
    return Float64Array.from(rows, (r) => forecasts[places.get(cases[r]) as number][leads[r]]);
  },
};

const KINDS = { local, global, window };

export interface Weighted {
  forecaster: Forecaster;
  /** The weights of a blend sum to 1. */
  weight: number;
}

export const weightedSchema: v.GenericSchema<Weighted> = v.object({
  forecaster: v.union(Object.values(KINDS).map(({ schema }) => schema)),
  weight: finite,
});

/** No forecast is below its series' floor. */
export function forecastWith(
  forecaster: Forecaster,
  table: Table,
  rows: Int32Array,
  model: WindowModel,
): Float64Array {
  const forecasts = (KINDS[forecaster.kind] as ForecasterKind<Forecaster>).predict(
    forecaster,
    table,
    rows,
    model,
  );
  return forecasts.map((value, k) => Math.max(value, table.floor[rows[k]]));
}
