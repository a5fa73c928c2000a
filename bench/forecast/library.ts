// The library's forecasts for each kind of job, from CSV files and the horizon alone.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import { type Dataset, type Model, train } from "../../dist/index.js";
import { readDataset } from "../../dist/node/index.js";
import type { Collection, Rolling, Row } from "./jobs.js";
import type { Forecast, Run } from "./scores.js";

async function datasetOf(rows: Row[], options: Parameters<typeof readDataset>[1]): Promise<Dataset> {
  const folder = mkdtempSync(join(tmpdir(), "curveswarm-"));
  try {
    writeFileSync(join(folder, "series.csv"), Papa.unparse(rows));
    return await readDataset(join(folder, "series.csv"), options);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function forecastsOf(model: Model, dataset: Dataset): (Forecast & { id?: string })[] {
  const found = model.forecast(dataset, { quantiles: [0.5] });
  return found.map((own) => ({ ...own, median: own.quantiles?.[0] ?? [] }));
}

export async function forecastCollection({ training, horizon, ids }: Collection, seed: number): Promise<Run> {
  const dataset = await datasetOf(training, { target: "y", horizon });
  const start = cpuSeconds();
  const found = forecastsOf(await train(dataset, { seed, threads: 1 }), dataset);
  const seconds = cpuSeconds() - start;
  const byId = new Map(found.map((own) => [own.id, own]));
  return { forecasts: ids.map((id) => byId.get(id) as Forecast), seconds };
}

/** Each origin gets its own file, whose target is blank from there on, so no forecast can see its answer. */
export async function forecastRolling(job: Rolling, seed: number): Promise<Run> {
  const { rows, target, known, horizon } = job;
  const dataset = await datasetOf(job.training, { target, horizon, known });
  let start = cpuSeconds();
  const model = await train(dataset, { seed, threads: 1 });
  const run: Run = { forecasts: [], seconds: cpuSeconds() - start };
  for (const { past } of job.splits) {
    const planned = rows.slice(past.length, past.length + horizon).map((row) => ({ ...row, [target]: "" }));
    const latest = await datasetOf([...rows.slice(0, past.length), ...planned], { schema: model.schema });
    start = cpuSeconds();
    run.forecasts.push(...forecastsOf(model, latest));
    run.seconds += cpuSeconds() - start;
  }
  return run;
}
