import { isForecast } from "../../data/windows/windowing.js";
import { fitResiduals } from "../../ensemble/calibrate.js";
import { encodeTargets } from "../../features/targets/encode.js";
import type { TaskFitter } from "../fitter.js";
import { supervisedFitter } from "../supervised/fit.js";
import { type RegressTask, valuesOf } from "./task.js";

export const regress: TaskFitter<RegressTask> = supervisedFitter<RegressTask>({
  applies: (dataset) => !isForecast(dataset),
  encode: encodeTargets,
  decode: (decoder, outputs) => valuesOf(decoder, outputs),
  calibrate: (decoder, _, dataset, heldOut) => ({
    kind: "regress",
    decoder,
    ...fitResiduals(decoder, dataset, heldOut),
  }),
});
