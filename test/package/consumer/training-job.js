import { compare, parseDataset, train } from "curveswarm";

export async function trainingJob() {
  const times = Array.from({ length: 16 }, (_, k) => k);
  const wave = (i) => times.map((t) => Math.sin((i % 2 ? 1 : 0.3) * t + i / 40));
  const lines = Array.from({ length: 24 }, (_, i) => `${wave(i)},${i % 2 ? "fast" : "slow"}`);
  const text = [`${times},speed`, ...lines].join("\n");
  const data = await parseDataset(text, { name: "waves.csv", target: "speed" });
  const losses = async (threads) => {
    const { trainers } = await compare(data, { seed: 1, threads, maxEvaluations: 3000, runs: 2 });
    return trainers.map(({ loss }) => loss.mean).join();
  };
  return {
    sameOnThreads: (await losses(2)) === (await losses(1)),
    predictions: (await train(data, { seed: 1, threads: 2 })).predict({ curves: [wave(30), wave(31)] }),
  };
}
