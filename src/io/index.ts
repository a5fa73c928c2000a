export type { Channel, Column, Dataset, Label, Target } from "../data/dataset.js";
export type { Schema } from "../data/schema.js";
export type { Time } from "../data/windows/times.js";
export type { WindowOptions } from "../data/windows/windowing.js";
export { describeDataset, type Summary, summaryInWords } from "./describe.js";
export type { Cases, DataInput } from "./memory.js";
export type { CurveInput } from "./memory-curves.js";
export type { ReadOptions } from "./options.js";
export { type ParseOptions, parseDataset } from "./parse.js";
