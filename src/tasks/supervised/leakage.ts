import { option } from "../../common/errors.js";
import { Random } from "../../common/random.js";
import { type Column, type Dataset, subset } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import { valuesByTarget } from "../../features/targets/encode.js";
import { range } from "../../math/matrix.js";
import { moments } from "../../math/statistics.js";

const MOST_CASES = 1000;
/** An input is pointed out when it alone leaves at most this fraction of the baseline's error. */
const SUSPICIOUS_ERROR = 0.05;

/** The error of guessing each of `cases` from the `others`, never from itself. */
type ErrorOf = (cases: number[], others: number[]) => number;

/** Warnings about inputs that alone predict the target, as a leaked answer would. */
export function findLeakage(whole: Dataset, groups: Int32Array): string[] {
  const sample = subset(whole, onePerGroup(groups));
  return eachTargetAlone(sample).flatMap((dataset) => leaksIn(dataset, whole.source !== undefined));
}

/** Of several numbers, each with the cases that have it. */
function eachTargetAlone(dataset: Dataset): Dataset[] {
  const { target } = dataset;
  if (target?.kind !== "numbers") return [dataset];
  return valuesByTarget(target).map((values, k) => {
    const alone = { ...dataset, target: { ...target, names: [target.names[k]], values } };
    const cases = range(0, dataset.size).filter((i) => !Number.isNaN(values[i]));
    return cases.length === dataset.size ? alone : subset(alone, cases);
  });
}

function leaksIn(dataset: Dataset, isFile: boolean): string[] {
  // Among many columns and few cases, one would fit by chance.
  if (dataset.size < 10 + 2 * Math.log2(1 + dataset.columns.length)) return [];
  const all = Array.from(range(0, dataset.size));
  const warnings: string[] = [];
  for (const { name, errorOf } of targetsOf(dataset)) {
    const allowed = SUSPICIOUS_ERROR * errorOf(all, all);
    const predicts = (values: Float64Array, ordered: boolean): boolean =>
      errorAlone(values, ordered, errorOf, allowed) < allowed;
    for (const column of dataset.columns) {
      if (!predicts(asNumbers(column), column.kind === "number")) continue;
      warnings.push(
        `Column "${column.name}" alone predicts "${name}". If it will not be known when you predict, leave it out ${isFile ? `with ${option("ignore")}` : "of the rows"}.`,
      );
    }
    if (dataset.channels.length > 0 && predicts(recordLengths(dataset), true)) {
      warnings.push(
        `The length of a record alone predicts "${name}". If that comes from how the data were collected, cut the records to one length.`,
      );
    }
  }
  return warnings;
}

/** Duplicates would predict each other, so one case stands for each group. */
function onePerGroup(groups: Int32Array): number[] {
  const cases = new Map<number, number>();
  for (const i of new Random(0).shuffle(range(0, groups.length))) {
    if (cases.size === MOST_CASES) break;
    cases.set(groups[i], i);
  }
  return [...cases.values()];
}

/** A column's numbers, or its categories numbered as they first appear. */
function asNumbers(column: Column): Float64Array {
  if (column.kind === "number") return column.values;
  const codes = new Map([...new Set(column.values)].map((category, code) => [category, code]));
  return Float64Array.from(column.values, (category) => codes.get(category) as number);
}

function recordLengths({ size, channels }: Dataset): Float64Array {
  return new Float64Array(size).map((_, i) =>
    channels.reduce((longest, channel) => Math.max(longest, readingsAt(channel, i).values.length), 0),
  );
}

/** Guesses each case from those with the same value, or else from its nearer neighbour, until past `limit`. */
function errorAlone(values: Float64Array, ordered: boolean, errorOf: ErrorOf, limit: number): number {
  const runs = new Map<number, number[]>();
  values.forEach((value, i) => {
    const key = Number.isNaN(value) ? Infinity : value;
    const run = runs.get(key);
    if (run) run.push(i);
    else runs.set(key, [i]);
  });
  const keys = Float64Array.from(runs.keys()).sort();
  const all = Array.from(range(0, values.length));
  let error = 0;
  for (let k = 0; k < keys.length && error < limit; k++) {
    const run = runs.get(keys[k]) as number[];
    const nearer = k === 0 || keys[k + 1] - keys[k] < keys[k] - keys[k - 1] ? k + 1 : k - 1;
    const neighbours = ordered ? runs.get(keys[nearer]) : undefined;
    error += errorOf(run, run.length > 1 ? run : (neighbours ?? all));
  }
  return error;
}

function targetsOf({ target }: Dataset): { name: string; errorOf: ErrorOf }[] {
  if (target?.kind === "classes") return [{ name: target.name, errorOf: mistakes(target.values) }];
  return target?.kind === "numbers" ? [{ name: target.names[0], errorOf: squaredErrors(target.values) }] : [];
}

/** Guesses the commonest label. Where none clearly leads, at least half the guesses count as wrong. */
function mistakes(labels: unknown[]): ErrorOf {
  return (cases, others) => {
    const counts = new Map<unknown, number>();
    for (const i of others) counts.set(labels[i], (counts.get(labels[i]) ?? 0) + 1);
    const [[commonest, most], second] = [...counts].sort((a, b) => b[1] - a[1]);
    const clear = most - Number(cases === others) > (second?.[1] ?? 0);
    const wrong = cases.filter((i) => labels[i] !== commonest).length;
    return clear ? wrong : Math.max(wrong, cases.length / 2);
  };
}

function squaredErrors(values: Float64Array): ErrorOf {
  return (cases, others) => {
    const { mean } = moments(others.map((i) => values[i]));
    const leftOut = cases === others ? others.length / (others.length - 1) : 1;
    return cases.reduce((sum, i) => sum + (leftOut * (values[i] - mean)) ** 2, 0);
  };
}
