// Small data and options for each kind of model, in any units. Plain JavaScript, so that child processes can load it.
const list = (length, make) => Array.from({ length }, (_, i) => make(i));
const noise = (k) => (Math.sin(k * 12.9898) * 43758.5453) % 1;
const CASES = 24;

/** Maps a name to the inputs, the targets and the options of `train`. */
export function modelKinds({ columns = 1, values = 1, times = 1, targets = 1 } = {}) {
  const curve = (i, length, unit, jitter = 0) => ({
    t: list(length, (k) => times * ((k + jitter * noise(9 * i + k)) / length)),
    values: [list(length, (k) => unit * (Math.sin(k / (2 + (i % 2))) + 0.2 * noise(50 * i + k)))],
  });
  const rows = list(CASES, (i) => ({ a: columns * ((i % 2) + 0.3 * noise(i)), b: columns * noise(i + 99) }));
  const curves = list(CASES, (i) => curve(i, 16, values));
  const irregular = list(CASES, (i) => curve(i, 12 + (i % 5), values, 0.4));
  const recording = { curves: [curve(0, 160, values)] };
  const labels = list(CASES, (i) => "pq"[i % 2]);
  const numbers = list(CASES, (i) => targets * ((i % 2) + 0.3 * noise(i + 5)));
  const shapes = list(CASES, (i) => curve(i, 10, targets));
  const feedforward = { model: "feedforward", iterations: 5 };
  return {
    "table classifier": [{ rows }, labels, {}],
    "table regressor": [{ rows }, numbers, { task: "regress" }],
    "table to curve": [{ rows }, shapes, {}],
    "curve classifier": [{ curves }, labels, {}],
    "irregular curve classifier": [{ curves: irregular }, labels, {}],
    "mixed regressor": [{ curves, rows }, numbers, { task: "regress" }],
    "feedforward network": [{ curves, rows }, numbers, { task: "regress", ...feedforward }],
    "process network": [{ curves: irregular }, shapes, { model: "process", trainer: "pso", iterations: 5 }],
    "compact model": [{ curves }, labels, { model: "sliding", neurons: 8 }],
    forecaster: [recording, undefined, { window: 8, horizon: 2 }],
    "network forecaster": [recording, undefined, { window: 8, horizon: 2, ...feedforward }],
    "table detector": [{ rows }, undefined, { task: "novelty" }],
    "curve detector": [{ curves }, undefined, { task: "novelty" }],
    "recording detector": [recording, undefined, { task: "novelty", window: 8 }],
  };
}
