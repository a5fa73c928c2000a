export { type CommandObjective, commandObjective } from "./command-objective.js";
export { moduleObjective } from "./module-objective.js";
export { readSpace } from "./space-file.js";
