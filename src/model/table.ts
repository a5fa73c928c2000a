import { type Dataset, type Label, subset } from "../data/dataset.js";
import { type Time, timeInWords } from "../data/windows/times.js";
import { range } from "../math/matrix.js";
import type { PredictOptions } from "../tasks/task.js";
import { taskKind } from "../tasks/tasks.js";
import type { Model } from "./model.js";
import { checkApplicable, detailsOf, misfitsOf } from "./predict.js";
import { checkOptions } from "./predict-options.js";
import { warn } from "./warnings.js";

/** Rows are made in blocks of about this many numbers. */
const BLOCK_SIZE = 2 ** 18;

/** A model's predictions as a header and blocks of rows, for a dataset that was read with its schema. */
export function predictionTable(
  { data, times }: Model,
  dataset: Dataset,
  given?: PredictOptions,
): { header: string[]; blocks: Iterable<Label[][]> } {
  const options = checkOptions("predictInDetail", given);
  checkApplicable(data, options);
  const { ids, windows, size } = dataset;
  const layout = taskKind(data.task.kind).table(data.task, dataset, options);
  const { cases = range(0, size) } = layout;
  warn(misfitsOf(data, subset(dataset, cases)), data.schema, options.onWarning);
  const addsTime = windows !== undefined && !layout.header.includes("time");
  const names = [...(addsTime ? ["time"] : []), ...layout.header, "novelty"];
  // Cases without ids are numbered from 1, unless their times tell them apart.
  const hasId = ids !== undefined || !windows;
  const idName = ids?.name || (layout.cases ? "id" : "case");
  const step = Math.ceil(BLOCK_SIZE / ((options.times ?? times).length + names.length));

  function* blocks(): Generator<Label[][]> {
    for (let start = 0; start < cases.length; start += step) {
      const some = cases.subarray(start, start + step);
      yield detailsOf(data, subset(dataset, some), options).flatMap((detail, k) => {
        const id = hasId ? [ids?.values[some[k]] ?? some[k] + 1] : [];
        const time = addsTime ? [timeInWords(detail.time as Time, windows, some[k])] : [];
        return layout
          .rowsOf(detail, some[k])
          .map((row) => [...id, ...time, ...row, detail.novelty as number]);
      });
    }
  }
  return { header: hasId ? [names.includes(idName) ? "id" : idName, ...names] : names, blocks: blocks() };
}
