// Reads and trains off the page's thread. The library starts further threads from here as it needs them.
import {
  crossValidate,
  type Dataset,
  describeDataset,
  InputError,
  type Model,
  modelReport,
  OptionError,
  type Progress,
  parseDataset,
  type ReadOptions,
  train,
} from "curveswarm";
import type { Order, Reply, Request, Results } from "./protocol.js";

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

async function trainAndReport(order: Order): Promise<Results["train"]> {
  const { signal } = stopping;
  const options = { seed: 1, ...order.training, signal, onProgress };
  const data = await read(order.file, order.reading, order.targets);
  const model = await train(data, options);
  const test = await readTest(order, model);
  // A model that was stopped, or that has no case to hold out, is still worth having. Its report says so.
  const evaluation = test
    ? undefined
    : await crossValidate(data, options).catch((error: unknown) => {
        if (signal.aborted || error instanceof InputError) return undefined;
        throw error;
      });
  onProgress({ stage: "writing the report", fraction: 0 });
  return { model: JSON.stringify(model), report: await modelReport(model, { data, test, evaluation }) };
}

async function readTest({ test, reading, targets }: Order, model: Model): Promise<Dataset | undefined> {
  const { header, delimiter, decimal, encoding, sheet } = reading;
  return (
    test && read(test, { header, delimiter, decimal, encoding, sheet, schema: model.data.schema }, targets)
  );
}

addEventListener("message", async ({ data: request }: MessageEvent<Request>) => {
  if (request.kind === "stop") return stopping.abort(new Error("Stopped before there was a model."));
  const { kind, order } = request;
  try {
    const result =
      kind === "read"
        ? describeDataset(await read(order.file, order.reading, order.targets))
        : await trainAndReport(order);
    reply({ kind: "done", result });
  } catch (error) {
    const option = error instanceof OptionError ? error.option : undefined;
    reply({ kind: "failed", message: (error as Error).message, option });
  }
});
