import * as v from "valibot";
import { numberWhere } from "../../common/options.js";
import type { Dataset, Label } from "../../data/dataset.js";
import type { ClassesDecoder } from "../../features/targets/decoder.js";
import type { ScoredCase } from "../scoring.js";

export const NORMAL = "normal";
export const NOVEL = "novel";

/** What makes a model a fault detector. It has no members: it predicts from its novelty score alone. */
export interface Detector {
  /** The share of healthy cases that are to be called novel. */
  falseAlarmRate: number;
  /** The labels of the training cases, where they had any. Other labels count as faults when scoring. */
  healthy: Label[];
}

export interface DetectionMetrics {
  /** The share of healthy cases called novel. Absent if there were none. */
  falseAlarmRate?: number;
  /** The share of faulty cases called novel. Absent if there were none. */
  detectionRate?: number;
  /** The chance that a faulty case scores above a healthy one. It needs both. */
  auc?: number;
}

export const alarmRate: v.GenericSchema<number, number> = numberWhere(
  (n) => n > 0 && n < 1,
  "a number between 0 and 1",
);

export const detectorSchema: v.GenericSchema<Detector> = v.object({
  falseAlarmRate: alarmRate,
  healthy: v.array(v.union([v.string(), v.number(), v.boolean()])),
});

export function detectorDecoder(cases: number): ClassesDecoder {
  return { kind: "classes", name: "novelty", labels: [NORMAL, NOVEL], counts: [cases, 0] };
}

export function verdictOn(novelty: number, { falseAlarmRate }: Detector): Label {
  return novelty > 1 - falseAlarmRate ? NOVEL : NORMAL;
}

/** The labels that the cases have, if they have any. */
export function labelsOf({ target }: Dataset): Label[] {
  return target?.kind === "classes" ? [...new Set(target.values)].filter((label) => label !== null) : [];
}

export function detectionMetrics(cases: readonly ScoredCase[]): DetectionMetrics {
  const [healthy, faulty] = [NORMAL, NOVEL].map((kind) => cases.filter(({ actual }) => actual === kind));
  const alarms = (some: ScoredCase[]): number =>
    some.filter(({ prediction }) => prediction === NOVEL).length / some.length;
  return {
    ...(healthy.length > 0 && { falseAlarmRate: alarms(healthy) }),
    ...(faulty.length > 0 && { detectionRate: alarms(faulty) }),
    ...(healthy.length > 0 && faulty.length > 0 && { auc: areaUnderCurve(healthy, faulty) }),
  };
}

/** The Mann–Whitney statistic, in which a tie counts as half. */
function areaUnderCurve(...sides: [healthy: ScoredCase[], faulty: ScoredCase[]]): number {
  const [healthy, faulty] = sides.map((side) => Float64Array.from(side, ({ novelty = 0 }) => novelty).sort());
  let [below, notAbove, wins] = [0, 0, 0];
  for (const score of faulty) {
    while (healthy[below] < score) below++;
    while (healthy[notAbove] <= score) notAbove++;
    wins += (below + notAbove) / 2;
  }
  return wins / healthy.length / faulty.length;
}
