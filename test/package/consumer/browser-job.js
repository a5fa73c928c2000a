// What a page does under a strict security policy: reads each packed format, and trains on threads.
import { parseDataset } from "curveswarm";
import { trainingJob } from "./training-job.js";

export async function job() {
  const workerAnswered = new Promise((resolve) => {
    globalThis.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        this.addEventListener("message", () => resolve(true));
        this.addEventListener("error", () => resolve(false));
      }
    };
  });
  const rows = {};
  for (const name of ["table.xlsx", "table.parquet", "table.csv.gz"]) {
    const bytes = new Uint8Array(await (await fetch(`/${name}`)).arrayBuffer());
    rows[name] = (await parseDataset(bytes, { name, target: "y" })).size;
  }
  return { rows, ...(await trainingJob()), workerAnswered: await workerAnswered };
}
