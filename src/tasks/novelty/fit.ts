import { InputError, OptionError } from "../../common/errors.js";
import { yieldToEventLoop } from "../../common/pauses.js";
import { counted, listOf, quote } from "../../common/text.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { findGroups, groupsByKeys, renumber } from "../../data/groups.js";
import { thinned, windowsWithoutOutliers } from "../../data/windows/select.js";
import { isForecast } from "../../data/windows/windowing.js";
import { range } from "../../math/matrix.js";
import type { TaskFitter } from "../fitter.js";
import { BUDGETS } from "./features.js";
import { fitNovelty } from "./fit-novelty.js";
import { stretchesOf } from "./folds.js";
import { findReplicates } from "./replicates.js";
import type { NoveltyTask } from "./task.js";

const USUAL_FALSE_ALARM_RATE = 0.05;
const FEWEST_CASES = 3;

/** Trains a fault detector. Every case is taken to be healthy. */
export const novelty: TaskFitter<NoveltyTask> = {
  applies: () => false,
  fitsNovelty: true,
  async prepare(whole, specification) {
    const { size, channels, columns, target } = whole;
    const { chosenBy, falseAlarmRate = USUAL_FALSE_ALARM_RATE } = specification;
    const stray = chosenBy ?? (isForecast(whole) && "horizon");
    if (stray) throw new OptionError(stray, "does not apply to the task novelty.");
    if (channels.length + columns.length === 0) throw new InputError("The data has no inputs to watch.");
    if (size < FEWEST_CASES)
      throw new InputError(
        `A detector needs at least ${FEWEST_CASES} cases, but has ${counted(size, "case")}.`,
      );
    const cases = inTimeOrder(whole, thinned(whole, range(0, size)));
    const some = subset(whole, cases);
    const dataset = some.sequence ? some : { ...some, groups: some.groups ?? (await findReplicates(some)) };
    // Rows may follow each other in time without saying so, and so are scored a stretch at a time.
    const groups = dataset.windows ? groupsOf(dataset) : stretchesOf(groupsOf(dataset), specification.folds);
    const healthy =
      target?.kind === "classes" ? [...new Set(target.values)].filter((label) => label !== null) : [];
    return {
      job: { task: { kind: "novelty", falseAlarmRate, healthy }, dataset, groups, specification },
      cases,
    };
  },
  async fit({ task, dataset, specification: { seed, threads, signal } }) {
    await yieldToEventLoop();
    signal?.throwIfAborted();
    const kept = subset(dataset, await windowsWithoutOutliers(dataset));
    const scorers = await fitNovelty(kept, groupsOf(kept), seed, BUDGETS.detector, { threads, signal });
    return {
      task,
      members: [],
      novelty: scorers,
      run: { trainer: "covariances and centroids", history: [] },
    };
  },
  warnings: ({ task: { healthy, falseAlarmRate }, dataset: { size } }, { novelty }) =>
    [
      healthy.length > 1 &&
        `The cases are labelled ${listOf(healthy.map((label) => quote(`${label}`)))}, and all are taken to be healthy. Train on healthy cases alone.`,
      shortageWarning(size, novelty?.independent ?? size, falseAlarmRate),
    ].filter((warning) => warning !== false),
};

function inTimeOrder({ sequence }: Dataset, cases: Int32Array): Int32Array {
  if (!sequence) return cases;
  const { units, times } = sequence;
  return cases.toSorted((a, b) => units[a] - units[b] || times[a] - times[b]);
}

/**
 * The cases that are held out together. Equal rows of a recording are no copies, since sensors read in steps, and
 * a lone unit is no group, since nothing could be held out.
 */
function groupsOf(dataset: Dataset): Int32Array {
  const { sequence, groups, size } = dataset;
  if (!sequence) return findGroups(dataset);
  const keys = groups ? groupsByKeys(size, [groups]) : renumber(sequence.units);
  return keys.includes(1) ? keys : range(0, size);
}

/** A limit that one case in 1 / `rate` exceeds can be seen only among about that many independent cases. */
function shortageWarning(size: number, independent: number, rate: number): string | false {
  const needed = Math.ceil(1 / rate - 1);
  if (independent >= needed) return false;
  const worth = Math.max(1, Math.floor(independent));
  const dependence = worth < size ? `, which are worth about ${counted(worth, "independent one")},` : "";
  const more = Math.ceil(size * (needed / independent - 1));
  return (
    `${counted(size, "case")}${dependence} are too few to vouch for a false-alarm rate of ${rate}, so the limit is ` +
    `an estimate on the cautious side, and may miss small faults. That rate needs about ${counted(more, "more case")}.`
  );
}
