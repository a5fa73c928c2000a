// The sections of a search with several objectives.
import { amount } from "../../common/format.js";
import { spreadOut } from "../../optimize/pareto/dominance.js";
import type { FrontPoint } from "../../optimize/pareto/front.js";
import type { Space } from "../../optimize/space.js";
import { table } from "../blocks.js";
import { axisFor, type Chart, charts, type Layer } from "../chart.js";
import { nameOf, shownOf } from "../format.js";
import { html } from "../html.js";
import type { Section } from "../page.js";
import { sampleOf } from "../statistics.js";
import {
  dots,
  MOST_CHARTS,
  MOST_DOTS,
  parameterAxis,
  parameterName,
  type Success,
  valueIn,
} from "./parameters.js";

const MOST_PAIRS = 10;
const MOST_ROWS = 15;

export function frontSections(
  front: readonly FrontPoint[],
  successes: readonly Success[],
  space?: Space,
): Section[] {
  const shown = spreadOut(front, MOST_DOTS);
  return [tradeOffs(front, shown, successes), somePoints(front), alongTheFront(shown, space)];
}

function tradeOffs(
  front: readonly FrontPoint[],
  shown: FrontPoint[],
  successes: readonly Success[],
): Section {
  const trials = sampleOf(successes, MOST_DOTS);
  const objectives = [...front[0].values.keys()];
  const pairs = objectives.flatMap((b) => objectives.slice(0, b).map((a) => [a, b]));
  const list = pairs.slice(0, MOST_PAIRS).flatMap(([a, b]): Chart[] => {
    const [x, y] = [a, b].map((k) => shown.map(({ values }) => values[k]));
    const layer: Layer = { mark: "dots", series: 1, x, y };
    const evaluated = dots(
      trials,
      ({ values = [] }) => values[a],
      ({ values = [] }) => values[b],
    );
    const all = [...evaluated, { ...layer, label: "front" }];
    const note = pairs.length > 1 ? `Objectives ${a + 1} and ${b + 1}` : undefined;
    return [
      {
        title: "The front",
        note,
        x: { label: objectiveName(a) },
        y: { label: objectiveName(b) },
        layers: [layer],
      },
      {
        title: "Every evaluation",
        note,
        x: axisFor(
          objectiveName(a),
          all.map((each) => each.x),
        ),
        y: axisFor(
          objectiveName(b),
          all.map((each) => each.y),
        ),
        layers: all,
      },
    ];
  });
  return {
    title: "The Pareto front",
    body: html`<p>From a point of the front, no feasible point that was found improves one objective without worsening
another.${shownOf(shown.length, front.length, "points")}${shownOf(trials.length, successes.length, "evaluations")}${shownOf(list.length / 2, pairs.length, "pairs of objectives")}</p>${charts(list)}`,
  };
}

function somePoints(front: readonly FrontPoint[]): Section {
  const points = spreadOut(front, MOST_ROWS);
  const keys = keysOf(points).slice(0, MOST_CHARTS);
  const cell = (value: unknown = ""): string =>
    typeof value === "number" ? amount(value, 6) : nameOf(value);
  const header = [
    ...front[0].values.map((_, k) => `Objective ${k + 1}`),
    ...keys.map((key) => parameterName(front[0].x, key)),
  ];
  const rows = points.map(({ x, values }) => [...values, ...keys.map((key) => valueIn(x, key))].map(cell));
  const note = shownOf(points.length, front.length, "points, spread along the front") + leftOutOf(points);
  return { title: "Points to choose from", body: [note && html`<p>${note}</p>`, table(header, rows)] };
}

function alongTheFront(points: readonly FrontPoint[], space?: Space): Section {
  const list = keysOf(points)
    .slice(0, MOST_CHARTS)
    .map((key): Chart => {
      const title = parameterName(points[0].x, key);
      const active = points.filter(({ x }) => Object.hasOwn(x, key));
      const settings = active.map(({ x }) => valueIn(x, key));
      const axis = parameterAxis(title, space?.[key], settings);
      const y = settings.map((value) => axis.categories?.indexOf(`${value}`) ?? Number(value));
      const layer: Layer = { mark: "dots", series: 1, x: active.map(({ values }) => values[0]), y };
      return { title, x: { label: objectiveName(0) }, y: axis, layers: [layer] };
    });
  return {
    title: "The parameters along the front",
    body: html`<p>A parameter that stays level is best there for every trade-off. One that moves sets the
trade-off.${leftOutOf(points)}</p>${charts(list)}`,
  };
}

function keysOf(points: readonly FrontPoint[]): string[] {
  return [...new Set(points.flatMap(({ x }) => Object.keys(x)))];
}

function leftOutOf(points: readonly FrontPoint[]): string {
  return shownOf(MOST_CHARTS, keysOf(points).length, "parameters");
}

function objectiveName(index: number): string {
  return `objective ${index + 1}`;
}
