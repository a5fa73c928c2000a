// A data folder holds one subfolder per set, with a *_TRAIN and a *_TEST file, and CSV indexes whose
// first two columns are a set's name and the flags that it needs.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import type { Dataset } from "../../dist/index.js";
import { readDataset } from "../../dist/node/index.js";

export interface DataSet {
  name: string;
  /** The set's row of its index. */
  row: Record<string, string>;
  trainPath: string;
  testPath: string;
  train: Dataset;
  test: Dataset;
}

/** The sets that an index lists. Without `index`, every subfolder, with no flags. */
export async function readSets(folder: string, index?: string): Promise<DataSet[]> {
  const sets: DataSet[] = [];
  for (const row of rowsOf(folder, index)) {
    const flags = [...(row.flags ?? "").matchAll(/--(\S+) (\S+)/g)].map(([, flag, value]) => [flag, value]);
    const files = readdirSync(join(folder, row.dataset));
    const [trainPath, testPath] = ["_TRAIN", "_TEST"].map((part) =>
      join(folder, row.dataset, files.find((file) => file.includes(part)) ?? part),
    );
    const train = await readDataset(trainPath, Object.fromEntries(flags));
    const test = await readDataset(testPath, Object.fromEntries(flags));
    sets.push({ name: row.dataset, row, trainPath, testPath, train, test });
  }
  return sets;
}

/** The index of the classification sets, where the folder has one. */
export function classificationIndex(folder: string): string | undefined {
  return existsSync(join(folder, "curve-classification.csv")) ? "curve-classification.csv" : undefined;
}

function rowsOf(folder: string, index?: string): Record<string, string>[] {
  if (index === undefined) {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => ({ dataset: name }));
  }
  const text = readFileSync(join(folder, index), "utf8");
  return Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;
}
