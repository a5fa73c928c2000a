// Gradient training and one-case prediction, beside TensorFlow.js (wasm) and brain.js, on one thread.

import { train as trainModel } from "../dist/index.js";
import { forward } from "../dist/learners/network/forward.js";
import { trainNetwork } from "../dist/learners/network/trainers/train-network.js";
import { rowOf } from "../dist/math/matrix.js";
import { brainPeer, type Trainer, tensorFlowPeer } from "./gradient-peers.js";
import { plainRow, simulate } from "./support/networks.js";
import { printTable, speedUp } from "./support/table.js";
import { median, timed, timeWarm } from "./support/timing.js";

/** Cases, inputs and hidden units. */
const SHAPES = [
  [160, 4, 8],
  [576, 30, 16],
  [5008, 32, 8],
];
/** Inputs and hidden units. */
const NETWORKS = [
  [4, 8],
  [32, 8],
  [30, 16],
  [128, 32],
];
/** Mean squared errors. Guessing gives 0.25. */
const TARGETS = [0.03, 0.01];
const LIMIT_MS = 2000;

const peers = [await tensorFlowPeer(), brainPeer()];

/** Tries each set-up once, which also warms it, then gives the fastest one's median over three more runs. */
async function fastest(trainers: Trainer[], target: number): Promise<number> {
  const time = async (train: Trainer, limit: number): Promise<number> => {
    const { result: reached, ms } = await timed(() => train(target, limit));
    return reached ? ms : Number.POSITIVE_INFINITY;
  };
  const trials: number[] = [];
  for (const train of trainers) trials.push(await time(train, Math.min(LIMIT_MS, ...trials)));
  const best = Math.min(...trials);
  if (best === Number.POSITIVE_INFINITY) return best;
  const train = trainers[trials.indexOf(best)];
  return median([await time(train, LIMIT_MS), await time(train, LIMIT_MS), await time(train, LIMIT_MS)]);
}

function compare(
  name: string,
  ours: number,
  theirs: (number | undefined)[],
): (string | number | undefined)[] {
  const best = Math.min(...theirs.filter((time) => time !== undefined));
  const shown = theirs.map((time) => (time === Number.POSITIVE_INFINITY ? `over ${LIMIT_MS}` : time));
  return [name, ours, ...shown, Number.isFinite(best) ? speedUp(ours, best) : undefined];
}

const training = [];
for (const [cases, width, hidden] of SHAPES) {
  const problem = simulate(cases, width, hidden);
  const trainers = peers.map((peer) => peer?.trainers(problem));
  for (const targetLoss of TARGETS) {
    let seed = 0;
    const train = async (): Promise<boolean> =>
      (await trainNetwork(problem, { seed: ++seed, targetLoss, threads: 1 })).stopReason === "target";
    await timeWarm(train, { rounds: 1 });
    const ours = await fastest([train], targetLoss);
    const theirs = [];
    for (const own of trainers) theirs.push(own && (await fastest(own, targetLoss)));
    training.push(compare(`${cases} × ${width} × ${hidden}, to ${targetLoss}`, ours, theirs));
  }
}

const prediction = [];
for (const [width, hidden] of NETWORKS) {
  const problem = simulate(16, width, hidden);
  const network = {
    ...problem.shape,
    weights: (await trainNetwork(problem, { seed: 1, iterations: 1 })).weights,
  };
  const row = { rows: 1, columns: width, values: rowOf(problem.inputs, 0).slice() };
  const plain = plainRow(problem.inputs, 0);
  const microseconds = async (work: () => unknown): Promise<number> =>
    1000 * (await timeWarm(work, { roundMs: 120 }));
  const theirs = [];
  for (const peer of peers) {
    const times = [];
    for (const predict of peer?.predictors(problem) ?? [])
      times.push(await microseconds(() => predict(plain)));
    theirs.push(peer && Math.min(...times));
  }
  const ours = await microseconds(() => forward(network, row));
  const rows = Array.from({ length: problem.inputs.rows }, (_, i) => plainRow(problem.inputs, i));
  const model = await trainModel(
    { rows, targets: rows.map(([x]) => (x > 0 ? "a" : "b")) },
    { hidden: [hidden], iterations: 1 },
  );
  const oneCase = { rows: [plain] };
  prediction.push([
    ...compare(`${width} × ${hidden}`, ours, theirs),
    await microseconds(() => model.predict(oneCase)),
  ]);
}

const COLUMNS = ["curveswarm", "TensorFlow.js", "brain.js", "against the faster"];
printTable(
  "Gradient training to the same loss, ms",
  ["cases × inputs × hidden, error", ...COLUMNS],
  training,
);
printTable(
  "One case through a network, µs",
  ["inputs × hidden", ...COLUMNS, "all of `model.predict`"],
  prediction,
);
