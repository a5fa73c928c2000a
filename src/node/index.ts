export * from "./datasets.js";
export * from "./models.js";
export * from "./objectives.js";
