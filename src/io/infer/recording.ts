import type { Dataset } from "../../data/dataset.js";
import type { Recording } from "../../data/recording.js";
import { idsAndGroups } from "./ids.js";
import type { LongFile } from "./long-file.js";
import { steadyFields, takeChannels, takeColumns } from "./long-inputs.js";
import { findTargetChannel, readTarget, taskOf } from "./target.js";

export function readRecording(file: LongFile): Recording {
  const { roles, times } = file;
  const timeOrigin = times.dated || roles.times.length === 0 ? "case" : "shared";
  const curves = takeChannels(file, timeOrigin);
  const named = findTargetChannel(roles, curves);
  const { targets, classes } = named ? { targets: [named] } : readRowTargets(file, timeOrigin);
  steadyFields(file);
  const units: Dataset = {
    size: file.size,
    channels: curves.filter((channel) => channel !== named),
    columns: takeColumns(file),
    ...idsAndGroups(roles, file.cases.firstRows),
    source: roles.source(file.reading("recording", timeOrigin)),
  };
  return { units, targets, classes, starts: times.dated ? file.starts : undefined };
}

function readRowTargets(
  file: LongFile,
  timeOrigin: "case" | "shared",
): Pick<Recording, "targets" | "classes"> {
  const { roles } = file;
  const [first, ...others] = roles.targets;
  const classify = first && others.length === 0 && taskOf(roles, first) === "classify";
  const labelled = classify ? readTarget(roles) : undefined;
  if (labelled?.kind !== "classes") {
    for (const field of roles.targets) roles.give(field, "target");
    return { targets: roles.targets.map((field) => file.channel(field, timeOrigin)) };
  }
  const classes = [...new Set(labelled.values)].filter((label) => label !== null).map(String);
  const codes = new Map<unknown, number>(classes.map((label, code) => [label, code]));
  const codeOf = (row: number): number => codes.get(labelled.values[row]) ?? Number.NaN;
  return { targets: [file.timeline(timeOrigin).coded(first.name, codeOf)], classes };
}
