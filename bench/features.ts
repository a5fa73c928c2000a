// Every feature through the library and the command line, on a small and a large simulated file.
// bench/browser.ts does the same in Chromium.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { fitCurves } from "../dist/features/basis/fit.js";
import { encode } from "../dist/features/encoder.js";
import { crossValidate, exportJs, minimize, modelReport, train } from "../dist/index.js";
import { readDataset, readModel, writeModel } from "../dist/node/index.js";
import { asWideCsv, simulateCurves } from "./support/curves.js";
import { printTable } from "./support/table.js";
import { timed, timeWarm } from "./support/timing.js";

const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const SIZES = [
  { cases: 100, length: 100, evaluations: 100 },
  { cases: 5000, length: 400, evaluations: 2000 },
];
const TRAINERS = ["lbfgs", "backprop", "pso", "qpso"] as const;

type Feature = [name: string, library?: () => unknown, command?: string];

async function featuresIn(
  folder: string,
  { cases, length, evaluations }: (typeof SIZES)[number],
): Promise<Feature[]> {
  const simulated = simulateCurves(cases, length);
  const [dataPath, modelPath] = [join(folder, "data.csv"), join(folder, "model.json")];
  writeFileSync(dataPath, asWideCsv(simulated));
  writeFileSync(join(folder, "one.csv"), asWideCsv(simulateCurves(1, length, 3)));
  writeFileSync(join(folder, "test.csv"), asWideCsv(simulateCurves(40, length, 2)));
  writeFileSync(join(folder, "space.json"), JSON.stringify({ a: { min: 0, max: 1 }, b: { min: 0, max: 1 } }));
  const data = await readDataset(dataPath, { target: "label" });
  const model = await train(data, { seed: 1 });
  await writeModel(modelPath, model);
  const one = { curves: simulated.curves.slice(0, 1) };
  const training = "train data.csv --target label --seed 1";
  const bounds = [0, 1].map((): [number, number] => [0, 1]);
  return [
    ["start up", undefined, "--version"],
    ["read", () => readDataset(dataPath, { target: "label" }), "inspect data.csv"],
    [
      "encode in 16 Legendre functions",
      () => encode([fitCurves(data, { basis: "legendre", size: 16 })], data),
    ],
    ["train the default model", () => train(data, { seed: 1 }), `${training} --test test.csv`],
    [
      "train 256 neurons",
      () => train(data, { seed: 1, neurons: 256 }),
      `${training} --test test.csv --neurons 256`,
    ],
    ...TRAINERS.map(
      (trainer): Feature => [
        `train a process network by ${trainer}`,
        () => train(data, { seed: 1, model: "process", trainer }),
        `${training} --test test.csv --model process --trainer ${trainer}`,
      ],
    ),
    ["cross-validate (the command also trains)", () => crossValidate(data, { seed: 1 }), training],
    ["predict one case", () => model.predict(one), "predict model.json one.csv"],
    ["predict every case", () => model.predict(data), "predict model.json data.csv"],
    ["save the model", () => writeModel(modelPath, model)],
    ["load the model", () => readModel(modelPath)],
    ["export as JavaScript", () => exportJs(model), "export model.json --format js --out model.mjs"],
    ["report", () => modelReport(model, { data }), "evaluate model.json data.csv --report page.html"],
    [
      "minimize, 100 or 2,000 evaluations",
      () => minimize((x) => x[0] + x[1], { bounds, seed: 1, maxEvaluations: evaluations }),
      `minimize --space space.json --seed 1 --max-evaluations ${evaluations} -- echo {a}`,
    ],
  ];
}

/** Slow work is timed once. Quick work is timed warm. */
async function milliseconds(work: () => unknown): Promise<number> {
  const { ms } = await timed(work);
  return ms > 1000 ? ms : Math.min(ms, await timeWarm(work, { rounds: 2, roundMs: 50 }));
}

const rows = new Map<string, (number | undefined)[]>();
for (const size of SIZES) {
  const cwd = mkdtempSync(join(tmpdir(), "curveswarm-bench-"));
  for (const [name, library, command] of await featuresIn(cwd, size)) {
    const run = (words: string): unknown =>
      execFileSync(process.execPath, [MAIN, ...words.split(" ")], { cwd, stdio: "ignore" });
    const times = [
      library && (await milliseconds(library)),
      command ? await milliseconds(() => run(command)) : undefined,
    ];
    rows.set(name, [...(rows.get(name) ?? []), ...times]);
  }
  rmSync(cwd, { recursive: true });
}
printTable(
  "Milliseconds, on all threads",
  ["feature", ...SIZES.flatMap(({ cases, length }) => [`${cases} × ${length}: library`, "command"])],
  [...rows].map(([name, times]) => [name, ...times]),
);
