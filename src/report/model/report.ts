import { listOf } from "../../common/text.js";
import type { Model } from "../../model/model.js";
import { taskKind } from "../../tasks/tasks.js";
import { renderPage, type Section } from "../page.js";
import { alarms, episodes } from "./alarms.js";
import { anatomy } from "./anatomy.js";
import { confusion } from "./confusion.js";
import { forecasts } from "./forecasts.js";
import { measureImportance } from "./importance.js";
import { influence } from "./influence.js";
import { inputs } from "./inputs.js";
import { leadingInputs } from "./leading-inputs.js";
import { noveltyOverTime } from "./novelty.js";
import { predictedAgainstActual } from "./predicted.js";
import { type ModelReportOptions, type Subject, subjectOf, targetNamesOf } from "./subject.js";
import { summary } from "./summary.js";
import { worstClasses, worstValues } from "./worst.js";

/** Every section, under the name by which a task asks for it. One with nothing to show gives undefined. */
const SECTIONS: Record<string, (subject: Subject) => Section | undefined> = {
  alarms,
  anatomy,
  confusion,
  episodes,
  forecasts,
  influence,
  inputs,
  leadingInputs,
  noveltyOverTime,
  predictedAgainstActual,
  worstClasses,
  worstValues,
};

export async function modelPage(model: Model, options: ModelReportOptions): Promise<string> {
  const { sections, words } = taskKind(model.task);
  const subject = subjectOf(model, options);
  const probed = subject.test ?? subject.shown;
  subject.importance = probed && (await measureImportance(model.data, probed));
  return renderPage({
    kind: "Model report",
    title: options.title ?? words.title(listOf(targetNamesOf(model), 3)),
    summary: summary(subject),
    sections: sections.map((name) => SECTIONS[name](subject)),
    footnote: probed && "This page holds a sample of the data, so share it as you would the data.",
  });
}
