import type { InputError } from "../../common/errors.js";
import type { Dataset } from "../../data/dataset.js";
import { findNamed } from "../../data/names.js";
import type { Field } from "../table/field.js";
import { namesCycle, namesMachine, namesRemainingLife } from "../vocabulary.js";
import { idsAndGroups } from "./ids.js";
import { kindOf } from "./inputs.js";
import type { LongFile } from "./long-file.js";
import { steadyFields, takeChannels, takeColumns } from "./long-inputs.js";
import { twoTargetsError } from "./steadiness.js";
import { findTargetChannel, readTarget, takeOnlyTarget, taskOf } from "./target.js";
import { unpadded } from "./timeline.js";

/** One id with more rows than this is a recording, not a lone case. */
const LONGEST_LONE_CASE = 20;

/**
 * Whether a target that changes within cases makes the file a recording. If not, it is a curve to
 * predict, or a mistake in a few ids, which is refused.
 */
export function isRecording(file: LongFile): boolean {
  const { roles } = file;
  const { table, options, ids, times } = roles;
  const field = roles.targets.find((one) => file.steadiness(one).changing > 0);
  if (!field || options.schema?.target?.kind === "curve") return false;
  const { changing } = file.steadiness(field);
  const inMost = changing > file.size / 2;
  if (!options.layout && !options.schema) {
    if (ids.some(({ name }) => namesMachine(name)) || times.some(({ name }) => namesCycle(name))) return true;
    if (namesRemainingLife(field.name) || (file.size === 1 && table.size > LONGEST_LONE_CASE)) return true;
    const byRow = file.times.clock || roles.targets.length > 1 || taskOf(roles, field) === "classify";
    if (byRow && inMost && changing > 2) return true;
    if (byRow) throw twoTargets(file, field);
  }
  const numbers = kindOf(roles, field) === "number" && options.task !== "classify";
  if (inMost && file.size > 1 && numbers && roles.targets.length === 1 && !options.schema) return false;
  throw twoTargets(file, field);
}

function twoTargets({ roles, cases }: LongFile, field: Field): InputError {
  const remedy = "A case has one target; if this is a long recording, give --window.";
  return twoTargetsError(roles.table, roles.ids, field, cases, remedy);
}

/** One case for each id, on its own times. */
export function readLong(file: LongFile): Dataset {
  const { roles } = file;
  const timeOrigin = file.timeOrigin();
  const curveField = findCurveField(file);
  if (curveField) roles.give(curveField, "target", "a curve");
  const curves = takeChannels(file, timeOrigin).map(unpadded);
  const targetChannel = curveField
    ? unpadded(file.channel(curveField, timeOrigin))
    : findTargetChannel(roles, curves);
  const steady = steadyFields(file);
  if (!targetChannel) takeOnlyTarget(roles, steady, true);
  return {
    size: file.size,
    channels: curves.filter((channel) => channel !== targetChannel),
    target: targetChannel
      ? { kind: "curve", channel: targetChannel }
      : readTarget(roles, (field) => file.steadiness(field).rows),
    columns: takeColumns(file),
    ...idsAndGroups(roles, file.cases.firstRows),
    source: roles.source(file.reading("long", timeOrigin)),
  };
}

function findCurveField(file: LongFile): Field | undefined {
  const { roles } = file;
  const trained = roles.options.schema?.target;
  if (trained?.kind === "curve") return roles.targets[0] ?? findNamed([...roles.free], trained.channel.name);
  return roles.targets.find((field) => file.steadiness(field).changing > 0);
}
