import { expect, test } from "vitest";
import { weightCount } from "../../src/learners/network/shape.js";
import { rowOf } from "../../src/math/matrix.js";
import { paperExamples, reproduce } from "../../src/papers/reproduce.js";
import { curveswarm } from "../support/cli.js";

test("the problem is the paper's", () => {
  const { shape, inputs, targets } = paperExamples();
  expect(weightCount(shape)).toBe(272);
  expect([...targets.values]).toEqual([0.5, 0.5, 0.5, 1, 1, 1]);
  // ∫ sin 2π(t − s) · √3(2t − 1) dt = −(√3/π) cos 2πs, and by Parseval the squares sum to ∫ sin² = ½.
  const sine = rowOf(inputs, 0).subarray(0, 16);
  expect(sine[1]).toBeCloseTo((-Math.sqrt(3) / Math.PI) * Math.cos(0.2 * Math.PI), 5);
  expect(Math.hypot(...sine) ** 2).toBeCloseTo(0.5, 5);
  // The mean of 0.5 cos 1.8π(t − 0.2) on [0, 1].
  const mean = (0.5 * (Math.sin(1.44 * Math.PI) + Math.sin(0.36 * Math.PI))) / (1.8 * Math.PI);
  expect(rowOf(inputs, 5)[16]).toBeCloseTo(mean, 5);
});

test("the quantum swarm converges in at least 29 of 30 runs", () => {
  const { status, stdout } = curveswarm(["reproduce", "--runs", "30", "--json"]);
  expect(status).toBe(0);
  const { backprop, pso, qpso, random } = JSON.parse(stdout);
  expect(qpso.runs).toBe(30);
  expect(qpso.converged).toBeGreaterThanOrEqual(29);
  expect(qpso.medianError).toBeLessThanOrEqual(0.05);
  expect(qpso.medianEvaluations).toBe(60 * qpso.medianIterations);
  expect(pso.medianEvaluations).toBe(30 * pso.medianIterations);
  expect(backprop.paper).toEqual({ runs: 10, converged: 6 });
  expect(random.strict).toMatchObject({ converged: 0, medianIterations: null });
});

test("the table shows the paper's figures, and bad options are refused", () => {
  expect(curveswarm(["reproduce", "--runs", "1"]).stdout).toMatch(/quantum swarm +1 of 1 .* 10 of 10/);
  const refused = curveswarm(["reproduce", "--runs", "0"]);
  expect(refused.status).toBe(2);
  expect(refused.stderr).toContain("--runs must be a whole number");
});

test("a signal stops it", async () => {
  await expect(reproduce({ signal: AbortSignal.abort() })).rejects.toThrow("aborted");
});
