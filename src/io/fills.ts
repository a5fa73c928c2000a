import { OptionError, option } from "../common/errors.js";
import { counted, listOf, quote } from "../common/text.js";
import { bareLengths, unpaddedLength } from "../data/channels.js";
import type { Channel, Dataset, Recording, Target } from "../data/dataset.js";
import { FillSet, fillsBeyond, findFills, isConventionalFill, type Spans } from "../data/fill-values.js";
import { MissingValues } from "../data/missing.js";
import { findNamed, nameFinder } from "../data/names.js";
import type { ChannelSchema, ColumnSchema, Schema } from "../data/schema.js";
import type { DataSource } from "../data/source.js";

/** The notes name this many columns. */
const MOST_NOTES = 5;

const trainedSets = new WeakMap<ChannelSchema | ColumnSchema, FillSet>();

/** The numbers that are gaps in a model's input. They depend on the model alone, so a case reads the same in any batch. */
export function trainedFills(schema: Schema, input: ChannelSchema | ColumnSchema): FillSet {
  let fills = trainedSets.get(input);
  if (!fills) {
    // To a detector, which has no target, a new extreme value is what it is there to report.
    const beyond = schema.target && schema.reading?.missing !== false ? fillsBeyond(input.summary) : [];
    fills = new FillSet([...storedFills(schema, input.name), ...beyond]);
    trainedSets.set(input, fills);
  }
  return fills;
}

function storedFills({ reading }: Schema, name: string): number[] {
  return [
    ...new MissingValues(reading?.missing).numbers,
    ...(findNamed(reading?.fills ?? [], name)?.values ?? []),
  ];
}

/** The same cases, with a gap for each fill value. A file's source then notes and stores them. */
export function withoutFills(dataset: Dataset, schema?: Schema): Dataset {
  const clearer = new Clearer(dataset.source, schema);
  const { channels, columns } = clearer.inputs(dataset);
  const target = dataset.target && clearer.target(dataset.target);
  const trimmed = channels.map((channel, c) => trim(channel, dataset.channels[c]));
  return { ...dataset, channels: trimmed, columns, target, ...clearer.noted() };
}

export function recordingWithoutFills(recording: Recording, schema?: Schema): Recording {
  const { units, classes } = recording;
  const clearer = new Clearer(units.source, schema);
  const inputs = clearer.inputs(units);
  const target = units.target && clearer.target(units.target);
  const targets =
    classes || clearer.keepsLabels
      ? recording.targets
      : recording.targets.map((channel) => ({
          ...channel,
          values: clearer.clear(channel.name, channel, true),
        }));
  return { ...recording, targets, units: { ...units, ...inputs, target, ...clearer.noted() } };
}

/** As in a file with empty cells, gaps at the end shorten a curve. */
function trim(channel: Channel, original: Channel): Channel {
  const { values, valueStart, length, positional } = channel;
  if (values === original.values) return original;
  const kept = length.map((count, i) => unpaddedLength(values, valueStart[i], count));
  return { ...channel, length: kept, ...(positional && { bareLength: bareLengths(original) }) };
}

function spanOf(values: Float64Array): Spans {
  return { values, valueStart: [0], length: [values.length] };
}

/** Clears the fill values of one input or target after another, and keeps count of them. */
class Clearer {
  readonly #found: { name: string; counts: Map<number, number> }[] = [];
  readonly #trained: (name: string) => ChannelSchema | ColumnSchema | undefined;

  constructor(
    readonly source: DataSource | undefined,
    readonly schema: Schema | undefined,
  ) {
    this.#trained = nameFinder(schema ? [...schema.channels, ...schema.columns] : []);
  }

  get #isOff(): boolean {
    return (this.source?.reading ?? this.schema?.reading)?.missing === false;
  }

  inputs({ channels, columns }: Dataset): Pick<Dataset, "channels" | "columns"> {
    return {
      channels: channels.map((channel, c) => {
        const { name } = (!this.#trained(channel.name) && this.schema?.channels[c]) || channel;
        return channel.levels ? channel : { ...channel, values: this.clear(name, channel) };
      }),
      columns: columns.map((column) =>
        column.kind === "number" && !column.dated
          ? { ...column, values: this.clear(column.name, spanOf(column.values)) }
          : column,
      ),
    };
  }

  /** A detector's labels may be any numbers, such as -1. */
  get keepsLabels(): boolean {
    return this.schema !== undefined && !this.schema.target;
  }

  target(target: Target): Target {
    if (this.keepsLabels) return target;
    if (target.kind === "curve") {
      const { channel } = target;
      return {
        ...target,
        channel: trim({ ...channel, values: this.clear(channel.name, channel, true) }, channel),
      };
    }
    if (target.kind === "classes") {
      // Only a negative code, since 99 or 999 is often the class "other".
      const isCode = (label: unknown): boolean => Number(label) < 0 && isConventionalFill(Number(label));
      if (![...new Set(target.values)].some(isCode)) return target;
      const numbers = Float64Array.from(target.values, (label) => (Number(label) > 0 ? 1 : Number(label)));
      const cleared = this.clear(target.name, spanOf(numbers));
      const isGap = (i: number): boolean => isCode(numbers[i]) && Number.isNaN(cleared[i]);
      return { ...target, values: target.values.map((label, i) => (isGap(i) ? null : label)) };
    }
    const width = target.names.length;
    const values = target.values.slice();
    target.names.forEach((name, t) => {
      const own = width === 1 ? values : values.filter((_, k) => k % width === t);
      for (const [i, value] of this.clear(name, spanOf(own), true).entries()) values[i * width + t] = value;
    });
    return { ...target, values };
  }

  clear(name: string, spans: Spans, isTarget = false): Float64Array {
    if (this.#isOff) return spans.values;
    const { values, counts } = this.#fillsOf(name, spans, isTarget).clear(spans);
    if (counts.size > 0) this.#found.push({ name, counts });
    return values;
  }

  #fillsOf(name: string, spans: Spans, isTarget: boolean): FillSet {
    const { schema, source } = this;
    const input = this.#trained(name);
    if (schema && input) return trainedFills(schema, input);
    const found = findFills(spans);
    const conventional = found.filter(isConventionalFill);
    if (schema) return new FillSet([...storedFills(schema, name), ...conventional]);
    // Cases in memory have no notes, and no option to overrule a guess.
    if (!source) return new FillSet(conventional);
    const doubtful = isTarget ? found.find((value) => !isConventionalFill(value)) : undefined;
    if (doubtful === undefined) return new FillSet(found);
    throw new OptionError(
      "missing",
      `must name ${doubtful} if it stands for no value: ${quote(name)} in ${source.name} holds it repeatedly, ` +
        `far outside its other values. If it is real, give ${option("missing", false)}.`,
    );
  }

  noted(): Pick<Dataset, "source"> {
    const { source } = this;
    if (!source || this.#found.length === 0) return {};
    const places = this.#found.flatMap(({ name, counts }) =>
      Array.from(counts, ([value, count]) => `${value} in ${quote(name)} (${counted(count, "time")})`),
    );
    const note =
      `Took ${listOf(places, MOST_NOTES)} for a fill value, and so as a gap; ` +
      `${option("missing", false)} keeps every number.`;
    const fills = this.#found.map(({ name, counts }) => ({ name, values: [...counts.keys()] }));
    return { source: { ...source, reading: { ...source.reading, fills }, notes: [...source.notes, note] } };
  }
}
