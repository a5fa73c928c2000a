export type { Channel, Column, Dataset, Label, Target } from "./dataset.js";
export { describeDataset, type Summary, summaryInWords } from "./describe.js";
export type { Cases, DataInput } from "./memory.js";
export type { CurveInput } from "./memory-curves.js";
export type { ReadOptions } from "./options.js";
export { type ParseOptions, parseDataset } from "./parse.js";
export type { Schema } from "./schema.js";
export type { Time } from "./windows/times.js";
export type { WindowOptions } from "./windows/windowing.js";
