// A search's parameters and trials, as its charts show them.
import type { Point } from "../../optimize/evaluators/evaluator.js";
import type { TrialRecord } from "../../optimize/options.js";
import type { Choice, Parameter } from "../../optimize/space.js";
import type { Axis, Layer } from "../chart.js";
import { nameOf } from "../format.js";

export const MOST_DOTS = 1500;
export const MOST_CHARTS = 30;

export type Success = Extract<TrialRecord, { cost: number }>;

export function parameterAxis(
  label: string,
  parameter: Parameter | undefined,
  values: readonly Choice[],
): Axis {
  if (parameter && "min" in parameter) {
    const { min, max, log, integer } = parameter;
    return { label: log ? `${label} (log scale)` : label, log, whole: integer, include: [min, max] };
  }
  if (!parameter && values.every((value) => typeof value === "number")) return { label };
  return { label, categories: [...new Set((parameter?.choices ?? values).map(String))] };
}

export function dots(
  trials: readonly Success[],
  across: (trial: Success) => number,
  up: (trial: Success) => number = ({ cost }) => cost,
): Layer[] {
  const layer = (feasible: boolean, look: Pick<Layer, "series" | "label">): Layer => {
    const own = trials.filter((trial) => trial.feasible === feasible);
    return { mark: "dots", ...look, x: own.map(across), y: own.map(up) };
  };
  const layers = [
    layer(false, { series: 3, label: "breaks a constraint" }),
    layer(true, { series: 0, label: "evaluated" }),
  ];
  return layers.filter(({ x }) => x.length > 0);
}

export function valueIn(point: Point, key: string): Choice {
  return (point as Record<string, Choice>)[key];
}

export function parameterName(point: Point, key: string): string {
  return Array.isArray(point) ? `x[${key}]` : nameOf(key);
}
