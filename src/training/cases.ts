import { OptionError } from "../common/errors.js";
import { yieldToEventLoop } from "../common/pauses.js";
import type { Dataset } from "../data/dataset.js";
import { findAllNamed } from "../data/names.js";
import { withTask } from "../data/targets.js";
import { checkWindowOptions, givenSeasons } from "../data/windows/plan.js";
import { planCut } from "../data/windows/recordings.js";
import { asksForWindows, extentOn, toExtent } from "../data/windows/windowing.js";
import { copyOf, type DataInput, fromCopy, isDataset, toDataset } from "../io/memory.js";
import { recordingOf } from "../io/recordings.js";
import type { TrainOptions } from "./options.js";

function cutAlready(name: string): OptionError {
  return new OptionError(name, "must be given when the file is read: these cases are cut already.");
}

/** The cases to train on, with the task applied. Given a window or a horizon, each case of the input is cut into windows. */
export async function casesToTrainOn(input: DataInput, options: TrainOptions): Promise<Dataset> {
  const { target, task } = options;
  if (isDataset(input) && input.windows) {
    const { windowing } = input.windows;
    for (const name of ["window", "step", "horizon"] as const) {
      const asked = toExtent(options[name]);
      if (asked && JSON.stringify(extentOn(windowing, asked)) !== JSON.stringify(windowing[name]))
        throw cutAlready(name);
    }
    for (const name of ["absent", "sum"] as const) {
      if (
        options[name] &&
        options[name] !== (options[name] === true ? Boolean(windowing.sum) : (windowing[name] ?? "gap"))
      )
        throw cutAlready(name);
    }
    const { season, known, remainingLife } = options;
    if (remainingLife && remainingLife !== windowing.remainingLife) throw cutAlready("remainingLife");
    if (season !== undefined && `${givenSeasons(season)}` !== `${windowing.seasons}`)
      throw cutAlready("season");
    const { found, unknown } = findAllNamed(input.channels, known || []);
    const asked = input.channels.filter((channel) => found.includes(channel)).map(({ name }) => name);
    if (known !== undefined && (unknown.length > 0 || `${asked}` !== `${windowing.known}`))
      throw cutAlready("known");
  } else {
    checkWindowOptions(options);
    if (asksForWindows(options)) {
      const recording = recordingOf(input, undefined, options);
      await yieldToEventLoop();
      const cut = planCut(recording, options, target, task);
      await yieldToEventLoop();
      return withTask(cut(), task);
    }
  }
  if (target !== undefined)
    throw new OptionError("target", "names a channel to cut into windows; for a file, give it when reading.");
  if (isDataset(input)) return toDataset(input, task);
  const copy = copyOf(input);
  await yieldToEventLoop();
  return fromCopy(copy, task);
}
