// Global forecasters: ridges and boosted trees that are fitted to the rows of all series at once.
import { yieldToEventLoop } from "../../common/pauses.js";
import { Random } from "../../common/random.js";
import { DAY } from "../../data/calendar/dates.js";
import { drawn } from "../../data/windows/select.js";
import type { Learner } from "../../learners/learner.js";
import { fitRidgeOnBlocks } from "../../learners/ridge/blocks.js";
import { fitTrees } from "../../learners/trees/fit.js";
import { type Matrix, range } from "../../math/matrix.js";
import { FEWEST_SUMMARISED } from "../../math/statistics.js";
import { matrixInPieces } from "../../parallel/shared-data.js";
import type { Backtest } from "./backtest.js";
import type { ForecastCandidate } from "./candidate.js";
import { blockEnds } from "./features.js";
import { placesByLearner } from "./forecasters.js";
import { INPUTS, type InputsName } from "./inputs.js";
import type { Table } from "./table.js";

/** The fewest rows of the table for one ridge, and for trees. */
const FEWEST_ROWS = { ridge: 150, trees: 200 };
const LEAD_GROWTH = 1.6;
const TREES = {
  learningRate: 0.1,
  rounds: 600,
  patience: 25,
  penalty: 1,
  leaves: 16,
  leafCases: 40,
  featureFraction: 0.3,
  randomThresholds: true,
};
const FEWEST_ROUNDS = 30;
const TREE_BINS = 32;

function outputsFor({ table, actual }: Backtest, inputs: InputsName, rows: Int32Array): Matrix {
  const values = new Float32Array(rows.length).map((_, k) =>
    INPUTS[inputs].encode(table, rows[k], actual[rows[k]]),
  );
  return { rows: rows.length, columns: 1, values };
}

function shortestOf({ length }: Table, rows: Int32Array): number {
  return rows.reduce((least, r) => Math.min(least, length[r]), Infinity);
}

/** The ends of stretches of leads that grow longer, each with enough of the rows for `count` ridges. */
function leadEnds({ leads }: Table, rows: Int32Array, count: number): number[] {
  const sorted = rows.map((r) => leads[r]).sort();
  const fewest = count * FEWEST_ROWS.ridge;
  const ends: number[] = [];
  let start = 0;
  for (const end of blockEnds((sorted.at(-1) ?? 0) + 1, LEAD_GROWTH)) {
    const stop = sorted.findLastIndex((lead) => lead < end) + 1;
    if (stop - start < fewest || (stop < sorted.length && sorted.length - stop < fewest)) continue;
    ends.push(end);
    start = stop;
  }
  return ends;
}

/** A direct autoregression: one ridge for each stretch of leads and each of equal parts of the day. */
export function ridge(name: string, dayParts: number): ForecastCandidate {
  const inputs = "direct";
  return {
    prior: 1,
    applies: ({ table }) => dayParts === 1 || table.design.cycles.includes(DAY),
    async fit(backtest, { rows }, { specification }) {
      const { table } = backtest;
      const ends = leadEnds(table, rows, dayParts > 1 ? 2 * dayParts : 1);
      if (ends.length === 0) return undefined;
      const parts = { leadEnds: ends.slice(0, -1), dayParts };
      const learners: Learner[] = [];
      for (const places of placesByLearner(parts, table, rows)) {
        // A time of day that has hardly any rows, as outside opening hours, takes a sample of all of them.
        const own =
          places.length < FEWEST_SUMMARISED
            ? drawn(rows, FEWEST_ROWS.ridge, new Random(0))
            : places.map((at) => rows[at]);
        const { network } = await fitRidgeOnBlocks(
          INPUTS[inputs].matrix(table, own),
          outputsFor(backtest, inputs, own),
          specification.threads,
        );
        await yieldToEventLoop();
        learners.push({ kind: "network", ...network });
      }
      return {
        forecaster: { kind: "global", name, inputs, shortest: shortestOf(table, rows), ...parts, learners },
        members: [],
      };
    },
  };
}

/** One set of boosted trees for all leads. The latest cutoff stops early, and later fits keep its number of rounds. */
export const trees: ForecastCandidate = {
  prior: 2,
  async fit(backtest, { rows, next, earlier }, { specification }) {
    if (rows.length < FEWEST_ROWS.trees) return undefined;
    const { table } = backtest;
    const { model } = specification;
    const { loss = "squared", iterations = Infinity } = model.kind === "ensemble" ? model : {};
    const inputs = "corrections";
    const { matrix, categories } = INPUTS[inputs];
    const used = earlier ? rows : Int32Array.from([...rows, ...next]);
    const targets = outputsFor(backtest, inputs, used);
    const rounds = earlier ? Math.max(FEWEST_ROUNDS, earlier.run?.history.length ?? 0) : TREES.rounds;
    const features = await matrixInPieces(used, (some) => matrix(table, some), specification.threads);
    const { learner, history } = await fitTrees(
      { features, categories: categories(table.design), targets, loss, bins: TREE_BINS },
      [{ training: range(0, rows.length), heldOut: range(rows.length, used.length) }],
      { ...TREES, rounds: Math.min(iterations, rounds) },
      { ...specification, onProgress: undefined },
    );
    const parts = { leadEnds: [], dayParts: 1, learners: [learner] };
    return {
      forecaster: {
        kind: "global",
        name: "boosted trees",
        inputs,
        shortest: shortestOf(table, rows),
        ...parts,
      },
      members: [],
      run: { trainer: "gradient boosting", history },
    };
  },
};
