import { OptionError } from "../../common/errors.js";
import { listNames } from "../../common/text.js";
import type { Layout } from "../../data/source.js";
import type { Field } from "../table/field.js";
import { isMonotonic } from "../table/is-header.js";
import { partition } from "../table/partition.js";
import { namesId, namesKindOfThing, namesSensor, namesSpectralAxis } from "../vocabulary.js";
import {
  findIdAndTime,
  findRunningTime,
  findStacked,
  idCandidates,
  type Stacked,
  timeCandidates,
} from "./keys.js";
import type { Roles } from "./roles.js";
import { MOST_SENSORS } from "./sensors.js";
import { takeUnnamedKeys } from "./unnamed-keys.js";

interface LayoutChoice {
  /** A long file may still turn out to be a recording, once its target is seen to change within a case. */
  layout: Layout;
  stacked?: Stacked;
}

/** Beside a date, more numbered columns than this are the readings of that day. */
const MOST_DAILY_SENSORS = 16;

/** Decides the layout, and takes its id and time columns. `apart` says that a second file has the targets. */
export function chooseLayout(roles: Roles, apart: boolean): LayoutChoice {
  const { table, options } = roles;
  const { schema } = options;
  const trained = schema?.reading?.layout;
  const layout = options.layout ?? (trained === "recording" ? trained : undefined);
  if (layout === "table" || layout === "wide" || layout === "columns") return { layout };
  const told =
    layout !== undefined || options.time !== undefined || (trained === "long" && roles.times.length > 0);
  if (table.headerless && layout === "recording" && !schema) takeUnnamedKeys(roles);
  if (table.curves.length > 0 || (!told && (table.headerless || schema?.channels.length === 0))) {
    return { layout: "wide" };
  }

  if (roles.keysSettled && options.channel === undefined) return { layout: layout ?? "recording" };
  const stacked = findStacked(roles);
  const choose = (chosen: Layout, ids: Field[], time: Field[]): LayoutChoice => {
    roles.ids = ids;
    roles.times = time;
    roles.reserve([...ids, ...time]);
    return { layout: chosen, stacked };
  };
  // With the id and the time given, by the options or by a model's plan, nothing is left to guess.
  if (told && roles.ids.length > 0 && roles.times.length > 0) return { layout: layout ?? "long", stacked };
  const runs = told ? [] : roles.runs();
  const allSensors = (most: number): boolean =>
    runs.every((run) => !run.unnamed && (run.fields.length <= most || namesSensor(run.name)));
  // Beside a spectral axis, numbered columns are samples, whatever the training file looked like.
  const [first] = roles.open;
  if (runs.length > 0 && trained === "wide" && !(first && namesSpectralAxis(first.name)))
    return { layout: "wide" };

  const keys = allSensors(MOST_SENSORS) ? findIdAndTime(roles, stacked) : undefined;
  if (keys) return choose(layout ?? "long", labelsDays(roles, keys) ? [] : keys.ids, keys.time);
  // A model of whole cases may be given a single one, with no id.
  const withoutId = apart || trained === "columns" ? "columns" : schema ? "long" : "recording";
  if (told) {
    const [ids = []] = idCandidates(roles, stacked);
    if (layout === "long" && ids.length === 0 && !schema) {
      throw new OptionError(
        "id",
        `must name the column that tells cases apart: one of ${listNames(roles.open)}.`,
      );
    }
    return choose(layout ?? (ids.length > 0 ? "long" : withoutId), ids, timeCandidates(roles)[0] ?? []);
  }
  const time = findRunningTime(roles, stacked);
  if (!time)
    return {
      layout: withoutId === "columns" && runs.length === 0 && leadsWithAxis(roles) ? "columns" : "wide",
    };
  const spectral = namesSpectralAxis(time[0].name);
  if (withoutId === "columns" || (spectral && roles.targets.length === 0)) return choose("columns", [], time);
  const most = /time/i.test(time[0].name) ? MOST_SENSORS : MOST_DAILY_SENSORS;
  return spectral || !allSensors(most) ? { layout: "wide" } : choose(withoutId, [], time);
}

/** Whether a forecast's likeliest id, such as weather_id, only comes and goes among the dates of one series. */
function labelsDays(
  { table, options, ids: told }: Roles,
  { ids, time }: Record<"ids" | "time", Field[]>,
): boolean {
  const { horizon, schema } = options;
  const forecasts = horizon !== undefined || schema?.windowing?.targets !== undefined;
  if (!forecasts || told.length > 0 || !ids.every(({ name }) => namesKindOfThing(name))) return false;
  if (
    time.length > 1 ||
    time[0].texts.length !== table.size ||
    time[0].texts.some((text) => text.includes(":"))
  )
    return false;
  return partition(table, ids).of.some((unit, row, all) => unit < all[row - 1]);
}

function leadsWithAxis({ table, free }: Roles): boolean {
  const [first] = free;
  return first !== undefined && !namesId(first.name) && isMonotonic(table.numbers(first));
}
