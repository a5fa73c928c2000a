// The default model beside MiniRocket: fit and predict on one thread, then a whole process.
// Usage: npx tsx bench/default-model.ts DATA_FOLDER
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { readingsAt } from "../dist/data/readings.js";
import { type Dataset, train } from "../dist/index.js";
import { interpolate } from "../dist/math/interpolation.js";
import { runPython } from "./support/peers.js";
import { classificationIndex, type DataSet, readSets } from "./support/sets.js";
import { printTable, speedUp } from "./support/table.js";
import { leastOf, median, timed } from "./support/timing.js";

const AEON = { variable: "AEON_PYTHON", modules: ["aeon"], script: "minirocket.py" };
/** As in minirocket.py. */
const RUNS = 3;
const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));

/** Each case's channels at its first channel's times, with gaps filled, which MiniRocket needs. */
function curvesOf({ size, channels }: Dataset): number[][][] {
  return Array.from({ length: size }, (_, i) => {
    const { times, timeStart, length } = channels[0];
    const at = times.subarray(timeStart[i], timeStart[i] + length[i]);
    return channels.map((channel) =>
      Array.from(interpolate(readingsAt(channel, i), at), (value) => value || 0),
    );
  });
}

function forPeer({ train, test }: DataSet): object {
  const [labels, actual] = [train, test].map(({ target }) =>
    target?.kind === "classes" ? target.values : [],
  );
  return { train: curvesOf(train), test: curvesOf(test), labels, actual };
}

async function fitAndPredict(sets: DataSet[]): Promise<void> {
  const run = async (set: DataSet): Promise<unknown> =>
    (await train(set.train, { seed: 1, threads: 1 })).predict(set.test);
  for (const set of sets.slice(0, 5)) await run(set);
  const ours: number[] = [];
  for (const set of sets) ours.push(await leastOf(RUNS, () => run(set)));
  const theirs = runPython<{ ms: number }[]>(AEON, sets.map(forPeer))?.map(({ ms }) => ms);
  const sum = (times: number[]): number => times.reduce((a, b) => a + b);
  const row = (name: string, a: number, b?: number) => [name, a, b, speedUp(a, b)];
  printTable(
    "Default fit and predict, one thread, the fastest of three runs",
    ["set", "curveswarm, ms", "MiniRocket, ms", "ratio"],
    [
      ...sets.map(({ name }, k) => row(name, ours[k], theirs?.[k])),
      row("**all**", sum(ours), theirs && sum(theirs)),
    ],
  );
}

async function wholeProcess(set: DataSet): Promise<void> {
  const fiveTimes = async (run: () => unknown): Promise<number> => {
    const times: number[] = [];
    for (let k = 0; k < 5; k++) times.push((await timed(run)).ms);
    return median(times);
  };
  const ours = await fiveTimes(() =>
    spawnSync(process.execPath, [MAIN, "train", set.trainPath, "--test", set.testPath]),
  );
  const peer = { ...AEON, script: "minirocket-process.py" };
  const own = runPython<number>(peer, [set.trainPath, set.testPath]);
  printTable(
    "Whole process, from files to a score",
    ["set", "curveswarm, ms", "Python with MiniRocket, ms", "ratio"],
    [[set.name, ours, own, speedUp(ours, own)]],
  );
}

const [folder] = process.argv.slice(2);
if (folder === undefined) {
  console.log("\nSkipped the default model beside MiniRocket: give a data folder.");
} else {
  const sets = await readSets(folder, classificationIndex(folder));
  await fitAndPredict(sets);
  const gunPoint = sets.find(({ name }) => name === "GunPoint");
  if (gunPoint) await wholeProcess(gunPoint);
}
