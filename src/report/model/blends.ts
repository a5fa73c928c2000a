import { percent } from "../../common/format.js";
import { listOf, quote } from "../../common/text.js";
import type { Model } from "../../model/model.js";
import { bars } from "../blocks.js";
import { nameOf } from "../format.js";
import { type Html, html } from "../html.js";

/** The forecasters of each target with their weights, for a model that blends any. */
export function blends({ data: { task, schema } }: Model): Html | undefined {
  if (!("blends" in task) || !task.blends) return undefined;
  const { targets = [], known = [] } = schema.windowing ?? {};
  const { seasons } = task.blends[0].design;
  const cycles = seasons.map((season) => `a season of ${season} periods`).join(" and ");
  const names = known.map((name) => quote(nameOf(name)));
  const given = names.length > 0 && ` It takes ${listOf(names, 8)} as known in advance.`;
  const each = task.blends.map(({ design, forecasters }) => {
    const weights = forecasters.map(({ forecaster: { name }, weight }) => ({
      name,
      value: weight,
      text: percent(weight, 0),
    }));
    return html`${targets.length > 1 && html`<h3>${nameOf(targets[design.target])}</h3>`}${bars(weights)}`;
  });
  return html`<p>The model blends these forecasters, with weights that were chosen by backtests within training. It has ${cycles || "no season"}.${given}</p>${each}`;
}
