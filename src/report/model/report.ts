import { listOf } from "../../common/text.js";
import type { Model } from "../../model/model.js";
import { renderPage, type Section } from "../page.js";
import { anatomy } from "./anatomy.js";
import { confusion } from "./confusion.js";
import { forecasts } from "./forecasts.js";
import { measureImportance } from "./importance.js";
import { influence } from "./influence.js";
import { inputs } from "./inputs.js";
import { noveltyOverTime } from "./novelty.js";
import { predictedAgainstActual } from "./predicted.js";
import { type ModelReportOptions, type Subject, subjectOf, targetNamesOf } from "./subject.js";
import { summary } from "./summary.js";
import { worstCases } from "./worst.js";

/** The report from top to bottom. A section that does not apply gives undefined. */
const SECTIONS: readonly ((subject: Subject) => Section | undefined)[] = [
  forecasts,
  noveltyOverTime,
  inputs,
  confusion,
  predictedAgainstActual,
  influence,
  worstCases,
  anatomy,
];

export async function modelPage(model: Model, options: ModelReportOptions): Promise<string> {
  const subject = subjectOf(model, options);
  const probed = subject.test ?? subject.shown;
  subject.importance =
    probed && !model.data.detector ? await measureImportance(model.data, probed) : undefined;
  return renderPage({
    kind: "Model report",
    title: options.title ?? titleOf(model),
    summary: summary(subject),
    sections: SECTIONS.map((section) => section(subject)),
    footnote: probed && "This page holds a sample of the data, so share it as you would the data.",
  });
}

function titleOf(model: Model): string {
  if (model.data.detector) return "Detecting faults";
  return `${model.data.schema.windowing?.horizon ? "Forecasting" : "Predicting"} ${listOf(targetNamesOf(model), 3)}`;
}
