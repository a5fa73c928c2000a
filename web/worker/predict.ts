import { csvLine } from "../../src/common/csv.js";
import type { Label } from "../../src/data/dataset.js";
import { casesOf } from "../../src/io/read.js";
import { loadModel } from "../../src/model/model.js";
import { predictionTable } from "../../src/model/table.js";
import type { Context, Predictions, PredictOrder } from "./protocol.js";
import { read } from "./read.js";

const MOST_CELLS_SHOWN = 10_000;
/** Excel takes a CSV file for UTF-8 only if it starts with this. */
const BYTE_ORDER_MARK = "\ufeff";

export async function predict(order: PredictOrder, context: Context): Promise<Predictions> {
  const { file, reading, predicting } = order;
  const model = loadModel(await order.model.text());
  const data = casesOf(await read({ file, reading: { ...reading, schema: model.schema } }, context));
  context.onProgress({ stage: `predicting ${file.name}`, fraction: 0 });
  const warnings: string[] = [];
  const { header, blocks, summary } = predictionTable(model, data, {
    ...predicting,
    onWarning: (warning) => warnings.push(warning),
  });
  const pieces = [BYTE_ORDER_MARK, csvLine(header)];
  const rows: Label[][] = [];
  let count = 0;
  for (const block of blocks) {
    pieces.push(block.map((row) => csvLine(row)).join(""));
    rows.push(...block.slice(0, Math.ceil(MOST_CELLS_SHOWN / header.length) - rows.length));
    count += block.length;
  }
  const findings = summary?.table();
  const notes = (data.windows && data.source?.notes) ?? [];
  return { header, rows, count, csv: new Blob(pieces, { type: "text/csv" }), findings, notes, warnings };
}
