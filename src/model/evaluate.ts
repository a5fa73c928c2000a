import type { Dataset } from "../data/dataset.js";
import { conform } from "../io/conform.js";
import type { DataInput } from "../io/memory.js";
import type { EvaluateOptions, Guess } from "../tasks/task.js";
import { type Evaluation, taskKind } from "../tasks/tasks.js";
import type { ModelData } from "./model-data.js";
import { checkApplicable, misfitsOf } from "./predict.js";
import { checkOptions } from "./predict-options.js";
import { warn } from "./warnings.js";

/** The cases that can be scored, and the function that scores the guesses for them. */
export function scoringOf(
  data: ModelData,
  input: DataInput,
  options?: EvaluateOptions,
): { dataset: Dataset; cases: Int32Array; level?: number; scoresOf(guesses: Guess[]): Evaluation } {
  const { level, healthy, onWarning } = checkOptions("evaluate", options);
  checkApplicable(data, { healthy });
  const { schema, task } = data;
  const { scorable, score } = taskKind(task.kind);
  const dataset = conform(input, schema);
  const cases = scorable(dataset, schema, { healthy });
  const scoresOf = (guesses: Guess[]): Evaluation => {
    const scores = score(task, dataset, guesses, { schema, healthy });
    const warnings = [
      ...misfitsOf(data, dataset),
      ...scores.warnings.map((message) => ({ key: "targets", message })),
    ];
    warn(warnings, schema, onWarning);
    return { ...scores, warnings: warnings.map(({ message }) => message) };
  };
  return { dataset, cases, level, scoresOf };
}
