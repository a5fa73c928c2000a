import type { Dataset } from "../data/dataset.js";
import { schemaOf } from "../data/schema.js";
import type { Task } from "../data/targets.js";
import { readDataset } from "../node/datasets.js";
import { scorableCases } from "../tasks/scoring.js";
import { sharedOptions } from "./reading.js";

export interface TestFlags {
  test?: string;
  testTargets?: string;
  task?: Task;
}

/** Reads and checks the file of `--test`. Call it before training, so that a fault in it costs no finished work. */
export async function readTest(training: Dataset, flags: TestFlags): Promise<Dataset | undefined> {
  if (flags.test === undefined) return undefined;
  const shared = sharedOptions(flags);
  const targets = flags.testTargets ?? shared.targets;
  const schema = schemaOf(training);
  const test = await readDataset(flags.test, { ...shared, targets, schema });
  if (flags.task !== "novelty") scorableCases(test, schema);
  return test;
}
