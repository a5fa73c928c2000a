import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseDataset, train } from "../../src/index.js";
import { curveswarm, MAIN, scratch } from "../support/cli.js";
import { csvOf, iso, plantRows } from "../support/plant.js";

async function modelOf(csv, reading, options = {}) {
  return JSON.stringify(await train(await parseDataset(csv, reading), { seed: 1, threads: 1, ...options }));
}
function predict(model, input, flags = "") {
  const args = `predict m.json - ${flags}`.trim().split(" ");
  return curveswarm(args, { cwd: scratch({ "m.json": model }), input });
}
/** The header, and the other lines in one order. Numbers are left to the library's tests, but for their first digits. */
function linesOf({ stdout }) {
  const [header, ...rows] = stdout
    .replace(/-?\d+\.\d{5,}(e-\d+)?/g, (text) => Number(text).toFixed(1))
    .trim()
    .split("\n");
  return [header, ...rows.sort()];
}

const spelt = (k) => iso(3600)(k).replace(/^(\d+)-(\d+)-(\d+)T(\d+:\d+).*/, "$3.$2.$1 $4+01:00");
const rows = plantRows(2, { time: spelt, gaps: 0.05 });
const training = csvOf(plantRows(1, { time: spelt }));
const detector = await modelOf(
  training,
  { task: "novelty", ignore: "state,life", window: 5 },
  { task: "novelty" },
);

test.each([
  ["a detector", detector, ""],
  [
    "a detector of a table",
    modelOf(training, { task: "novelty", layout: "table", ignore: "state,life" }, { task: "novelty" }),
    "",
  ],
  ["a classifier", modelOf(training, { target: "state", ignore: "life", window: "6h", step: 2 }), ""],
  [
    "a table",
    modelOf(training, { target: "life", layout: "table", ignore: "time" }),
    "--quantiles 0.2 --level 0.5",
  ],
])("%s streams the columns and values of the batch", async (_, model, flags) => {
  const streamed = predict(await model, csvOf(rows), `--stream ${flags}`);
  expect(streamed.status).toBe(0);
  expect(linesOf(streamed)).toEqual(linesOf(predict(await model, csvOf(rows), flags)));
});

test("a forecaster's last answer is the batch's", async () => {
  const sales = plantRows(1, { units: 1, time: (k) => iso(86_400)(k).slice(0, 10) });
  const csv = csvOf(sales.map(({ time, flow }) => ({ time, flow })));
  const model = await modelOf(csv, { target: "flow", horizon: 3 });
  const [header, ...lines] = predict(model, csv, "--stream").stdout.trim().split("\n");
  expect(lines).toHaveLength(3 * sales.length);
  expect(linesOf({ stdout: [header, ...lines.slice(-3)].join("\n") })).toEqual(linesOf(predict(model, csv)));
});

describe("the rows may be written", () => {
  const csv = csvOf(rows);
  test.each([
    ["as JSON lines", rows.map((row) => JSON.stringify(row)).join("\n")],
    ["with semicolons and decimal commas", csv.replaceAll(",", ";").replace(/(;\d+)\.(\d+)(?=;)/g, "$1,$2")],
    [
      "as UTF-16 with a title, blank lines and CRLF",
      Buffer.from(`\ufeffPlant 7\n${csv}`.replaceAll("\n", "\r\n\r\n"), "utf16le"),
    ],
    ["in two logs that each have the header", csvOf(rows.slice(0, 50)) + csvOf(rows.slice(50))],
  ])("%s", (_, input) => {
    const { stdout } = predict(detector, csv, "--stream");
    expect(predict(detector, input, "--stream")).toMatchObject({ status: 0, stdout });
  });
});

test("a file without a header streams by position", async () => {
  const bare = (seed) =>
    plantRows(seed, { time: (k) => k })
      .map(({ unit, time, pressure, flow }) => `${unit.slice(1)} ${time}  ${pressure} ${flow}\n`)
      .join("");
  const model = await modelOf(
    bare(1),
    { id: "1", time: "2", window: 4, task: "novelty" },
    { task: "novelty" },
  );
  expect(linesOf(predict(model, bare(2), "--stream"))).toEqual(linesOf(predict(model, bare(2))));
});

test("so does a single column of readings", async () => {
  const bare = (seed) =>
    plantRows(seed, { units: 1 })
      .map(({ flow }) => `${flow}\n`)
      .join("");
  const model = await modelOf(bare(1), { window: 4, task: "novelty" }, { task: "novelty" });
  expect(linesOf(predict(model, bare(2), "--stream"))).toEqual(linesOf(predict(model, bare(2))));
});

test("a bad line is named, and the stream goes on", () => {
  const lines = csvOf(rows).split("\n");
  const bad = [
    "u0,only",
    `u0,"${spelt(99)},north,1,2,idle,3`,
    `u0,${spelt(99)},north,1,high,idle,3`,
    lines[1],
  ];
  const { status, stdout, stderr } = predict(detector, lines.toSpliced(30, 0, ...bad).join("\n"), "--stream");
  expect([status, stdout]).toEqual([0, predict(detector, csvOf(rows), "--stream").stdout]);
  expect(stderr).toMatch(
    /line 31: it has 2 cells.*line 32: a quoted.*line 33: "flow".*"high".*line 34: it is late/s,
  );
});

test("a header that lacks an input is refused", () => {
  const { status, stderr } = predict(detector, csvOf(rows).replace("flow", "flwo"), "--stream");
  expect([status, stderr]).toEqual([2, expect.stringContaining('lacks "flow"')]);
});

test.each([
  ["Ctrl-C", (child) => child.kill("SIGINT")],
  ["the end of its input", (child) => child.stdin.end()],
  [
    "a reader that leaves",
    (child, line) => child.stdout.once("close", () => child.stdin.write(line)).destroy(),
  ],
])("each row is answered at once, until %s", async (_, stop) => {
  const cwd = scratch({ "m.json": detector });
  const child = spawn(process.execPath, [MAIN, "predict", "m.json", "-", "--stream"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const lines = csvOf(plantRows(1, { time: spelt, units: 1 })).split(/(?<=\n)/);
  child.stdin.write(lines.slice(0, 5).join(""));
  for (let k = 5; k < 9; k++) {
    child.stdin.write(lines[k]);
    if (k === 5) expect((await answers.next()).value).toMatch(/^unit,time,prediction/);
    expect((await answers.next()).value).toContain(spelt(k));
  }
  stop(child, lines[9]);
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(stderr).toBe("");
});

test("--latest gives each unit's last line", () => {
  const all = predict(detector, csvOf(rows)).stdout.trim().split("\n");
  const last = all.filter((line, k) => line.split(",")[0] !== all[k + 1]?.split(",")[0]);
  expect(linesOf(predict(detector, csvOf(rows), "--latest"))).toEqual(linesOf({ stdout: last.join("\n") }));
});
