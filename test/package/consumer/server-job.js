// What a server does: reads each packed format, and starts each kind of thread and process that the package has.
import { minimize } from "curveswarm";
import { commandObjective, moduleObjective, readDataset } from "curveswarm/node";
import { trainingJob } from "./training-job.js";

export async function job() {
  const workerAnswered = new Promise((resolve) => {
    process.once("worker", (worker) => {
      worker.on("message", () => resolve(true)).on("error", () => resolve(false));
    });
  });
  const rows = {};
  for (const name of ["table.xlsx", "table.parquet", "table.csv.gz"]) {
    rows[name] = (await readDataset(`public/${name}`, { target: "y" })).size;
  }
  const search = { space: { x: { choices: [5, 3, 4] } }, seed: 1, maxEvaluations: 3 };
  return {
    rows,
    ...(await trainingJob()),
    workerAnswered: await workerAnswered,
    module: (await minimize(moduleObjective("cost.js"), search)).value,
    command: (await minimize(commandObjective(["echo", "{x}"]), search)).value,
    missing: await readDataset("missing.csv").catch((error) => error.message),
  };
}
