export type { Costs, Loss, NetworkOptions } from "../tasks/specification.js";
export { DeviceError, type GpuAdapter, gpuAdapter } from "./device.js";
export type { TrainOptions } from "./options.js";
export type { CrossValidation } from "./study.js";
export { crossValidate, train } from "./train.js";
