import type { Channel, Dataset } from "../dataset.js";
import { findNamed } from "../names.js";
import type { LongFile } from "./long.js";
import { readTarget, taskOf } from "./target.js";
import { idsAndGroups } from "./wide.js";

/** A long recording, which must be cut into windows before a model can learn from it. */
export interface Recording {
  /**
   * One case for each unit, without a target. Channels hold the whole recording, with NaN for gaps,
   * and share their times unless the file names a channel on each row. Columns are what stays the same
   * within a unit.
   */
  units: Dataset;
  /** The target at every time, one channel for each target column. They are not among the units' channels. */
  targets: Channel[];
  /** Present if the target is classes: its readings are then positions in this list. */
  classes?: string[];
  /** Present if the times are dates: each unit's start in seconds since 1970. Its times are seconds since then. */
  starts?: Float64Array;
}

export function readRecording(file: LongFile): Recording {
  const { roles, times } = file;
  const { table } = roles;
  const origins = times.dated || roles.times.length === 0 ? file.starts : undefined;
  const timeline = file.timeline(origins);
  const channels = file.takeChannels(timeline, origins);
  roles.checkResolved(channels);
  const named = roles.unresolved.target.map((name) => findNamed(channels, name) as Channel);

  let targets: Channel[];
  let classes: string[] | undefined;
  const [first] = roles.targets;
  const labelled =
    roles.targets.length === 1 && taskOf(roles, first) === "classify" ? readTarget(roles) : undefined;
  if (labelled?.kind === "classes") {
    classes = [...new Set(labelled.values)].filter((label) => label !== null).map(String);
    const codes = new Map<unknown, number>(classes.map((label, code) => [label, code]));
    targets = [
      timeline.coded(
        first.name,
        labelled.values.map((label) => codes.get(label) ?? Number.NaN),
      ),
    ];
  } else {
    targets = roles.targets.map((field) => {
      table.checkNumbers(field);
      roles.give(field, "target");
      return timeline.channel(field.name, field);
    });
  }
  const units: Dataset = {
    size: file.size,
    channels: channels.filter((channel) => !named.includes(channel)),
    columns: file.takeColumns(file.steadyFields()),
    ...idsAndGroups(roles, file.cases.firstRows),
    source: roles.source(file.reading("recording", origins ? "case" : "shared")),
  };
  return {
    units,
    targets: [...targets.map((target) => file.onAxis(target)), ...named],
    classes,
    starts: times.dated ? file.starts : undefined,
  };
}
