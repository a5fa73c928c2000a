import { type Dataset, type Label, subset } from "../data/dataset.js";
import { type Time, timeInWords } from "../data/windows/times.js";
import { pieces, range } from "../math/matrix.js";
import { withSharedReadings } from "../parallel/shared-data.js";
import { defaultThreads } from "../parallel/workers.js";
import type { Prediction, PredictOptions, Summary } from "../tasks/task.js";
import { taskKind } from "../tasks/tasks.js";
import type { Model } from "./model.js";
import type { ModelData } from "./model-data.js";
import { detailsOnThreads } from "./on-threads.js";
import type { BatchOptions, ThreadOptions } from "./options.js";
import { checkApplicable, detailsOf, misfitsOf, selected } from "./predict.js";
import { checkOptions } from "./predict-options.js";
import { warn } from "./warnings.js";

/** Rows are made in blocks of about this many numbers. */
const BLOCK_SIZE = 2 ** 18;

/**
 * A model's predictions as a header and blocks of rows, for a dataset that was read with its schema. The summary is
 * complete once the blocks have been taken, either here or by `blocksOn` threads.
 */
export function predictionTable(
  { data, times }: Model,
  whole: Dataset,
  given?: BatchOptions,
): {
  header: string[];
  blocks: Iterable<Label[][]>;
  blocksOn(threads: ThreadOptions): AsyncIterable<Label[][]>;
  summary?: Summary;
} {
  const options = checkOptions("predictInDetail", given);
  checkApplicable(data, options);
  const dataset = selected(whole, options);
  const { header, rowsOf, cases = range(0, dataset.size) } = tableOf(data, dataset, options);
  warn(misfitsOf(data, subset(dataset, cases)), data.schema, options.onWarning);
  const summary = options.latest ? undefined : taskKind(data.task.kind).summary?.(dataset);
  const step = Math.ceil(BLOCK_SIZE / ((options.times ?? times).length + header.length));

  const parts = pieces(cases, step);
  const rowsFor = (details: Prediction[], some: Int32Array): Label[][] =>
    details.flatMap((detail, k) => {
      summary?.add(detail, some[k]);
      return rowsOf(detail, some[k]);
    });

  function* blocks(): Generator<Label[][]> {
    for (const some of parts) yield rowsFor(detailsOf(data, subset(dataset, some), options), some);
  }
  async function* blocksOn({ threads = defaultThreads(), signal }: ThreadOptions): AsyncGenerator<Label[][]> {
    const [shared] = await withSharedReadings([dataset], parts.length > 1 ? threads : 1);
    for (const some of parts)
      yield rowsFor(await detailsOnThreads(data, shared, some, options, { threads, signal }), some);
  }
  return { header, blocks: blocks(), blocksOn, summary };
}

/** The task's columns, with each case's id and time before them and its novelty after. `cases` are those to list, if not all. */
export function tableOf(
  { task }: ModelData,
  dataset: Dataset,
  options: PredictOptions,
): { header: string[]; rowsOf(detail: Prediction, index: number): Label[][]; cases?: Int32Array } {
  const { ids, windows } = dataset;
  const { header, rowsOf, cases, trailing } = taskKind(task.kind).table(task, dataset, options);
  const addsTime = windows !== undefined && !header.includes("time");
  const names = [...(addsTime ? ["time"] : []), ...header, "novelty", ...(trailing?.header ?? [])];
  // Cases without ids are numbered from 1, unless their times tell them apart.
  const hasId = ids !== undefined || !windows;
  const idName = ids?.name || (cases ? "id" : "case");
  return {
    header: hasId ? [names.includes(idName) ? "id" : idName, ...names] : names,
    cases,
    rowsOf(detail, index) {
      const id = hasId ? [ids?.values[index] ?? index + 1] : [];
      const time = addsTime ? [timeInWords(detail.time as Time, windows, index)] : [];
      const last = [detail.novelty as number, ...(trailing?.cellsOf(detail) ?? [])];
      return rowsOf(detail, index).map((row) => [...id, ...time, ...row, ...last]);
    },
  };
}
