import type { Dataset, Recording } from "../../src/data/dataset.js";
import { describeDataset, describeRecording, type Summary } from "../../src/data/describe.js";
import { checkReadOptions } from "../../src/io/check-options.js";
import { type Input, inputOf } from "../../src/io/formats/input.js";
import { readData } from "../../src/io/read.js";
import type { Context, Source } from "./protocol.js";

async function inputFrom(file: File): Promise<Input> {
  return inputOf(file.name, new Uint8Array(await file.arrayBuffer()));
}

/** A recording stays whole until the options say how to cut it. */
export async function read({ file, reading }: Source, { onProgress }: Context): Promise<Dataset | Recording> {
  const { targets, ...options } = reading;
  onProgress({ stage: `reading ${file.name}`, fraction: 0 });
  return readData(await inputFrom(file), targets && (await inputFrom(targets)), checkReadOptions(options));
}

export async function describe(source: Source, context: Context): Promise<Summary> {
  return summaryOf(await read(source, context));
}

export function summaryOf(data: Dataset | Recording): Summary {
  return "units" in data ? describeRecording(data) : describeDataset(data);
}
