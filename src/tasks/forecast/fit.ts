import { InputError, OptionError, option } from "../../common/errors.js";
import { Random } from "../../common/random.js";
import { listOf, quote } from "../../common/text.js";
import type { Dataset, Lookahead, Target } from "../../data/dataset.js";
import type { Fold } from "../../data/splits.js";
import { drawn } from "../../data/windows/select.js";
import { isForecast } from "../../data/windows/windowing.js";
import { range } from "../../math/matrix.js";
import { checkSpread } from "../../math/scaling.js";
import type { TaskFitter } from "../fitter.js";
import { checkRefittable } from "../specification.js";
import { fixedEncoders } from "../supervised/network.js";
import { usesWindows } from "./candidates.js";
import { fitBlend } from "./fit-blend.js";
import { remainingOf, usualLength, windowsOf } from "./series.js";
import { windowProblem } from "./targets.js";
import type { ForecastTask } from "./task.js";

/** A score's origins are this fraction of a usual series, and at most so many forecast values. */
const SCORED = { fraction: 0.2, origins: 5000, values: 250_000 };
/** From this many origins on, one refit scores them all. */
const ORIGINS_FOR_ONE_FOLD = 500;

export const forecast: TaskFitter<ForecastTask> = {
  applies: isForecast,
  async prepare(dataset, specification) {
    if (!isForecast(dataset)) throw new OptionError("horizon", "must say how far to forecast.");
    if (specification.falseAlarmRate !== undefined)
      throw new OptionError("falseAlarmRate", "applies only to the task novelty.");
    const { model, chosenBy, costs } = specification;
    if (costs) throw new OptionError("loss", "gives the costs of mistakes, which only classes have.");
    if (usesWindows(specification) && windowsOf(dataset).panel.targets.length > 1)
      throw new OptionError(chosenBy as string, "asks for a network, which forecasts one target at a time.");
    const { leads } = (dataset.target as Target & { kind: "curve" }).forecast as Lookahead;
    checkSpread(leads[0], "The time axis");
    const encoders = await fixedEncoders(dataset, model);
    const task = { kind: "forecast" as const, leads };
    return {
      job: { task, dataset, groups: windowsOf(dataset).units, specification, encoders },
      cases: range(0, dataset.size),
    };
  },
  folds: ({ dataset, specification }) => forwardFolds(dataset, specification.folds),
  async fit(job) {
    checkRefittable(job.specification, "used for a forecast");
    const fits = [];
    for (const target of windowsOf(job.dataset).panel.targets.keys()) fits.push(await fitBlend(job, target));
    const [{ members, decoder, run }] = fits;
    const task = { ...job.task, blends: fits.map(({ blend }) => blend), ...(decoder && { decoder }) };
    return { task, members, run: run ?? { trainer: "blend", history: [] } };
  },
  async problemOf(job) {
    const problem = await windowProblem(job);
    if (!problem) throw new InputError("The recording is shorter than the window and the horizon together.");
    return { problem, task: { ...job.task, decoder: problem.decoder } };
  },
  warnings({ dataset, specification }) {
    const { known = [] } = windowsOf(dataset).windowing;
    if (known.length === 0 || !usesWindows(specification)) return [];
    return [
      `A network sees only its window, and so not the next values of ${listOf(known.map(quote))}. ` +
        `Leave out ${option(specification.chosenBy as string)} for a model that does.`,
    ];
  },
};

/** The latest origins that have a whole horizon after them, each fold's forecast by a model of all that came before. */
function forwardFolds(dataset: Dataset, most: number): Fold[] {
  const { panel, rows } = windowsOf(dataset);
  const { horizon } = panel;
  const remaining = remainingOf(dataset);
  const usual = usualLength(dataset);
  const span = Math.max(1, Math.round(SCORED.fraction * (usual - horizon)));
  const all = range(0, dataset.size);
  const latest = all.filter((i) => rows[i] > 0 && remaining[i] >= horizon && remaining[i] < horizon + span);
  const scored = drawn(latest, Math.min(SCORED.origins, Math.ceil(SCORED.values / horizon)), new Random(0));
  const count = latest.length < ORIGINS_FOR_ONE_FOLD ? Math.min(most, span) : 1;
  return Array.from({ length: count }, (_, k) => {
    const [from, to] = [k, k + 1].map((part) => horizon + Math.round((part * span) / count));
    return {
      training: all.filter((i) => remaining[i] >= to - 1),
      heldOut: scored.filter((i) => remaining[i] >= from && remaining[i] < to),
    };
  }).filter(({ training, heldOut }) => training.length > 0 && heldOut.length > 0);
}
