import { Random } from "../../dist/common/random.js";
import { type Channel, type Column, type Dataset, subset, type Target } from "../../dist/data/dataset.js";

/** Pools two parts of a set, and splits them anew into parts of the same sizes and the same class counts. */
export function reshuffle(train: Dataset, test: Dataset, seed: number): [Dataset, Dataset] {
  const all = pooled(train, test);
  const classOf = (i: number): unknown => (all.target?.kind === "classes" ? all.target.values[i] : 0);
  const wanted = new Map<unknown, number>();
  for (let i = 0; i < train.size; i++) wanted.set(classOf(i), (wanted.get(classOf(i)) ?? 0) + 1);
  const parts: number[][] = [[], []];
  for (const i of new Random(seed).shuffle(new Int32Array(all.size).map((_, k) => k))) {
    const left = wanted.get(classOf(i)) ?? 0;
    wanted.set(classOf(i), left - 1);
    parts[left > 0 ? 0 : 1].push(i);
  }
  return [subset(all, parts[0]), subset(all, parts[1])];
}

function pooled(a: Dataset, b: Dataset): Dataset {
  const [first, second] = [a.target, b.target] as Target[];
  const target =
    first.kind === "curve" && second.kind === "curve"
      ? { ...first, channel: pooledChannel(first.channel, second.channel) }
      : pooledValues(first as Column, second as Column);
  return {
    size: a.size + b.size,
    channels: a.channels.map((channel, c) => pooledChannel(channel, b.channels[c])),
    columns: a.columns.map((column, c) => pooledValues(column, b.columns[c])),
    target: target as Target,
  };
}

function pooledValues(a: Column, b: Column): Column {
  const values = [...a.values, ...b.values];
  return { ...a, values: Array.isArray(a.values) ? values : Float64Array.from(values as number[]) } as Column;
}

function pooledChannel(a: Channel, b: Channel): Channel {
  const origins = ({ origin, length }: Channel): Float64Array => origin ?? new Float64Array(length.length);
  return {
    ...a,
    values: Float64Array.from([...a.values, ...b.values]),
    times: Float64Array.from([...a.times, ...b.times]),
    valueStart: Uint32Array.from([...a.valueStart, ...b.valueStart.map((at) => at + a.values.length)]),
    timeStart: Uint32Array.from([...a.timeStart, ...b.timeStart.map((at) => at + a.times.length)]),
    length: Uint32Array.from([...a.length, ...b.length]),
    origin: (a.origin ?? b.origin) && Float64Array.from([...origins(a), ...origins(b)]),
  };
}
