// Trains on SIMULATED cooling curves, writes the model as a JavaScript module and as ONNX, and uses the module.
// run-onnx.py then uses the ONNX file from Python.
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { exportJs, exportOnnx, train } from "curveswarm";

const noise = (seed) => 0.5 * Math.sin(1000 * seed * seed);
const cooling = (minutes) =>
  Array.from({ length: 30 }, (_, t) => 20 + 60 * Math.exp(-t / minutes) + noise(t + minutes));
const timeConstants = Array.from({ length: 60 }, (_, i) => 4 + i / 5);
const model = await train({ curves: timeConstants.map(cooling), targets: timeConstants }, { seed: 1 });

writeFileSync("cooling.mjs", await exportJs(model));
const { predict } = await import(pathToFileURL("cooling.mjs").href);
const [estimate] = predict({ curves: [cooling(9.5)] });
console.log(`cooling.mjs estimates ${estimate.toFixed(1)} minutes for a true 9.5.`);

const { bytes, layout } = await exportOnnx(model);
writeFileSync("cooling.onnx", bytes);
console.log(`cooling.onnx takes ${layout.channels[0].times.length} readings for each case.`);
