import { percent } from "../../common/format.js";
import { counted } from "../../common/text.js";
import type { Member } from "../../ensemble/member.js";
import { encoderKind } from "../../features/encoder.js";
import { learnerKind } from "../../learners/learner.js";
import type { Model } from "../../model/model.js";
import { bars } from "../blocks.js";
import { axisFor, type Chart, charts } from "../chart.js";
import { type Html, html } from "../html.js";
import type { Section } from "../page.js";
import { thinned } from "../statistics.js";
import { blends } from "./blends.js";
import type { Subject } from "./subject.js";
import { weightFunctions } from "./weights.js";

/** What the model is made of, and how it was trained. */
export function anatomy(subject: Subject): Section {
  const { model } = subject;
  const { members } = model.data;
  const { trainer, seed, skipped } = model.training;
  const weights = members.map(({ name, weight }) => ({ name, value: weight, text: percent(weight, 0) }));
  const left = skipped > 0 && ` Training left out ${counted(skipped, "case")} without a target.`;
  const solved =
    trainer === "ridge" && " Ridge regression is solved outright, so it has no convergence to plot.";
  const parts =
    members.length > 1
      ? `The model blends ${members.length} parts, with the weights that did best on cases held out within training.`
      : `Model: ${model.description}.`;
  const glossary = [...new Set(members.length > 1 ? members.map(explain) : [])].map(
    (sentence) => sentence && ` ${sentence}`,
  );
  const madeOf = blends(model) ?? html`<p>${parts}${glossary}</p>${members.length > 1 && bars(weights)}`;
  return {
    title: "Inside the model",
    body: html`${madeOf}
<p>Trained${trainer !== "blend" && ` by ${trainer},`} with seed ${seed}.${solved}${left}</p>${weightFunctions(subject)}${convergence(model)}`,
  };
}

function explain({ encoders, learner }: Member): string | undefined {
  return encoderKind(encoders[0]).explanation ?? learnerKind(learner).explain(learner);
}

function convergence({ training: { history, trainer } }: Model): Html | undefined {
  if (history.length < 2) return undefined;
  const chart: Chart = {
    title: `Loss under ${trainer}`,
    x: { label: "iteration", whole: true },
    y: axisFor("loss", [history]),
    layers: [{ mark: "line", series: 0, ...thinned([...history.keys()], history) }],
  };
  return html`<h3>Convergence</h3><p>A loss that is still falling at the right edge may gain from more iterations.</p>${charts([chart])}`;
}
