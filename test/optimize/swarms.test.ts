import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Random } from "../../src/common/random.js";
import { createOptimizer, minimize } from "../../src/optimize/index.js";
import { SAMPLERS } from "../../src/optimize/samplers/registry.js";
import { chooseGuides } from "../../src/optimize/samplers/swarm/topology.js";
import { cube, sphere } from "./support.js";

/** A swarm after one move, with its arrays before and after. Particle 0 leads. */
function oneMove(method, dimensions, settings, prepare = () => {}) {
  const box = { lower: new Float64Array(dimensions).fill(-10), upper: new Float64Array(dimensions).fill(30) };
  const search = SAMPLERS[method].startMethod({
    box,
    settings,
    random: new Random(3),
    known: [],
    horizon: 1000,
  });
  const swarm = search.state.method;
  const rows = search.ask().length / dimensions;
  search.tell(Float64Array.from({ length: rows }, (_, row) => row));
  prepare(swarm);
  const before = { x: swarm.positions.slice(), v: swarm.velocities.slice(), p: swarm.bests.slice() };
  search.tell(new Float64Array(rows).fill(1e9));
  return { search, before, x: swarm.positions, v: swarm.velocities };
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const wrap = (turns) => turns - Math.round(turns);

function expectUniform(draws) {
  expect(draws.length).toBeGreaterThan(1000);
  expect(Math.min(...draws)).toBeGreaterThan(-1e-6);
  expect(Math.max(...draws)).toBeLessThan(1 + 1e-6);
  // Over a thousand draws, 0.04 is more than four standard errors of each statistic.
  expect(Math.abs(mean(draws) - 1 / 2)).toBeLessThan(0.04);
  expect(Math.abs(mean(draws.map((r) => r * r)) - 1 / 3)).toBeLessThan(0.04);
  expect(Math.abs(mean(draws.slice(1).map((r, k) => r * draws[k])) - 1 / 4)).toBeLessThan(0.04);
}

describe.each([
  ["pso", (gap) => gap, 0.6],
  ["kennedy", (gap) => gap, 1],
  ["cornfield", Math.sign, 1],
  ["qpso", wrap, 0.6],
])("the update of %s", (method, pull, w) => {
  it.each([
    ["own best", [0.3, 0], 100],
    ["own best", [0.3, 0], 101],
    ["swarm's best", [0, 0.3], 101],
  ])(
    "is w·v plus a uniform share of the pull of the %s (%j, %i dimensions)",
    (which, [c1, c2], dimensions) => {
      const settings = { c1, c2, increments: [c1, c2], maxSpeed: 1000, mutationProbability: 0 };
      const { before, x, v } = oneMove(method, dimensions, w === 1 ? settings : { ...settings, inertia: w });
      const draws = [];
      for (let k = 0; k < x.length; k++) {
        const gap = before.p[which === "own best" ? k : k % dimensions] - before.x[k];
        if (x[k] === -10 || x[k] === 30 || gap === 0) continue;
        expect((method === "qpso" ? wrap : Number)(x[k] - before.x[k] - v[k])).toBeCloseTo(0, 12);
        draws.push((v[k] - w * before.v[k]) / (0.3 * pull(gap)));
      }
      expectUniform(draws);
    },
  );
});

it("draws the two pulls' shares independently", () => {
  const { v } = oneMove("pso", 200, { inertia: 0, c1: 1, c2: 1 }, (swarm) => {
    swarm.positions.fill(0);
    swarm.bests.fill(1);
  });
  // The sum of two independent uniforms has variance 1/6; of two equal ones, 1/3.
  expect(mean(v.map((sum) => (sum - 1) ** 2))).toBeCloseTo(1 / 6, 1);
});

it.each([
  [{}, 30, -3],
  [{ walls: "stop" }, 30, 0],
  [{ maxSpeed: 2 }, 29, 2],
])("treats walls and speed as %j says", (settings, position, velocity) => {
  const { x, v } = oneMove("pso", 3, { inertia: 1, c1: 0, c2: 0, ...settings }, (swarm) => {
    swarm.positions.fill(27);
    swarm.velocities.fill(6);
  });
  expect([new Set(x), new Set(v)]).toEqual([new Set([position]), new Set([velocity])]);
});

it("lowers the inertia along its schedule, then holds it", () => {
  const inertia = { from: 0.9, to: 0.4, iterations: 5 };
  const optimizer = createOptimizer({
    bounds: cube(1, -1e9, 1e9),
    method: "pso",
    seed: 1,
    c1: 0,
    c2: 0,
    inertia,
    maxSpeed: 1e3,
  });
  const path = Array.from({ length: 9 }, () => {
    const points = optimizer.ask();
    optimizer.tell(points.map(sphere));
    return points[0][0];
  });
  const ratios = path.slice(2).map((x, k) => (x - path[k + 1]) / (path[k + 1] - path[k]));
  expect(ratios.map((ratio) => Number(ratio.toFixed(4)))).toEqual([0.8, 0.7, 0.6, 0.5, 0.4, 0.4, 0.4]);
});

describe("the quantum swarm", () => {
  it("stands at the cosines of its angles, then at their sines", () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 9 }), (dimensions, swarmSize) => {
        const { search, x } = oneMove("qpso", dimensions, { swarmSize, mutationProbability: 0.5 });
        const expected = [Math.cos, Math.sin].flatMap((f) =>
          Array.from(x, (turns) => 10 + 20 * f(2 * Math.PI * turns)),
        );
        expect(Math.max(...search.ask().map((value, k) => Math.abs(value - expected[k])))).toBeLessThan(2e-8);
      }),
    );
  });

  it("first turns by the given angle", () => {
    const { before, x } = oneMove("qpso", 2, {
      inertia: 1,
      c1: 0,
      c2: 0,
      mutationProbability: 0,
      firstRotation: 0.5,
    });
    for (const [k, turns] of x.entries())
      expect(2 * Math.PI * wrap(turns - before.x[k])).toBeCloseTo(0.5, 12);
  });

  it("reflects half the angles, rounded up, at the NOT gate", () => {
    const { before, x } = oneMove("qpso", 7, {
      swarmSize: 4,
      inertia: 0,
      c1: 0,
      c2: 0,
      mutationProbability: 1,
    });
    const changed = [...x.keys()].filter((k) => x[k] !== before.x[k]);
    expect(changed.map((k) => Math.floor(k / 7))).toEqual([0, 1, 2, 3].flatMap((i) => [i, i, i, i]));
    for (const k of changed) expect(wrap(x[k] + before.x[k] - 0.25)).toBeCloseTo(0, 12);
  });

  it("lets either chain improve a particle's best", () => {
    const { search } = oneMove("qpso", 2, { swarmSize: 2 });
    search.tell(Float64Array.of(-1, 5, 7, -2));
    expect([...search.state.method.bestCosts]).toEqual([-1, -2]);
  });
});

describe("topologies", () => {
  const costs = [5, 8, 7, 6, 0, 4, 3, 2, 1];
  const guidesOf = (topology) => {
    const guides = new Int32Array(9);
    chooseGuides(guides, topology, (a, b) => costs[a] < costs[b], new Random(1));
    return [...guides];
  };

  it("follow the best of each neighbourhood", () => {
    expect(guidesOf("global")).toEqual([4, 4, 4, 4, 4, 4, 4, 4, 4]);
    expect(guidesOf("ring")).toEqual([8, 0, 3, 4, 4, 4, 7, 8, 8]);
    expect(guidesOf("von-neumann")).toEqual([8, 4, 8, 4, 4, 4, 7, 4, 8]);
    expect(guidesOf("random").every((guide, i) => costs[guide] <= costs[i])).toBe(true);
  });

  it.each(["global", "ring", "von-neumann", "random"])("%s solves a sphere", async (topology) => {
    expect(
      (await minimize(sphere, { bounds: cube(5), method: "pso", topology, seed: 1 })).value,
    ).toBeLessThan(1e-8);
  });
});

it.each(["cornfield", "kennedy", "pso", "qpso"])("%s finds the cornfield", async (method) => {
  const cost = ([x, y]) => Math.abs(x - 100) + Math.abs(y - 100);
  expect(
    (await minimize(cost, { bounds: cube(2, 0, 200), method, seed: 1, maxEvaluations: 5000 })).value,
  ).toBeLessThan(0.5);
});
