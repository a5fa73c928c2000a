import { InputError, OptionError, option } from "../common/errors.js";
import { listNames, quote } from "../common/text.js";
import { type Dataset, isDated, type Label, type Target } from "./dataset.js";
import { isConventionalFill } from "./fill-values.js";
import { checkLimit } from "./limits.js";
import { parseNumber } from "./numbers.js";
import type { TargetSchema } from "./schema.js";
import type { WindowOptions } from "./windows/windowing.js";

export const TASKS = ["classify", "regress", "forecast", "novelty"] as const;
/** The task as the readers take it. To them a forecast is a regression with a horizon. */
export type TaskOption = (typeof TASKS)[number];

const MOST_NUMBERED_CLASSES = 20;
/** At most this fraction of cases may be the only one of their class. */
const LONE_CASES = 0.05;
/** Counts also have lone values, in a tail that thins out. So beside lone classes, the others are few or each common. */
const FEW_CLASSES = 8;
const COMMON = 5;

/** Numbers name classes if they are whole and few, and mostly repeat. NaN and codes such as -999 are passed over. */
export function looksLikeClasses(values: Iterable<number>): boolean {
  const counts = new Map<number, number>();
  for (const value of values) {
    if (Number.isNaN(value) || (value < 0 && isConventionalFill(value))) continue;
    counts.set(value, (counts.get(value) ?? 0) + 1);
    if (!Number.isInteger(value) || counts.size > MOST_NUMBERED_CLASSES) return false;
  }
  const repeated = [...counts.values()].filter((count) => count > 1);
  const lone = counts.size - repeated.length;
  const cases = repeated.reduce((sum, count) => sum + count, lone);
  if (lone > LONE_CASES * cases || lone > repeated.length) return false;
  return lone === 0 || counts.size <= FEW_CLASSES || repeated.every((count) => count >= COMMON);
}

/** The task by which a file's target is read. A horizon needs numbers, and novelty leaves the target as it is. */
export function readingTask(options: WindowOptions & { task?: TaskOption }): TaskOption | undefined {
  if (options.task === "novelty") return undefined;
  return mayBeClasses(options) ? options.task : "regress";
}

/** Whether the options allow a target of classes. */
export function mayBeClasses({ horizon }: WindowOptions): boolean {
  return horizon === undefined;
}

/** The same cases with their target as classes or as a quantity. To a detector every later date would be novel, so it gets none. */
export function withTask(dataset: Dataset, task: TaskOption | undefined): Dataset {
  const { target, columns } = dataset;
  if (task === "novelty")
    return columns.some(isDated)
      ? { ...dataset, columns: columns.filter((column) => !isDated(column)) }
      : dataset;
  if (!target || !task || (task === "classify") === (target.kind === "classes")) return dataset;
  if (target.kind === "classes") return { ...dataset, target: asQuantity(target.name, target.values) };
  if (target.kind === "curve" || target.names.length > 1) {
    throw new OptionError(
      "task",
      "classify needs one label for each case, but this target has several values.",
    );
  }
  const asLabel = dataset.source ? String : Number;
  const values = Array.from(target.values, (value) => (Number.isNaN(value) ? null : asLabel(value)));
  return { ...dataset, target: { kind: "classes", name: target.names[0], values } };
}

function asQuantity(name: string, labels: (Label | null)[]): Target {
  const values = Float64Array.from(labels, (label) => {
    if (label === null) return Number.NaN;
    const value = typeof label === "string" ? parseNumber(label) : Number(label);
    if (!Number.isNaN(value)) return value;
    throw new InputError(`${quote(name)} must hold numbers for regression, but holds ${quote(`${label}`)}.`);
  });
  return { kind: "numbers", names: [name], values };
}

export function targetNames(target: Target | TargetSchema): string[] {
  if (target.kind === "numbers") return target.names;
  return [target.kind === "classes" ? target.name : target.channel.name];
}

export function hasTarget(target: Target, index: number): boolean {
  if (target.kind === "classes") return target.values[index] !== null;
  if (target.kind === "curve") return target.channel.length[index] > 0;
  const width = target.names.length;
  return !target.values.subarray(index * width, (index + 1) * width).some(Number.isNaN);
}

/** The target to train on or score against. Without one, asks for it and lists the candidates. */
export function requireTarget(dataset: Dataset): Target {
  const { target, source, columns, channels } = dataset;
  if (target?.kind === "classes") {
    checkLimit("classes", new Set(target.values).add(null).size - 1, `The target ${quote(target.name)}`);
  }
  if (target) return target;
  if (!source) throw new InputError('The data has no "targets": give one for each case.');
  const { layout } = source.reading;
  const lone = columns.length === 0 && channels.length === 1;
  if (dataset.windows && lone) {
    throw new OptionError(
      "horizon",
      `must say how far to forecast, since ${source.name} holds no other target.`,
    );
  }
  if (layout === "columns" || layout === "folder" || lone) {
    const or = layout === "wide" ? `, or ${option("target")} one of its columns` : "";
    throw new OptionError("targets", `must name a file of targets, since ${source.name} holds none${or}.`);
  }
  const candidates = listNames([...columns.toReversed(), ...channels]);
  throw new OptionError("target", `must say what to predict in ${source.name}: one of ${candidates}.`);
}
