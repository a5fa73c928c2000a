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
