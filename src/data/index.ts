export type { Channel, Column, Dataset, Label, Target } from "./dataset.js";
export type { Cases, DataInput } from "./memory.js";
export type { CurveInput } from "./memory-curves.js";
export type { Schema } from "./schema.js";
