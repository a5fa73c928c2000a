// What the sections about a long recording share.
import { offsetAt } from "../../data/calendar/zone.js";
import type { Dataset } from "../../data/dataset.js";
import type { Windows } from "../../data/windows/windowing.js";
import type { Model } from "../../model/model.js";
import type { Axis } from "../chart.js";
import { nameOf } from "../format.js";

/** The axis along a whole recording, on which its windows' ends lie. Dates are on the clock of window `index`'s unit. */
export function recordingAxis(model: Model, { dated, windowing, notation, units }: Windows, index = 0): Axis {
  const name = nameOf(model.data.schema.reading?.time ?? (windowing.axis === "rows" ? "row" : "time"));
  if (dated)
    return { label: name, dates: true, offsetAt: (time) => offsetAt(notation?.zones?.[units[index]], time) };
  return { label: windowing.axis === "clock" ? `${name} (seconds from the start)` : name };
}

/** A chart's title, with the unit of one of its windows where units have names. */
export function titled(title: string, { ids }: Dataset, index: number): string {
  return ids ? `${title}: ${nameOf(ids.name)} ${nameOf(ids.values[index])}` : title;
}
