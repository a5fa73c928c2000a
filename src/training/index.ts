export type { Costs, Loss, TrainOptions } from "./options.js";
export type { CrossValidation } from "./study.js";
export { crossValidate, train } from "./train.js";
