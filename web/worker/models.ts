import { OptionError } from "../../src/common/errors.js";
import { counted, listOf } from "../../src/common/text.js";
import type { Dataset } from "../../src/data/dataset.js";
import { schemaOf } from "../../src/data/schema.js";
import { casesOf } from "../../src/io/read.js";
import { fromModelFile } from "../../src/model/file.js";
import { Model } from "../../src/model/model.js";
import { type ModelReportOptions, modelReport } from "../../src/report/index.js";
import { targetNamesOf } from "../../src/report/model/subject.js";
import { taskKind } from "../../src/tasks/tasks.js";
import { DeviceError } from "../../src/training/device.js";
import { type ScoredModel, trainAndScore } from "../../src/training/train-and-score.js";
import { asField } from "../form/spelling.js";
import type { Context, ModelResult, TrainOrder } from "./protocol.js";
import { read, summaryOf } from "./read.js";

export async function train(order: TrainOrder, context: Context): Promise<ModelResult> {
  const { signal, onProgress } = context;
  const { task, horizon } = order.reading;
  const { test: _, testTargets: __, ...options } = order.training;
  // Otherwise the reader would ask a recording for a window, which a forecast does not need.
  if (task === "forecast" && horizon === undefined)
    throw new OptionError("horizon", "is needed: say how far ahead to forecast, such as 12 for twelve rows.");
  const whole = await read(order, context);
  context.understood(summaryOf(whole));
  const data = casesOf(whole);
  const test = await readTest(order, data, context);
  // A model whose scoring was stopped is still worth having. Its report says that it has no score.
  const { model, evaluation, warnings } = await trainAndScore(data, {
    ...options,
    task,
    test,
    signal,
    onProgress,
  }).catch(keepModel);
  onProgress({ stage: "writing the report", fraction: 0 });
  return resultOf(model, warnings, { data, test, evaluation });
}

/** A graphics card that fails may leave a model, which is kept as that of a stopped run is. */
function keepModel(error: unknown): Omit<ScoredModel, "method"> {
  if (error instanceof DeviceError && error.model) return { model: error.model, warnings: [error.message] };
  throw error;
}

export async function open(file: File, { onProgress }: Context): Promise<ModelResult> {
  onProgress({ stage: `opening ${file.name}`, fraction: 0 });
  const model = new Model(fromModelFile(await file.text(), file.name));
  return { ...(await resultOf(model, model.training.warnings, {})), content: file };
}

async function readTest(
  { reading, training }: TrainOrder,
  data: Dataset,
  context: Context,
): Promise<Dataset | undefined> {
  const { test: file, testTargets: targets = reading.targets } = training;
  const options = { layout: reading.layout, format: reading.format, targets, schema: schemaOf(data) };
  return file && casesOf(await read({ file, reading: options }, context));
}

async function resultOf(model: Model, warnings: string[], options: ModelReportOptions): Promise<ModelResult> {
  const { task, schema, training } = model;
  const { words, verdict } = taskKind(task);
  const names = targetNamesOf(model);
  const targets = listOf(names, 3);
  const estimates = task === "regress" && schema.windowing !== undefined && !schema.windowing.remainingLife;
  const title = estimates ? `Estimating ${targets} from the other columns` : words.title(targets);
  const about = options.evaluation
    ? verdict(options.evaluation, names).join("")
    : `Model: ${model.description}, trained on ${counted(training.cases, "case")}.`;
  return {
    content: new Blob([JSON.stringify(model)], { type: "application/json" }),
    report: await modelReport(model, { ...options, title }),
    task,
    windowed: schema.windowing !== undefined,
    title,
    about: training.adapter ? `${about} It was trained on the graphics card, ${training.adapter}.` : about,
    cautions: [
      estimates &&
        `This is no forecast: it needs the other columns' readings up to the time that it estimates. To look ahead, train with ${asField("task", "forecast")}.`,
      training.interrupted && "Training was stopped early, so this is the best model found until then.",
      ...warnings,
    ].filter((text) => text !== false),
  };
}
