import { Random } from "../../dist/common/random.js";
import { modelReport, parseDataset, train } from "../../dist/index.js";
import { jobsOf } from "../support/jobs.js";
import { search, stepsOf } from "../support/steps.js";
import { leastOf, timeWarm } from "../support/timing.js";

/** Milliseconds, by the name of the work. */
export type Timings = Record<string, number>;

const LENGTH = 150;

/** A CSV file of noisy waves, whose class is their frequency. */
function waves(count: number): Uint8Array {
  const random = new Random(1);
  const rows = Array.from({ length: count }, (_, i) => {
    const reading = (t: number): string => (Math.sin(i + t / (5 + (i % 3))) + random.normal()).toFixed(4);
    return ["abc"[i % 3], ...Array.from({ length: LENGTH }, (_, t) => reading(t))];
  });
  const header = ["label", ...Array.from({ length: LENGTH }, (_, t) => `x${t}`)];
  return new TextEncoder().encode([header, ...rows].join("\n"));
}

/** The same work for Node and for a page. */
export async function measure(): Promise<Timings> {
  const file = waves(5000);
  const [few, many] = [await parseDataset(waves(500)), await parseDataset(file)];
  const model = await train(few, { seed: 1 });
  const one = { curves: [Array.from({ length: LENGTH }, (_, t) => Math.sin(t / 5))] };
  const swarm = { seed: 1, model: "process", trainer: "qpso", iterations: 200, calibrate: false } as const;
  const works: Record<string, () => unknown> = {
    "read a CSV file of 5,000 × 150": () => parseDataset(file),
    "default model on 500 × 150, one thread": () => train(few, { seed: 1, threads: 1 }),
    "default model on 500 × 150, two threads": () => train(few, { seed: 1, threads: 2 }),
    "quantum swarm on 5,000 × 150, one thread": () => train(many, { ...swarm, threads: 1 }),
    "quantum swarm on 5,000 × 150, two threads": () => train(many, { ...swarm, threads: 2 }),
    "predict one case": () => model.predict(one),
    "predict 500 cases": () => model.predict(few),
    "report on 500 cases": () => modelReport(model, { data: few }),
  };
  const timings: Timings = {};
  for (const [name, work] of Object.entries(works)) timings[name] = await timeWarm(work, { rounds: 2 });
  for (const job of jobsOf("small"))
    for (const [step, work] of Object.entries(await stepsOf(job)))
      timings[`${job.name}: ${step}`] = await leastOf(3, work, { slow: 500 });
  timings["minimize, 2 parameters, 100 trials"] = await leastOf(3, () => search(2, 100));
  return timings;
}
