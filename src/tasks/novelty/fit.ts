import { InputError, OptionError } from "../../common/errors.js";
import { yieldToEventLoop } from "../../common/progress.js";
import { counted, listOf, quote } from "../../common/text.js";
import { subset, take } from "../../data/dataset.js";
import { findGroups, renumber } from "../../data/groups.js";
import { thinned, windowsWithoutOutliers } from "../../data/windows/select.js";
import { isForecast } from "../../data/windows/windowing.js";
import { range } from "../../math/matrix.js";
import type { TaskFitter } from "../fitter.js";
import { BUDGETS } from "./features.js";
import { fitNovelty } from "./fit-novelty.js";
import { findReplicates } from "./replicates.js";
import type { NoveltyTask } from "./task.js";

const USUAL_FALSE_ALARM_RATE = 0.05;
const FEWEST_CASES = 3;

/** Trains a fault detector. Every case is taken to be healthy. */
export const novelty: TaskFitter<NoveltyTask> = {
  applies: () => false,
  prepare(whole, specification) {
    const { size, channels, columns, target } = whole;
    const { chosenBy, falseAlarmRate = USUAL_FALSE_ALARM_RATE } = specification;
    const stray = chosenBy ?? (isForecast(whole) && "horizon");
    if (stray) throw new OptionError(stray, "does not apply to the task novelty.");
    if (channels.length + columns.length === 0) throw new InputError("The data has no inputs to watch.");
    if (size < FEWEST_CASES)
      throw new InputError(
        `A detector needs at least ${FEWEST_CASES} cases, but has ${counted(size, "case")}.`,
      );
    const cases = thinned(whole, range(0, size));
    const dataset = subset(whole, cases);
    const groups = findGroups({ ...dataset, groups: dataset.groups ?? findReplicates(dataset) });
    const healthy =
      target?.kind === "classes" ? [...new Set(target.values)].filter((label) => label !== null) : [];
    return {
      job: { task: { kind: "novelty", falseAlarmRate, healthy }, dataset, groups, specification },
      cases,
    };
  },
  async fit({ task, dataset, groups, specification: { seed, signal } }) {
    await yieldToEventLoop();
    signal?.throwIfAborted();
    const kept = windowsWithoutOutliers(dataset);
    const scorers = await fitNovelty(
      subset(dataset, kept),
      renumber(take(groups, kept)),
      seed,
      BUDGETS.detector,
    );
    return {
      task,
      members: [],
      novelty: scorers,
      run: { trainer: "principal components and centroids", history: [] },
    };
  },
  warnings: ({ task: { healthy, falseAlarmRate }, dataset: { size } }) =>
    [
      healthy.length > 1 &&
        `The cases are labelled ${listOf(healthy.map((label) => quote(`${label}`)))}, and all are taken to be healthy. Train on healthy cases alone.`,
      (size + 1) * falseAlarmRate < 1 &&
        `${counted(size, "case")} are too few to vouch for a false-alarm rate of ${falseAlarmRate}, so it is an estimate.`,
    ].filter((warning) => warning !== false),
};
