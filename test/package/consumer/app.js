// A browser app that reaches each lazily loaded part of the library, and its worker.
import { compare, exportJs, exportOnnx, minimize, modelReport, parseDataset, train } from "curveswarm";

const workerAnswered = new Promise((resolve) => {
  globalThis.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", () => resolve(true));
    }
  };
});

const times = Array.from({ length: 16 }, (_, k) => k);
const wave = (i) => times.map((t) => Math.sin((i % 2 ? 1 : 0.3) * t + i / 40));
const lines = Array.from({ length: 24 }, (_, i) => `${wave(i)},${i % 2 ? "fast" : "slow"}`);
const data = await parseDataset([`${times},speed`, ...lines].join("\n"), {
  name: "waves.csv",
  target: "speed",
});
const cases = { curves: [wave(30), wave(31)] };

const model = await train(data, { seed: 1 });
const network = await train(data, { model: "process", seed: 1 });
const source = new Blob([await exportJs(model)], { type: "text/javascript" });
const exported = await import(/* @vite-ignore */ URL.createObjectURL(source));
const losses = async (threads) =>
  `${(await compare(data, { seed: 1, threads, maxEvaluations: 3000, runs: 2 })).trainers.map(({ loss }) => loss.mean)}`;

globalThis.result = {
  predictions: [model, network, exported].map((each) => each.predict(cases)),
  sameOnThreads: (await losses(2)) === (await losses(1)),
  workerAnswered: await workerAnswered,
  onnx: (await exportOnnx(network)).layout.output,
  report: (await modelReport(model, { data })).includes("<html"),
  minimum: Math.round((await minimize(([x]) => (x - 3) ** 2, { bounds: [[0, 9]], seed: 1 })).x[0]),
};
