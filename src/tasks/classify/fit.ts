import { fitTemperature } from "../../ensemble/calibrate.js";
import { encodeTargets } from "../../features/targets/encode.js";
import type { TaskFitter } from "../fitter.js";
import { supervisedFitter } from "../supervised/fit.js";
import { type ClassifyTask, labelsOf } from "./task.js";

export const classify: TaskFitter<ClassifyTask> = supervisedFitter<ClassifyTask>({
  applies: ({ target }) => target?.kind === "classes",
  encode: encodeTargets,
  decode: labelsOf,
  calibrate: (decoder, members, dataset, heldOut) => ({
    kind: "classify",
    decoder,
    temperature: fitTemperature(decoder, members, dataset, heldOut),
  }),
});
