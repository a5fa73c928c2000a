import { once } from "node:events";
import { type Command, Option } from "commander";
import { csvLine } from "../../common/csv.js";
import { printable } from "../../common/printable.js";
import type { Label } from "../../data/dataset.js";
import { predictionTable } from "../../model/table.js";
import { inputPaths } from "../../node/data-files.js";
import { readDataset } from "../../node/datasets.js";
import { checkOutputs, writeAtomically } from "../../node/files.js";
import { readModel } from "../../node/models.js";
import { toList, toNumber } from "../arguments.js";
import { addReadingFlags, readingOptions } from "../reading.js";
import { predictStream } from "../stream.js";
import { threadOptions, threadsFlag } from "../threads-flag.js";
import { printWarning } from "../warnings.js";

interface Flags {
  out?: string;
  level?: number;
  quantiles?: number[];
  times?: number[];
  latest?: boolean;
  stream?: boolean;
  threads?: number;
}

export function register(program: Command): void {
  const command = program
    .command("predict")
    .description("predict each case of a file, as CSV with probabilities or intervals, and novelty")
    .argument("<model>", "a model saved by train")
    .argument("<file>", "the cases, or - for standard input")
    .option("--out <csv>", "write here instead of to standard output")
    .option("--level <share>", "the share of true values that intervals should hold (default: 0.9)", toNumber)
    .option("--quantiles <list>", "quantiles of the true value to add, such as 0.1,0.5", (text) =>
      toList(text).map(toNumber),
    )
    .option("--times <list>", "when to read a predicted curve, such as 0,2.5,5", (text) =>
      toList(text).map(toNumber),
    )
    .option("--latest", "of a recording, only each unit's last window")
    .addOption(threadsFlag())
    .addOption(
      new Option("--stream", "answer each row of CSV or JSON lines as it arrives").conflicts([
        "out",
        "latest",
        "targets",
        "sheet",
      ]),
    );
  addReadingFlags(command, "applying").action(run);
}

async function run(modelPath: string, file: string, flags: Flags): Promise<void> {
  const reading = readingOptions(flags);
  const threads = threadOptions(flags);
  const out = flags.out === "-" ? undefined : flags.out;
  checkOutputs([out], [modelPath, ...inputPaths(file, reading)]);
  const model = await readModel(modelPath);
  const { level, quantiles, times, latest } = flags;
  if (flags.stream) return predictStream(model, file, reading, { level, quantiles, times });
  const dataset = await readDataset(file, { ...reading, schema: model.schema });
  if (dataset.windows)
    for (const note of dataset.source?.notes ?? []) process.stderr.write(`${printable(note)}\n`);
  const { header, blocksOn, summary } = predictionTable(model, dataset, {
    level,
    quantiles,
    times,
    latest,
    onWarning: printWarning,
  });
  const pieces = csvPieces(header, blocksOn(threads));
  if (out === undefined) {
    for await (const piece of pieces) if (!process.stdout.write(piece)) await once(process.stdout, "drain");
  } else {
    const bytes: Buffer[] = [];
    for await (const piece of pieces) bytes.push(Buffer.from(piece));
    writeAtomically(out, Buffer.concat(bytes));
    process.stderr.write(`Wrote the predictions to ${out}.\n`);
  }
  for (const line of summary?.lines() ?? []) process.stderr.write(`${printable(line)}\n`);
}

/** The header waits for the first block, so that a failure there prints nothing. */
async function* csvPieces(header: string[], blocks: AsyncIterable<Label[][]>): AsyncGenerator<string> {
  let start = csvLine(header);
  for await (const rows of blocks) {
    yield start + rows.map((row) => csvLine(row)).join("");
    start = "";
  }
  yield start;
}
