import { InputError } from "../common/errors.js";
import { counted, listNames, quote } from "../common/text.js";
import { packChannel } from "../data/channels.js";
import { type Channel, type Column, curveAt, type Dataset, type Target } from "../data/dataset.js";
import { findNamed, nameFinder, nameKey } from "../data/names.js";
import { parseNumber } from "../data/numbers.js";
import type { Recording } from "../data/recording.js";
import type { Schema } from "../data/schema.js";
import { targetNames, withTask } from "../data/targets.js";
import { cutWindows } from "../data/windows/cut.js";
import { checkSpacing, referenceOf } from "../data/windows/plan.js";
import { extentInWords, type Windowing } from "../data/windows/windowing.js";
import { onTrainedAxis } from "./axis.js";
import { type DataInput, fromCases, isDataset } from "./memory.js";
import { recordingOf, withTarget } from "./recordings.js";

/**
 * The cases as a model takes them: its channels and columns, in its order, on its axis. The target
 * is kept if it is the model's. A file that was read without the schema may have been given other
 * roles than in training, so an input is also looked for in its target and its ids. A model of windows
 * takes each case as a recording, unless the cases are windows already.
 */
export function conform(input: DataInput, schema: Schema): Dataset {
  if (schema.windowing) {
    if (!isDataset(input) || !input.windows) return conformRecording(recordingOf(input, schema), schema);
    checkSameCut(input.windows.windowing, schema.windowing);
    return { ...withInputsOf(schema, input), target: matchWindowTarget(input, schema) };
  }
  const dataset = isDataset(input) ? withoutFalseLabel(input, schema) : fromCases(input, schema);
  if (dataset.size === 0) return noCases(schema);
  const matched = withInputsOf(schema, dataset);
  return {
    ...matched,
    channels: matched.channels.map((channel, c) => onTrainedAxis(channel, schema.channels[c], dataset)),
    target: matchTarget(dataset, schema),
  };
}

/** The windows of a recording, cut as those of a model were. */
export function conformRecording(recording: Recording, schema: Schema): Dataset {
  const windowing = schema.windowing as Windowing;
  const { units, targets } = recording;
  if (units.size === 0) return noCases(schema);
  const forecasts = windowing.horizon !== undefined;
  const channels = forecasts ? [...targets, ...units.channels] : units.channels;
  const matched = { ...recording, units: withInputsOf(schema, { ...units, channels }) };
  const place = schema.channels.findIndex(
    ({ name }) => schema.target && name === targetNames(schema.target)[0],
  );
  const ready = forecasts ? withTarget(matched, matched.units.channels[place]) : matched;
  checkSpacing(referenceOf(ready, forecasts), windowing, units.source?.name ?? "The recording");
  const windows = cutWindows(ready, windowing, place);
  return { ...windows, target: matchWindowTarget(windows, schema) };
}

function checkSameCut(given: Windowing, trained: Windowing): void {
  const [own, wanted] = [given, trained].map(
    ({ window, horizon }) =>
      extentInWords(window) + (horizon ? ` and a horizon of ${extentInWords(horizon)}` : ""),
  );
  if (own !== wanted)
    throw new InputError(`The data has a window of ${own}, but the model takes one of ${wanted}.`);
}

function matchWindowTarget(dataset: Dataset, schema: Schema): Target | undefined {
  if (!schema.windowing?.horizon || !schema.target || !dataset.target) return matchTarget(dataset, schema);
  const [[own], [wanted]] = [dataset.target, schema.target].map(targetNames);
  if (nameKey(own) === nameKey(wanted)) return dataset.target;
  throw new InputError(`The data's target is ${quote(own)}, but the model forecasts ${quote(wanted)}.`);
}

/** The dataset with the schema's channels and columns, in its order and under its names. */
function withInputsOf(schema: Schema, dataset: Dataset): Dataset {
  const findColumn = nameFinder([...(dataset.source ? spareColumns(dataset) : []), ...dataset.columns]);
  const columns = schema.columns.map(({ name }) => findColumn(name));
  const channels = matchChannels(dataset, schema, findColumn);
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

function noCases({ channels, columns }: Schema): Dataset {
  return {
    size: 0,
    channels: channels.map(({ name }) => packChannel(name, [], String)),
    columns: columns.map(({ name, kind }) => asKind({ kind: "category", name, values: [] }, kind)),
  };
}

/** A file without a header or labels has had its first reading taken for a label: puts it back. */
function withoutFalseLabel(dataset: Dataset, schema: Schema): Dataset {
  const { source, channels, target } = dataset;
  if (!source?.labelFirst || !target || target.kind === "curve") return dataset;
  if (channels[0].times.length + 1 !== schema.channels[0]?.grid?.length) return dataset;
  const firsts = Array.from<unknown, number>(target.values, (first) => parseNumber(`${first}`));
  // Text, or whole numbers before fractions, are true labels.
  if (target.kind === "classes" && (firsts.some(Number.isNaN) || channels[0].values.some((n) => n % 1)))
    return dataset;
  const curves = firsts.map((first, i) => ({
    values: Float64Array.from([first, ...curveAt(channels[0], i).values]),
  }));
  const channel = { ...packChannel(channels[0].name, curves, String), unnamed: true };
  return { ...dataset, channels: [channel], target: undefined };
}

function spareColumns({ target, ids, size }: Dataset): Column[] {
  const spare: Column[] = [];
  if (ids) spare.push({ kind: "category", name: ids.name, values: ids.values.map((id) => id || null) });
  if (target?.kind === "classes") {
    const values = target.values.map((label) => (label === null ? null : `${label}`));
    spare.push({ kind: "category", name: target.name, values });
  } else if (target?.kind === "numbers") {
    target.names.forEach((name, c) => {
      const values = new Float64Array(size).map((_, i) => target.values[i * target.names.length + c]);
      spare.push({ kind: "number", name, values });
    });
  }
  return spare;
}

function matchChannels(
  dataset: Dataset,
  schema: Schema,
  findColumn: (name: string) => Column | undefined,
): (Channel | undefined)[] {
  const { channels, target, source } = dataset;
  const wanted = schema.channels;
  if (wanted.length > 0 && channels.length > 0 && [...wanted, ...channels].some(({ unnamed }) => unnamed)) {
    if (channels.length === wanted.length && !wanted.every(({ name }) => findNamed(channels, name)))
      return channels;
    if (channels.every(({ unnamed }) => unnamed) && channels.length !== wanted.length) {
      throw new InputError(
        `The curves have ${counted(channels.length, "channel")}, but the model takes ${wanted.length}: ` +
          `${listNames(wanted)}.`,
      );
    }
  }
  const find = nameFinder(source && target?.kind === "curve" ? [target.channel, ...channels] : channels);
  return wanted.map(({ name }) => {
    const steady = source?.reading.layout === "long" && channels.length > 0 ? findColumn(name) : undefined;
    return find(name) ?? (steady && asChannel(steady, channels[0]));
  });
}

/** A channel of a long file that happened not to change within any case was read as a plain column. */
function asChannel(column: Column, like: Channel): Channel {
  const levels = asKind(column, "number").values as Float64Array;
  const values = new Float64Array(like.values.length);
  for (let i = 0; i < levels.length; i++) {
    values.fill(levels[i], like.valueStart[i], like.valueStart[i] + like.length[i]);
  }
  return { ...like, values };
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

function matchTarget(dataset: Dataset, { target: trained, columns, channels }: Schema): Target | undefined {
  const { target } = dataset;
  if (!target || !trained) return undefined;
  const names = targetNames(target);
  if (dataset.source && names.some((name) => findNamed(columns, name) ?? findNamed(channels, name)))
    return undefined;
  if (names.length !== targetNames(trained).length) return undefined;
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
