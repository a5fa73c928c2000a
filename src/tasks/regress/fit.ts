import type { Target } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import { isForecast } from "../../data/windows/windowing.js";
import { fitErrorsOfNumbers, fitResiduals } from "../../ensemble/calibrate.js";
import type { CurveDecoder } from "../../features/targets/decoder.js";
import { encodeTargets, valuesByTarget } from "../../features/targets/encode.js";
import { evidentLimits } from "../../features/targets/limits.js";
import type { TaskFitter } from "../fitter.js";
import { supervisedFitter } from "../supervised/fit.js";
import { fitPartlyMeasured } from "./partly-measured.js";
import { type RegressTask, valuesOf } from "./task.js";

export const regress: TaskFitter<RegressTask> = supervisedFitter<RegressTask>({
  applies: (dataset) => !isForecast(dataset),
  encode: encodeTargets,
  decode: (decoder, outputs) => valuesOf(decoder, outputs),
  fitMembers: fitPartlyMeasured,
  calibrate(decoder, _, dataset, heldOut) {
    const target = dataset.target as Exclude<Target, { kind: "classes" }>;
    if (target.kind === "curve") {
      const curves = Array.from({ length: dataset.size }, (_, i) => [
        ...readingsAt(target.channel, i).values,
      ]);
      const limits = [evidentLimits(Float64Array.from(curves.flat()))];
      return { kind: "regress", decoder, limits, ...fitResiduals(decoder as CurveDecoder, dataset, heldOut) };
    }
    const actual = valuesByTarget(target);
    const limits = actual.map(evidentLimits);
    return { kind: "regress", decoder, limits, ...fitErrorsOfNumbers(actual, limits, heldOut) };
  },
});
