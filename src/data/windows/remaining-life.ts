// The target of units that ran until they failed: the time from each row to its unit's last.
import { InputError, OptionError, option } from "../../common/errors.js";
import { brief } from "../../common/text.js";
import { type Channel, type Curve, curveAt, type Recording } from "../dataset.js";
import type { Role } from "../source.js";
import { referenceOf } from "./plan.js";
import { extentInWords, type Windowing } from "./windowing.js";

export const REMAINING_LIFE = "rul";

/** Life is counted on the file's own axis, or where that is a clock, in the usual time between rows. */
export function withRemainingLife<R extends Recording>(recording: R, windowing: Windowing): R {
  const { remainingLife, axis, spacing } = windowing;
  const unit = axis === "clock" ? spacing : 1;
  const life = alongRows(
    referenceOf(recording, false),
    ({ times }, k) => (times[times.length - 1] - times[k]) / unit,
  );
  const detail =
    `the time left until each unit's last row${axis === "clock" ? `, in steps of ${extentInWords({ seconds: unit })}` : ""}` +
    (remainingLife === true ? "" : `, at most ${brief(remainingLife as number)}`);
  const { source } = recording.units;
  const role: Role = { name: REMAINING_LIFE, role: "target", detail };
  const units = {
    ...recording.units,
    target: undefined,
    source: source && { ...source, roles: [...source.roles, role] },
  };
  return { ...recording, units, targets: [capped(life, windowing)], classes: undefined };
}

/**
 * A later recording's units may still be running, so its true life is only what the user gives: one for each row,
 * or one for each unit, which is that of its last row.
 */
export function withGivenLife<R extends Recording>(recording: R, windowing: Windowing): R {
  const { target } = recording.units;
  const [column] = recording.targets;
  const ofUnits = target?.kind === "numbers" && target.names.length === 1 ? target.values : undefined;
  if (target && !ofUnits) throw new InputError("The remaining life must be one number for each unit.");
  if (recording.classes) throw new InputError("The remaining life must be numbers.");
  if (!ofUnits && !column) return recording;
  const life = ofUnits
    ? alongRows(referenceOf(recording, false), ({ times }, k, unit) =>
        k === times.length - 1 ? ofUnits[unit] : Number.NaN,
      )
    : lastIfRepeated(column, windowing);
  return {
    ...recording,
    units: { ...recording.units, target: undefined },
    targets: [capped(life, windowing)],
  };
}

/** A life that never falls, though it is under the cap, is that of the unit's last row, joined to all its rows. */
function lastIfRepeated(column: Channel, { remainingLife }: Windowing): Channel {
  const repeats = Array.from(column.length, (_, unit) =>
    curveAt(column, unit).values.every((value, _k, [first]) => value === first && value !== remainingLife),
  );
  return alongRows(column, ({ values }, k, unit) =>
    repeats[unit] && k < values.length - 1 ? Number.NaN : values[k],
  );
}

function capped(life: Channel, { remainingLife: cap }: Windowing): Channel {
  return typeof cap === "number"
    ? { ...life, values: life.values.map((value) => Math.min(value, cap)) }
    : life;
}

function alongRows(rows: Channel, valueAt: (curve: Curve, k: number, unit: number) => number): Channel {
  const values = new Float64Array(rows.values.length);
  rows.length.forEach((count, unit) => {
    const curve = curveAt(rows, unit);
    for (let k = 0; k < count; k++) values[rows.valueStart[unit] + k] = valueAt(curve, k, unit);
  });
  return { ...rows, name: REMAINING_LIFE, unnamed: undefined, values };
}

/** Refuses a recording in which nothing shows where one unit ends and the next begins. */
export function checkUnitsKnown({ units: { source, ids } }: Recording): void {
  if (source && !ids && !source.reading.time)
    throw new OptionError(
      "id",
      `must name the column of units in ${source.name}, since ${option("remainingLife")} counts to the last row of each. ` +
        `If it is one unit, give ${option("time")}.`,
    );
}

/** What to do about a later file that does not say how long its units had left. `targets` is the option for a second file. */
export function unknownLifeError(name: string, targets: string): InputError {
  return new InputError(
    `${name} does not say how long its units had left, and they may not have failed. Give ${option(targets)}, a file with ` +
      `each unit's remaining life at its last row. If all ran until they failed, evaluate with ${option("remainingLife")}.`,
  );
}
