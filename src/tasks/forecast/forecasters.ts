// The kinds of forecaster that a blend may hold. Fitting is in candidates.ts.
import * as v from "valibot";
import { nonNegative, wholeNumber } from "../../common/options.js";
import { DAY } from "../../data/calendar/dates.js";
import { subset } from "../../data/dataset.js";
import { type Member, outputsOf } from "../../ensemble/member.js";
import { type CurveDecoder, curveReader } from "../../features/targets/decoder.js";
import { type Learner, learnerKind, learnerSchema } from "../../learners/learner.js";
import { rowOf } from "../../math/matrix.js";
import type { Design } from "./design.js";
import { INPUTS, type InputsName } from "./inputs.js";
import { LOCAL_NAMES, type LocalName } from "./local/local.js";
import type { Table } from "./table.js";
import { anchorsIn } from "./windows.js";

/** Is fitted to each history. */
interface LocalForecaster {
  kind: "local";
  name: LocalName;
}

/** Is fitted once to all series. */
export interface GlobalForecaster {
  kind: "global";
  name: string;
  inputs: InputsName;
  /** It was fitted on no shorter history than this, and leaves those to the base forecast. */
  shortest: number;
  /** There is a learner for each stretch of leads, all but the last of which end here, and each equal part of the day. */
  leadEnds: number[];
  dayParts: number;
  learners: Learner[];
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
  /** Whether it reads what the design gives, and so may be stored with it. */
  fits?(forecaster: F, design: Design): boolean;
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

/** For each learner, the places among `rows` of those that it serves. */
export function placesByLearner(
  { leadEnds, dayParts }: Pick<GlobalForecaster, "leadEnds" | "dayParts">,
  { leads, timeOfDay }: Table,
  rows: Int32Array,
): Int32Array[] {
  const places = Array.from({ length: (leadEnds.length + 1) * dayParts }, (): number[] => []);
  rows.forEach((r, at) => {
    const stretch = leadEnds.findLastIndex((end) => leads[r] >= end) + 1;
    places[stretch * dayParts + Math.floor((timeOfDay[r] * dayParts) / DAY)].push(at);
  });
  return places.map((own) => Int32Array.from(own));
}

const global: ForecasterKind<GlobalForecaster> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("global"),
      name: v.string(),
      inputs: v.picklist(Object.keys(INPUTS) as InputsName[]),
      shortest: wholeNumber(0),
      leadEnds: v.array(wholeNumber(1)),
      dayParts: wholeNumber(1),
      learners: v.array(learnerSchema),
    }),
    v.check(({ leadEnds, dayParts, learners }) => learners.length === (leadEnds.length + 1) * dayParts),
  ),
  fits({ inputs, learners }, design) {
    const width = INPUTS[inputs].categories(design).length;
    return learners.every((learner) => {
      const size = learnerKind(learner).size(learner);
      return size.inputs === width && size.outputs === 1;
    });
  },
  predict(forecaster, table, rows) {
    const { matrix, decode } = INPUTS[forecaster.inputs];
    const forecasts = new Float64Array(rows.length);
    placesByLearner(forecaster, table, rows).forEach((places, k) => {
      if (places.length === 0) return;
      const [own, learner] = [places.map((at) => rows[at]), forecaster.learners[k]];
      const { values } = learnerKind(learner).predict(learner, matrix(table, own));
      own.forEach((r, j) => {
        forecasts[places[j]] =
          table.length[r] < forecaster.shortest ? table.base[r] : decode(table, r, values[j]);
      });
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
    const outputs = outputsOf(model.members, windows, decoder.size);
    const [anchorAt, changeAt] = [anchorsIn(windows, decoder), curveReader(decoder)];
    return Float64Array.from(rows, (r) => {
      const k = places.get(cases[r]) as number;
      return anchorAt(k) + changeAt(rowOf(outputs, k), leads[r]);
    });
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
  weight: nonNegative,
});

function kindOf({ kind }: Forecaster): ForecasterKind<Forecaster> {
  return KINDS[kind] as ForecasterKind<Forecaster>;
}

export function fitsDesign(forecaster: Forecaster, design: Design): boolean {
  return kindOf(forecaster).fits?.(forecaster, design) ?? true;
}

/** No forecast is below its series' floor. */
export function forecastWith(
  forecaster: Forecaster,
  table: Table,
  rows: Int32Array,
  model: WindowModel,
): Float64Array {
  const forecasts = kindOf(forecaster).predict(forecaster, table, rows, model);
  return forecasts.map((value, k) => Math.max(value, table.floor[rows[k]]));
}
