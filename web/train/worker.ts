// Reads and trains off the page's thread. The library starts further threads from here as it needs them.
import { messageOf, OptionError } from "../../src/common/errors.js";
import type { Progress } from "../../src/common/progress.js";
import type { Dataset } from "../../src/data/dataset.js";
import { describeDataset } from "../../src/data/describe.js";
import { schemaOf } from "../../src/data/schema.js";
import type { ReadOptions } from "../../src/io/options.js";
import { parseDataset } from "../../src/io/parse.js";
import { modelReport } from "../../src/report/index.js";
import { enableThreads } from "../../src/threads/enable.js";
import { trainAndScore } from "../../src/training/train-and-score.js";
import type { Order, Reply, Request, Result } from "./protocol.js";

enableThreads();

const REPORT_EVERY_MS = 50;

const stopping = new AbortController();
let last = { stage: "", time: 0 };

function reply(message: Reply): void {
  postMessage(message);
}

function onProgress(progress: Progress): void {
  const time = performance.now();
  if (progress.stage === last.stage && time - last.time < REPORT_EVERY_MS) return;
  last = { stage: progress.stage, time };
  reply({ kind: "progress", progress });
}

async function read(file: File, options: ReadOptions, targets?: File): Promise<Dataset> {
  onProgress({ stage: `reading ${file.name}`, fraction: 0 });
  return parseDataset(await file.arrayBuffer(), {
    ...options,
    name: file.name,
    targets: targets && { name: targets.name, content: await targets.arrayBuffer() },
  });
}

function readTest(
  { test, testTargets, targets, reading }: Order,
  data: Dataset,
): Promise<Dataset> | undefined {
  const { layout, header, delimiter, decimal, encoding, sheet } = reading;
  const options = { layout, header, delimiter, decimal, encoding, sheet, schema: schemaOf(data) };
  return test && read(test, options, testTargets ?? targets);
}

async function trainAndReport(data: Dataset, order: Order): Promise<Result> {
  const test = await readTest(order, data);
  const options = { ...order.training, task: order.reading.task, test, signal: stopping.signal, onProgress };
  // A model whose scoring was stopped is still worth having. Its report says that it has no score.
  const { model, evaluation } = await trainAndScore(data, options);
  onProgress({ stage: "writing the report", fraction: 0 });
  return { model: JSON.stringify(model), report: await modelReport(model, { data, test, evaluation }) };
}

addEventListener("message", async ({ data: request }: MessageEvent<Request>) => {
  if (request.kind === "stop") return stopping.abort(new Error("Stopped before there was a model."));
  const { kind, order } = request;
  try {
    const data = await read(order.file, order.reading, order.targets);
    reply({ kind: "understood", summary: describeDataset(data) });
    reply({ kind: "done", result: kind === "train" ? await trainAndReport(data, order) : undefined });
  } catch (error) {
    reply({
      kind: "failed",
      message: messageOf(error),
      option: error instanceof OptionError ? error.option : undefined,
    });
  }
});
