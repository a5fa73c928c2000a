// Designs the cheapest closed tin that holds a litre, then compares a method of our own with the default.
import { minimize } from "curveswarm";

const PRICE = { steel: 1, aluminium: 1.6 };
const LEAST_WALL = { steel: 0.03, aluminium: 0.015 };

const tin = await minimize(
  ({ radius, height, wall, metal }) => PRICE[metal] * wall * 2 * Math.PI * radius * (radius + height),
  {
    space: {
      radius: { min: 1, max: 20 },
      height: { min: 1, max: 40 },
      wall: { min: 0.001, max: 1, log: true },
      metal: { choices: ["steel", "aluminium"] },
    },
    equalities: [({ radius, height }) => Math.PI * radius ** 2 * height - 1000],
    inequalities: [({ wall, metal }) => LEAST_WALL[metal] - wall],
    maxEvaluations: 2000,
    seed: 1,
  },
);
console.log(tin.x, `costs ${tin.value.toFixed(3)}; feasible: ${tin.feasible}`);

/** Samples around the best point so far, a little closer each round. */
function shrinkingCloud({ bounds, random }) {
  let best = { x: bounds.map(([lower, upper]) => (lower + upper) / 2), cost: Infinity };
  let radius = 0.5;
  let points = [];
  return {
    ask() {
      const near = () =>
        bounds.map(([lower, upper], d) => best.x[d] + radius * (upper - lower) * (random() - 0.5));
      points = Array.from({ length: 20 }, near);
      return points;
    },
    tell(costs) {
      const cost = Math.min(...costs);
      if (cost < best.cost) best = { x: points[costs.indexOf(cost)], cost };
      radius *= 0.9;
    },
  };
}

const valley = ([x, y]) => 100 * (y - x * x) ** 2 + (1 - x) ** 2;
const bounds = [
  [-5, 5],
  [-5, 5],
];
for (const method of [shrinkingCloud, "qpso", "auto"]) {
  const result = await minimize(valley, { bounds, method, maxEvaluations: 1000, seed: 1 });
  console.log(result.method.padEnd(5), result.value.toExponential(1));
}
