import { spawnSync } from "node:child_process";
import { afterEach, describe, expect, test, vi } from "vitest";
import { crossValidate, loadModel, onThreads, train } from "../../dist/index.js";
import { withPool } from "../../dist/parallel/pool.js";
import { matrixInPieces, withSharedReadings } from "../../dist/parallel/shared-data.js";
import { startWorkers } from "../support/workers.js";
import { plane, waves } from "./cases.js";

afterEach(() => vi.unstubAllGlobals());

/** Curves long enough, and many enough, for every stage to be divided among threads. */
const { curves: short, labels } = waves(320, 1, 0.6);
const curves = short.map((curve) => Array.from({ length: 512 }, (_, k) => curve[k % curve.length]));
const data = { curves, targets: labels };
let alone = "";

describe.each(["with", "without"])("%s shared memory", (memory) => {
  test("three threads give the model of one", async () => {
    alone ||= JSON.stringify(await train(data, { seed: 1, threads: 1 }));
    await startWorkers(withPool, 3);
    if (memory === "without") vi.stubGlobal("SharedArrayBuffer", undefined);
    const model = await train(data, { seed: 1, threads: 3 });
    expect(JSON.stringify(model) === alone).toBe(true);
    expect(model.training.threads).toBeGreaterThan(1);
    expect(loadModel(alone).training.threads).toBeUndefined();
  });

  test("threads predict and evaluate as the model does", async () => {
    alone ||= JSON.stringify(await train(data, { seed: 1, threads: 1 }));
    const model = loadModel(alone);
    const many = { curves: new Array(8).fill(curves).flat(), targets: new Array(8).fill(labels).flat() };
    const expected = model.predictInDetail(data);
    if (memory === "without") vi.stubGlobal("SharedArrayBuffer", undefined);
    const threaded = onThreads(model, { threads: 2 });
    expect(await threaded.predictInDetail(many)).toEqual(new Array(8).fill(expected).flat());
    expect(await threaded.predict(data)).toEqual(expected.map(({ prediction }) => prediction));
    expect(await threaded.evaluate(data)).toEqual(model.evaluate(data));
  });
});

test("a fit beside an aborted one, whose arrays are then overwritten, gives the same model", async () => {
  alone ||= JSON.stringify(await train(data, { seed: 1, threads: 1 }));
  await startWorkers(withPool, 4);
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === "sliding neurons" && controller.abort();
  const own = curves.map((curve) => Float64Array.from(curve));
  const aborted = train(data, { seed: 2, threads: 2, signal: controller.signal, onProgress });
  const kept = train({ curves: own, targets: labels }, { seed: 1, threads: 4 });
  for (const curve of own) curve.fill(0);
  expect((await aborted).training.interrupted).toBe(true);
  expect(JSON.stringify(await kept) === alone).toBe(true);
});

test("single rows that are asked about together each get their own answer", async () => {
  const table = plane(60);
  const model = await train(table, { seed: 1, threads: 1 });
  expect(model.training.threads).toBe(1);
  const answers = await Promise.all(table.rows.map((row) => onThreads(model).predict({ rows: [row] })));
  expect(answers).toEqual(table.rows.map((row) => model.predict({ rows: [row] })));
});

test("an abort rejects a prediction", async () => {
  const threaded = onThreads(await train(plane(20), { seed: 1 }), {
    signal: AbortSignal.abort(new Error("Enough.")),
  });
  await expect(threaded.predict(plane(20))).rejects.toThrow("Enough.");
});

test.each([
  ["a detector", { curves }, { task: "novelty" }],
  [
    "a forecaster",
    { curves: [plane(1100).targets.map((noise, t) => Math.sin(t / 2) + 0.1 * noise)] },
    { horizon: 2 },
  ],
])("%s is the same on two threads, and so are its scores", async (_, input, own) => {
  const runs = [];
  await startWorkers(withPool, 2);
  for (const threads of [1, 2]) {
    const options = { seed: 1, folds: 2, threads, ...own };
    const model = await train(input, options);
    expect(model.training.threads).toBe(threads);
    expect(await onThreads(model, { threads }).predictInDetail(input)).toEqual(model.predictInDetail(input));
    runs.push(JSON.stringify([model, await crossValidate(input, options)]));
  }
  expect(runs[0] === runs[1]).toBe(true);
});

test("a forecaster reports progress, and an abort keeps the best model so far", async () => {
  const controller = new AbortController();
  const curves = [plane(5000).targets];
  await startWorkers(withPool, 2);
  const onProgress = ({ fraction }) => fraction > 0 && controller.abort();
  const model = await train(
    { curves },
    { horizon: 5, seed: 1, threads: 2, signal: controller.signal, onProgress },
  );
  expect(model.training).toMatchObject({ interrupted: true, threads: 2 });
  expect(model.forecast({ curves })).toHaveLength(1);
});

test("an abort during a forecast's first target still gives the others a sound blend", async () => {
  const controller = new AbortController();
  const wave = (t, period) => 10 + Math.sin((2 * Math.PI * t) / period);
  const values = Object.fromEntries(
    [
      ["a", 12],
      ["b", 6],
    ].map(([name, period]) => [name, Array.from({ length: 1200 }, (_, t) => wave(t, period))]),
  );
  const data = { curves: [{ values }] };
  const onProgress = ({ fraction }) => fraction > 0 && controller.abort();
  const model = await train(data, {
    target: ["a", "b"],
    horizon: 3,
    seed: 1,
    signal: controller.signal,
    onProgress,
  });
  expect(model.training.interrupted).toBe(true);
  expect(model.forecast(data).map(({ prediction }) => prediction)).toEqual(
    [12, 6].map((period) => [1200, 1201, 1202].map((t) => expect.closeTo(wave(t, period), 4))),
  );
});

test("threads are sent the readings without a copy, and channels still share their times", async () => {
  const [values, times] = [2 ** 21 + 5, 3].map((length) => Float64Array.from({ length }, (_, k) => k));
  const cases = {
    channels: [
      { values, times },
      { values: times, times },
    ],
  };
  const [{ channels }] = await withSharedReadings([cases], 2);
  expect(channels[0].values.buffer).toBeInstanceOf(SharedArrayBuffer);
  expect(channels[0].values.every((value, k) => value === k)).toBe(true);
  expect(channels[1].times).toBe(channels[0].times);
  expect((await withSharedReadings([cases], 1))[0]).toBe(cases);
});

test("the refits that overlap report one stage, which only goes forward", async () => {
  const seen = [];
  await train(plane(3200), { seed: 1, threads: 2, onProgress: (progress) => seen.push(progress) });
  const refits = seen.slice(seen.findIndex(({ stage }) => stage === "fitting all cases"));
  const fractions = refits.map(({ fraction }) => fraction);
  expect(new Set(refits.map(({ stage }) => stage))).toEqual(new Set(["fitting all cases"]));
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
});

test("an aborted comparison stops on the calling thread too", () => {
  const options = { seed: 1, threads: 2, maxEvaluations: 1e9 };
  const script = `
    import { compare } from "${new URL("../../dist/index.js", import.meta.url)}";
    const signal = AbortSignal.timeout(300);
    await compare(${JSON.stringify(plane(40))}, { ...${JSON.stringify(options)}, signal }).catch(({ name }) => console.log(name));`;
  const run = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    encoding: "utf8",
    timeout: 60_000,
  });
  expect(run).toMatchObject({ status: 0, stdout: "TimeoutError\n" });
});

test.each([1, 2])("a matrix made in pieces for %i threads has every case's row in order", async (threads) => {
  const cases = Int32Array.from({ length: 70_001 }, (_, k) => 3 * k);
  const rowsOf = (some) => ({
    rows: some.length,
    columns: 2,
    values: Float32Array.from([...some].flatMap((i) => [i, -i])),
  });
  const { rows, columns, values } = await matrixInPieces(cases, rowsOf, threads);
  expect([rows, columns, values.buffer instanceof SharedArrayBuffer]).toEqual([70_001, 2, threads > 1]);
  expect(values.every((value, at) => value === (at % 2 ? -3 : 3) * (at >> 1))).toBe(true);
});
