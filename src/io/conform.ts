import { InputError, option } from "../common/errors.js";
import { counted, listNames, quote } from "../common/text.js";
import { packChannel } from "../data/channels.js";
import type { Channel, Column, Dataset, Recording, Target } from "../data/dataset.js";
import { findNamed, nameFinder } from "../data/names.js";
import { parseNumber } from "../data/numbers.js";
import type { Schema } from "../data/schema.js";
import { targetNames, withTask } from "../data/targets.js";
import { checkSameCut, sameFindings, sameInputs, sameRules } from "../data/windows/plan.js";
import { inputChannels, isForecastTarget, windowsLike } from "../data/windows/recordings.js";
import type { Windowing, Windows } from "../data/windows/windowing.js";
import { onTrainedAxis } from "./axis.js";
import { type DataInput, fromCases, isDataset } from "./memory.js";
import { recordingOf } from "./recordings.js";

/** For a dataset read from a file without a schema: reads that file's table again, by a model's plan. */
export const rereaders = new WeakMap<DataInput, (schema: Schema) => Dataset>();

/**
 * The cases as a model takes them: its channels and columns, in its order, on its axis. The target
 * is kept if it is the model's. A model of windows takes each case as a recording, unless the cases
 * are windows already.
 */
export function conform(input: DataInput, schema: Schema): Dataset {
  const { windowing } = schema;
  if (isDataset(input)) {
    const reread = rereaders.get(input);
    const own = input.windows?.windowing;
    // What was found in one file need not be what was found in the model's.
    if (reread && windowing && own && !sameFindings(own, windowing)) return conform(reread(schema), schema);
    if (windowing && own) checkSameCut(own, windowing);
    const cutOtherwise = windowing && input.windows && !sameRules(input.windows.windowing, windowing);
    if (reread && (cutOtherwise || !hasInputs(input, schema))) return conform(reread(schema), schema);
    if (cutOtherwise && input.windows?.grid && input.windows.spacing !== windowing.spacing)
      throw new InputError(
        `The data was cut on another calendar than the model's. Read it with ${option("schema")}.`,
      );
    if (windowing && input.windows) {
      const matched = withInputsOf(schema, input);
      return {
        ...matched,
        target: matchTarget(input, schema),
        windows: withPanelLike(input.windows, schema, input.source),
      };
    }
  }
  if (windowing) return conformRecording(recordingOf(input, schema), schema);
  const dataset = isDataset(input) ? input : fromCases(input, schema);
  if (dataset.size === 0) return noCases(schema);
  const matched = withInputsOf(schema, dataset);
  return {
    ...matched,
    channels: matched.channels.map((channel, c) => onTrainedAxis(channel, schema.channels[c], dataset)),
    target: matchTarget(dataset, schema),
  };
}

/** The windows of a recording, cut as those of a model were. */
export function conformRecording(recording: Recording, schema: Schema, failed?: boolean): Dataset {
  if (recording.units.size === 0) return noCases(schema);
  const units = withInputsOf(schema, { ...recording.units, channels: inputChannels(recording, schema) });
  const windows = windowsLike({ ...recording, units }, schema, failed);
  return { ...windows, target: matchTarget(windows, schema) };
}

/** The dataset with the schema's channels and columns, in its order and under its names. */
function withInputsOf(schema: Schema, dataset: Dataset): Dataset {
  const findColumn = nameFinder(dataset.columns);
  const columns = schema.columns.map(({ name }) => findColumn(name));
  const channels = matchChannels(dataset.channels, schema.channels);
  const missing = [
    ...schema.channels.filter((_, c) => !channels[c]),
    ...schema.columns.filter((_, c) => !columns[c]),
  ];
  if (missing.length > 0) {
    const owner = dataset.source?.name ?? "The data";
    throw new InputError(`${owner} lacks ${listNames(missing)}, which the model takes as input.`);
  }
  return {
    ...dataset,
    channels: schema.channels.map(({ name, unnamed }, c) => ({ ...(channels[c] as Channel), name, unnamed })),
    columns: schema.columns.map(({ name, kind }, c) => asKind({ ...(columns[c] as Column), name }, kind)),
  };
}

/** The windows with their panel's inputs as a model has them, and with its seasons. */
function withPanelLike(windows: Windows, schema: Schema, source: Dataset["source"]): Windows {
  const { panel, windowing: own } = windows;
  const trained = schema.windowing as Windowing;
  if (!panel || !trained.targets) return windows;
  if (!sameInputs(own, trained))
    throw new InputError(
      `${source?.name ?? "The data"} was read with other targets or known inputs than the model's. Read it with ${option("schema")}.`,
    );
  const past = schema.channels
    .map(({ name }) => name)
    .filter((name) => ![trained.targets, trained.known].flat().includes(name));
  const find = nameFinder(panel.past.map((name, index) => ({ name, index })));
  const order = past.map((name, index) => find(name)?.index ?? index);
  const series =
    `${past}` === `${panel.past}`
      ? panel.series
      : panel.series.map((one) => ({ ...one, past: order.map((c) => one.past[c]) }));
  const { columns } = withInputsOf(
    { ...schema, channels: [] },
    { size: series.length, channels: [], columns: panel.columns },
  );
  return {
    ...windows,
    windowing: { ...own, seasons: trained.seasons },
    panel: { ...panel, series, past, columns },
  };
}

function noCases({ channels, columns }: Schema): Dataset {
  return {
    size: 0,
    channels: channels.map(({ name }) => packChannel(name, [], String)),
    columns: columns.map(({ name, kind }) => asKind({ kind: "category", name, values: [] }, kind)),
  };
}

/** Whether a file's own plan has given it the model's inputs. */
function hasInputs(dataset: Dataset, schema: Schema): boolean {
  const { channels, columns, target, windows } = dataset;
  const findColumn = nameFinder(columns);
  // Without a header, the first reading may have been taken for a label.
  const oneShort =
    target && channels[0]?.positional && channels[0].times.length + 1 === schema.channels[0]?.grid?.length;
  return (
    !oneShort &&
    schema.columns.every(({ name, kind }) => findColumn(name)?.kind === kind) &&
    matchChannels(windows ? channels : inputChannels(recordingOf(dataset), schema), schema.channels).every(
      Boolean,
    )
  );
}

/** Channels are matched by name, or by position where some have none. */
function matchChannels(channels: Channel[], wanted: Schema["channels"]): (Channel | undefined)[] {
  const find = nameFinder(channels);
  const named = wanted.map(({ name }) => find(name));
  if (channels.length === 0 || wanted.length === 0) return named;
  if (channels.length === wanted.length)
    return !named.every(Boolean) && [...wanted, ...channels].some(({ unnamed }) => unnamed)
      ? channels
      : named;
  if (!channels.every(({ unnamed }) => unnamed)) return named;
  throw new InputError(
    `The curves have ${counted(channels.length, "channel")}, but the model takes ${wanted.length}: ${listNames(wanted)}.`,
  );
}

function asKind(column: Column, kind: Column["kind"]): Column {
  const { name } = column;
  if (column.kind === kind) return column;
  if (column.kind === "number") {
    const values = Array.from(column.values, (value) => (Number.isNaN(value) ? null : `${value}`));
    return { kind: "category", name, values };
  }
  const values = Float64Array.from(column.values, (text) => {
    const value = parseNumber(text ?? "");
    if (text === null || !Number.isNaN(value)) return value;
    throw new InputError(`${quote(name)} held numbers in training, but now holds ${quote(text)}.`);
  });
  return { kind: "number", name, values };
}

function matchTarget(dataset: Dataset, schema: Schema): Target | undefined {
  const [target, trained] = [dataset.target, schema.target];
  if (isForecastTarget(dataset, schema)) return target;
  // Only a detector has no target, and it may be scored against any labels.
  if (!target || !trained) return target;
  if (targetNames(target).length !== targetNames(trained).length) return undefined;
  if (target.kind === "curve" && trained.kind === "curve") {
    return { kind: "curve", channel: onTrainedAxis(target.channel, trained.channel, dataset) };
  }
  if (target.kind === "curve" || trained.kind === "curve") return undefined;
  if (target.kind === "numbers" && trained.kind === "numbers") return inOrder(target, trained.names);
  return withTask(dataset, trained.kind === "classes" ? "classify" : "regress").target;
}

function inOrder(target: Target & { kind: "numbers" }, names: string[]): Target {
  const given = target.names.map((name, index) => ({ name, index }));
  const order = names.map((name, index) => findNamed(given, name)?.index ?? index);
  const width = names.length;
  const values = target.values.map((_, k) => target.values[k - (k % width) + order[k % width]]);
  return { kind: "numbers", names, values };
}
