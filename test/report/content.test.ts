import { describe, expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import {
  compare,
  comparisonReport,
  minimize,
  minimizeReport,
  modelReport,
  parseDataset,
  train,
} from "../../src/index.js";
import { bumps, chartsOf, headingsOf, longFile, rowsOf } from "./samples.js";

const QUICK = { seed: 1, threads: 1, hidden: 0, calibrate: false };
const line = (count, targetOf) => {
  const rows = Array.from({ length: count }, (_, i) => ({ x: (i % 100) / 10 - 4.95 }));
  return { rows, targets: rows.map(({ x }) => targetOf(x)) };
};

describe("a model's report", () => {
  test("counts right and wrong, beside the baseline, and lists the surest mistake first", async () => {
    const data = line(100, (x) => (x > 1 ? "high" : "low"));
    const test = {
      rows: [-4, -3, 1.6, 2, 4.5, 3].map((x) => ({ x })),
      targets: ["low", "low", "low", "high", "low", "odd"],
      ids: ["a", "b", "c", "d", "e", "f"],
    };
    const page = await modelReport(await train(data, QUICK), { data, test });
    expect(page).toMatch(/right in <b>3 of 6 cases<\/b>[^<]*was right in 4\./);

    expect(page).toContain("Training saw no case of &#34;odd&#34;");
    const rows = rowsOf(page);
    expect(rows).toContainEqual(["low", "2", "2", "0", "50%"]);
    expect(rows).toContainEqual(["high", "1", "0", "0", "100%"]);
    expect(rows.slice(-3).map(([id]) => id)).toEqual(["e", "f", "c"]);
  });

  test("warns of a model that is no better than the baseline", async () => {
    const model = await train(
      line(100, (x) => x),
      QUICK,
    );
    expect(await modelReport(model, { test: line(100, (x) => -x) })).toContain("no better than the baseline");
    expect(await modelReport(model, { test: line(100, (x) => x) })).not.toContain(
      "no better than the baseline",
    );
  });

  test("never names test cases by the training cases' ids", async () => {
    const data = { ...line(100, Math.abs), ids: Array.from({ length: 100 }, (_, i) => `trained-${i}`) };
    const model = await train(data, QUICK);
    expect(await modelReport(model, { data, evaluation: model.evaluate(line(5, Math.abs)) })).not.toContain(
      "trained-",
    );
  });

  test("plots predicted against actual, and lists the largest error first", async () => {
    const model = await train(
      line(100, (x) => 2 * x),
      { ...QUICK, decay: 0 },
    );
    const page = await modelReport(model, {
      test: { rows: [{ x: 1 }, { x: 2 }, { x: 3 }], targets: [2, 9, 5] },
    });
    const dots = chartsOf(page).find(({ x }) => x.label.startsWith("actual")).layers[1];
    expect(dots.x).toEqual([2, 9, 5]);
    expect(dots.y).toEqual([2, 4, 6].map((value) => expect.closeTo(value, 2)));
    expect(rowsOf(page)[1]).toEqual(["case 2", "9", "4", "-5", "2"]);
  });

  test("draws each class's median, and the model's own weight functions", async () => {
    const curves = [1, 2, 9, -1, -2, -9].map((slope) => Array.from({ length: 8 }, (_, t) => slope * t));
    const data = { curves, targets: ["up", "up", "up", "down", "down", "down"] };
    const model = await train(data, { ...QUICK, hidden: 2, model: "process" });
    const charts = chartsOf(await modelReport(model, { data }));
    expect(charts[0].layers.find(({ label }) => label === "up").y).toEqual(curves[1]);
    const drawn = charts.find(({ y }) => y.label === "w(t)").layers.find(({ label }) => label === "neuron 2");
    const { values } = model.weightFunctions()[1].weights[0];
    expect(drawn.y).toEqual(values.map((value) => expect.closeTo(value, 4)));
    expect(charts.at(-1).layers[0].y.at(-1)).toBeCloseTo(model.training.history.at(-1), 4);
  });

  test("draws a median only where enough cases bandwidth", async () => {
    const curves = Array.from({ length: 24 }, (_, i) => Array(i === 0 ? 12 : 8).fill(i % 2));
    const data = { curves, targets: curves.map(([level]) => (level ? "on" : "off")) };
    const [{ layers }] = chartsOf(await modelReport(await train(data, QUICK), { data }));
    expect(layers.find(({ label }) => label === "off").y).toEqual([
      ...Array(8).fill(0),
      ...Array(4).fill(null),
    ]);
  });

  test("labels axes in the file's names, and keeps its folder to itself", async () => {
    const options = { name: "/home/someone/runs.csv", target: "state", time: "hour", ignore: "life,cost" };
    const data = await parseDataset(longFile(), options);
    const page = await modelReport(await train(data, QUICK), { data });
    expect(chartsOf(page).map(({ x, y }) => `${y.label} by ${x.label}`)).toEqual(
      expect.arrayContaining(["flow by hour", "heat by hour", "state by site"]),
    );
    expect(page).toContain("from runs.csv");
    expect(page).not.toContain("someone");
  });

  test("of a model alone holds no data, and says that it has no score", async () => {
    const page = await modelReport(await train(bumps(20, 1), { seed: 1, threads: 1, model: "sliding" }));
    expect(headingsOf(page)).toEqual(["Inside the model", "Weight functions of the sliding neurons"]);
    expect(page).toContain("not scored on held-out cases");
    expect(page).toContain("Copyright (c) 2022 Leon Sorokin");
  });

  test.each([
    ["classes", (i) => `class ${i % 30}`],
    ["numbers", (i) => ({ first: Math.sin(i), second: i / 7 })],
  ])("on 100,000 cases of %s stays under 5 MB", async (_, targetOf) => {
    const random = new Random(1);
    const cases = (count) => ({
      curves: Array.from({ length: count }, () => Float64Array.from({ length: 12 }, () => random.uniform())),
      rows: Array.from({ length: count }, () => ({ mass: random.uniform() })),
      targets: Array.from({ length: count }, (_, i) => targetOf(i)),
    });
    const model = await train(cases(300), { ...QUICK, basisSize: 4, iterations: 5 });
    const large = cases(100_000);
    const page = await modelReport(model, { data: large, test: large });
    expect(page).toContain("100,000 cases");
    expect(Buffer.byteLength(page)).toBeLessThan(5e6);
  });
});

describe("a search's report", () => {
  const space = { rate: { min: 1e-4, max: 1, log: true }, kind: { choices: ["a", "b"] } };
  async function search(objective, options = {}) {
    const trials = [];
    const onTrial = (trial) => trials.push(trial);
    const result = await minimize(objective, {
      space,
      seed: 1,
      maxEvaluations: 90,
      method: "pso",
      onTrial,
      ...options,
    });
    const page = await minimizeReport(result, {
      trials: trials.toReversed(),
      space,
      maximize: options.maximize,
    });
    return { result, trials, page };
  }

  test.each([false, true])("follows the best feasible trial (maximize: %s)", async (maximize) => {
    const inequalities = [({ rate }) => Math.abs(Math.log10(rate) + 2) - 1];
    const { result, trials, page } = await search(({ rate }) => Math.log(rate), { maximize, inequalities });
    const [best, , rate, kind] = chartsOf(page);
    const steps = best.layers[0].y.filter((value) => value !== null);
    expect(steps[0]).toBeCloseTo(trials.find(({ feasible }) => feasible).cost, 3);
    expect(steps.at(-1)).toBeCloseTo(result.value, 3);
    expect(steps).toEqual(steps.toSorted((a, b) => (maximize ? a - b : b - a)));
    expect(rate.x).toMatchObject({ label: "rate (log scale)", log: true });
    expect(rate.layers.map(({ x }) => x.length).reduce((a, b) => a + b)).toBe(90 + 1);
    expect(kind.x.categories).toEqual(["a", "b"]);
  });

  test("says so when every evaluation failed", async () => {
    const { result, page } = await search(() => Promise.reject(new Error("no licence")));
    expect(headingsOf(page)).toEqual(["Failures"]);
    expect(rowsOf(page)[1]).toEqual(["no licence", `${result.failures}`, "1"]);
  });
});

test("a comparison's report draws each trainer's median between its best and worst run", async () => {
  const comparison = await compare(line(40, Math.sin), {
    runs: 3,
    maxEvaluations: 200,
    folds: 2,
    seed: 1,
    threads: 1,
  });
  const { layers } = chartsOf(await comparisonReport(comparison)).find(
    ({ title }) => title === "All trainers",
  );
  comparison.trainers.forEach(({ histories }, series) => {
    const [band, median] = layers.filter((layer) => layer.series === series);
    const last = histories.map(({ loss }) => loss.at(-1)).sort((a, b) => a - b);
    expect([band.low.at(-1), median.y.at(-1), band.y.at(-1)]).toEqual(
      last.map((loss) => expect.closeTo(loss, 4)),
    );
  });
});
