import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { modelReport, parseDataset, train } from "../../src/index.js";
import { chartsOf } from "./samples.js";

const QUICK = { seed: 1, threads: 1 };

test("a detector's chart is on the file's own clock, as its table of episodes is", async () => {
  const random = new Random(1);
  const stamp = (t) => `${new Date(Date.UTC(2024, 0, 1, t)).toISOString().slice(0, 19)}+11:00`;
  const lines = Array.from({ length: 200 }, (_, t) => `${stamp(t)},${random.normal()}`);
  const data = await parseDataset(["time,flow", ...lines].join("\n"), { task: "novelty", window: 5 });
  const [chart] = chartsOf(await modelReport(await train(data, { ...QUICK, task: "novelty" }), { data }));
  expect(chart.layers.find(({ series }) => series === 0).x.at(-1)).toBe(Date.UTC(2024, 0, 1, 199) / 1000);
});

test("a brief episode of a long recording is shaded widely enough to be seen", async () => {
  const random = new Random(1);
  const fileOf = (length, spike) =>
    [
      "time,flow",
      ...Array.from({ length }, (_, t) => `${t},${t === spike ? 50 : spike ? 0 : random.normal()}`),
    ].join("\n");
  const data = await parseDataset(fileOf(200), { task: "novelty", window: 1 });
  const model = await train(data, { ...QUICK, task: "novelty" });
  const test = await parseDataset(fileOf(1001, 500), { schema: model.schema });
  const shaded = chartsOf(await modelReport(model, { test })).flatMap(({ layers }) =>
    layers.filter(({ label }) => label === "episode").map(({ x }) => x.slice(0, 2)),
  );
  expect(shaded).toEqual([
    [492.5, 507.5],
    [492.5, 507.5],
  ]);
});

test("units with one window share a chart, the most unusual first, and shorter ones are counted", async () => {
  const random = new Random(1);
  const fileOf = (lengths, odd = -1) => {
    const lines = lengths.flatMap((length, unit) =>
      Array.from({ length }, (_, t) => `m${unit},${t},${random.normal() + (unit === odd ? 30 : 0)},${t / 2}`),
    );
    return ["unit,cycle,flow,wear", ...lines].join("\n");
  };
  const data = await parseDataset(fileOf([40, 40, 40]), { target: "wear", window: 5 });
  const model = await train(data, { ...QUICK, model: "feedforward" });
  const test = await parseDataset(fileOf([5, 5, 5, 2], 1), { schema: model.schema });
  const page = await modelReport(model, { test, evaluation: model.evaluate(test, { onWarning() {} }) });
  const { categories } = chartsOf(page)[0].y;
  expect([categories[0], categories.length]).toEqual(["m1", 3]);
  expect(page).toContain("Left out 1 unit shorter than one window");
});
