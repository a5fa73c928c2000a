import { OptionError, option } from "../common/errors.js";
import type { Dataset } from "../data/dataset.js";
import { schemaOf } from "../data/schema.js";
import { continuing } from "../data/windows/continuation.js";
import { unknownLifeError } from "../data/windows/remaining-life.js";
import { readDataset } from "../node/datasets.js";
import { taskOf } from "../tasks/fitters.js";
import type { TaskName } from "../tasks/tasks.js";
import { taskKind } from "../tasks/tasks.js";
import { sharedOptions } from "./reading.js";

export interface TestFlags {
  test?: string;
  testTarget?: string;
  testTargets?: string;
  healthy?: string[];
  task?: TaskName;
}

/** Reads and checks the file of `--test`. Call it before training, so that a fault in it costs no finished work. */
export async function readTest(training: Dataset, flags: TestFlags): Promise<Dataset | undefined> {
  const { healthy, testTarget: target } = flags;
  if (flags.test === undefined) {
    if (healthy ?? target)
      throw new OptionError(healthy ? "healthy" : "testTarget", `needs ${option("test")}.`);
    return undefined;
  }
  const task = taskKind(taskOf(training, flags.task));
  if (healthy && task.departure !== "fault")
    throw new OptionError("healthy", "applies only to a fault detector.");
  const shared = sharedOptions(flags);
  const targets = flags.testTargets ?? shared.targets;
  const schema = schemaOf(training);
  const test = continuing(training, await readDataset(flags.test, { ...shared, target, targets, schema }));
  if (schema.windowing?.remainingLife && !test.target) throw unknownLifeError(flags.test, "testTargets");
  task.scorable(test, schema, { healthy });
  return test;
}
