// Only compiled, by types.test.ts. Each @ts-expect-error is a call that must be refused.
import type {} from "../../dist/cluster/index.js";
import type { TrainerOptions } from "../../dist/learners/network/trainers/options.js";
import type {} from "../../dist/node/objectives.js";
import { type Evaluator, minimize, type Settings } from "../../dist/optimize/index.js";
import type {} from "../../dist/papers/reproduce.js";

declare const evaluator: Evaluator;
declare const saved: string | undefined;
const first = ([x = 0]: number[]) => x;
const each = (points: number[][]) => points.map(first);
const bounds = [[0, 1]];
const space = { rate: { min: 0, max: 1 }, kind: { choices: ["a", "b"] } } as const;

(await minimize(first, { bounds })).x satisfies number[];
(await minimize(first, { resume: "{}" })).x satisfies number[];
(await minimize(each, { bounds, batch: true })).x satisfies number[];
(await minimize(({ rate }) => rate, { space })).x.kind satisfies "a" | "b";
(await minimize((points) => points.map(({ rate }) => rate), { space, batch: true })).x.rate satisfies number;
await minimize(first, { bounds, resume: saved });
await minimize(evaluator, { space });
await minimize(evaluator, { resume: "{}" });

// @ts-expect-error: nowhere to search
await minimize(first, {});
// @ts-expect-error: nowhere to search
await minimize(evaluator, { seed: 1 });
// @ts-expect-error: nowhere to search
await minimize(each, { batch: true });
// @ts-expect-error: no such method
await minimize(first, { bounds, method: "annealing" });

({ inertia: { from: 0.9, to: 0.4 }, increments: [1, 2], topology: "ring" }) satisfies Settings;
({ trainer: "qpso", range: [1, [0, 2]], loss: [[0, 1]], swarmSize: 5 }) satisfies TrainerOptions;
// @ts-expect-error: a rate is one number or three
({ learningRate: [1, 2] }) satisfies TrainerOptions;
