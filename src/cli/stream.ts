import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import { csvLine } from "../common/csv.js";
import { OptionError } from "../common/errors.js";
import { checkReadOptions } from "../io/check-options.js";
import type { ReadOptions } from "../io/options.js";
import { Answers } from "../model/answers.js";
import type { Model } from "../model/model.js";
import { tableOf } from "../model/table.js";
import { fileError } from "../node/files.js";
import type { PredictOptions } from "../tasks/task.js";
import { withInterrupt } from "./interrupt.js";
import { LineReader, linesOf } from "./stream-lines.js";
import { printWarning } from "./warnings.js";

/** Writes the CSV of `predict` as the rows arrive. Those that arrive together are predicted together. */
export async function predictStream(
  { data }: Model,
  file: string,
  given: ReadOptions,
  options: PredictOptions,
): Promise<void> {
  const reading = checkReadOptions(given);
  const { id, time, channel, value, dateOrder, decimal, missing } = reading;
  const { encoding = data.schema.reading?.encoding } = reading;
  if (encoding && (normalizeEncoding(encoding) ?? "replacement") === "replacement")
    throw new OptionError("encoding", "must be a name such as windows-1252 or shift_jis.");
  const rowOptions = { id, time, channel, value, dateOrder, decimal, missing };
  const answers = new Answers(data, { ...options, ...rowOptions, onWarning: printWarning });
  const { cases } = answers;
  const reader = new LineReader(cases, file === "-" ? "standard input" : file, reading);
  let hasHeader = false;

  function* csv(): Generator<string> {
    let text = "";
    for (const { dataset, details } of answers.take()) {
      const { header, rowsOf } = tableOf(data, dataset, options);
      if (!hasHeader) text += csvLine(header);
      hasHeader = true;
      for (const [i, detail] of details.entries()) for (const row of rowsOf(detail, i)) text += csvLine(row);
    }
    if (text) yield text;
  }
  function* each<T>(items: T[], use: (item: T) => void): Generator<string> {
    for (const item of items) {
      use(item);
      if (cases.isFull) yield* csv();
    }
    yield* csv();
  }
  async function* answer(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
    for await (const lines of linesOf(chunks, encoding)) yield* each(lines, (line) => reader.add(line));
    yield* each(cases.units(), (unit) => cases.finish(unit));
    if (!hasHeader) printWarning("The rows ended before any could be answered.");
  }

  const input = file === "-" ? process.stdin : createReadStream(file);
  await withInterrupt((signal) =>
    pipeline(input, answer, process.stdout, { signal, end: false }).catch((error) => {
      if (signal.aborted) return;
      throw error.syscall === "open" || error.syscall === "read" ? fileError("read", file, error) : error;
    }),
  ).finally(() => input.destroy());
}
