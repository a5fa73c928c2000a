import { METHOD_NAMES, minimize } from "../../src/optimize/index.js";

export const cube = (dimensions, lower = -5, upper = 5) =>
  Array.from({ length: dimensions }, () => [lower, upper]);
export const sphere = (x) => x.reduce((sum, v) => sum + (v - 1) ** 2, 0);
export const rastrigin = (x) =>
  x.reduce((sum, v) => sum + (v - 1) ** 2 + 10 - 10 * Math.cos(2 * Math.PI * v), 0);
export const rosenbrock = (x) =>
  x.slice(1).reduce((sum, v, i) => sum + 100 * (v - x[i] ** 2) ** 2 + (1 - x[i]) ** 2, 0);

/** The objective, wrapped to keep each point that it was given and what it returned. */
export function recorded(objective) {
  const calls = [];
  const cost = (x) => {
    const call = { x: structuredClone(x), value: NaN };
    calls.push(call);
    call.value = objective(x);
    return call.value;
  };
  return { cost, calls };
}

export async function checkpointAfter(objective, options) {
  const last = {};
  await minimize(objective, { ...options, onCheckpoint: (take) => Object.assign(last, { take }) });
  return last.take();
}

/** A researcher's own method, which can be saved: a (1 + 8) evolution strategy that ignores the walls. */
export function hillClimber({ bounds, random, state }) {
  const own = state ?? {
    centre: bounds.map(([low, high]) => (low + high) / 2),
    cost: null,
    step: 0.3,
    asked: [],
  };
  return {
    ask() {
      const vary = (v, d) => v + own.step * (bounds[d][1] - bounds[d][0]) * (2 * random() - 1);
      own.asked = Array.from({ length: 8 }, () => own.centre.map(vary));
      return own.asked;
    },
    tell(costs) {
      const cost = Math.min(...costs);
      if (cost < (own.cost ?? Infinity)) Object.assign(own, { cost, centre: own.asked[costs.indexOf(cost)] });
      else if (own.cost !== null) own.step *= 0.8;
    },
    toJSON: () => own,
  };
}

export const EVERY_METHOD = [...METHOD_NAMES.map((name) => [name, name]), ["own", hillClimber]];
