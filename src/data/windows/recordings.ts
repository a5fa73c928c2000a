// Cuts whole recordings, as options ask or as a model's were. In a forecast the target is also an input.
import { InputError, OptionError } from "../../common/errors.js";
import { listNames, quote } from "../../common/text.js";
import type { Channel, Dataset, Recording } from "../dataset.js";
import { findNamed, nameKey } from "../names.js";
import type { Schema } from "../schema.js";
import { looksLikeClasses, type TaskOption, targetNames, withTask } from "../targets.js";
import { cutWindows } from "./cut.js";
import type { TimedRecording } from "./grid.js";
import { planWindows, referenceOf } from "./plan.js";
import { onOwnCalendar, onTrainedCalendar } from "./regular.js";
import type { Windowing, WindowOptions } from "./windowing.js";

/** Cuts a recording as the options say. `target` names a channel that is still among its inputs. */
export function windowsOf(
  whole: Recording,
  options: WindowOptions,
  target?: string,
  task?: TaskOption,
): Dataset {
  const forecasts = options.horizon !== undefined;
  const { units } = whole;
  if (units.channels.length + whole.targets.length === 0)
    throw new OptionError("window", `needs curves to cut, and ${units.source?.name ?? "the data"} has none.`);
  const only = forecasts && whole.targets.length === 0 && units.channels.length === 1;
  const named = target === undefined ? undefined : findNamed(units.channels, target);
  if (target !== undefined && !named)
    throw new OptionError(
      "target",
      `names ${quote(target)}, but the channels are ${listNames(units.channels)}.`,
    );
  const chosen = named ?? (only ? units.channels[0] : undefined);
  const recording = chosen ? withTarget(whole, chosen) : whole;
  if (forecasts) checkForecastable(recording);
  const [regular, rules] = onOwnCalendar(recording, options);
  const windowing = planWindows(referenceOf(regular, forecasts), options, rules);
  const dataset = cutWindows(regular, windowing, chosen && units.channels.indexOf(chosen));
  const [first] = recording.targets;
  const open = !units.source && task !== "regress" && !forecasts && !recording.classes;
  return open && first && looksLikeClasses(first.values) ? withTask(dataset, "classify") : dataset;
}

/** The same recording with one of its input channels as its target. */
function withTarget({ units, starts, notation }: TimedRecording, channel: Channel): TimedRecording {
  const channels = units.channels.filter((other) => other !== channel);
  return { units: { ...units, channels, target: undefined }, targets: [channel], starts, notation };
}

function checkForecastable({ units, targets, classes }: Recording): void {
  if (targets.length === 0)
    throw new OptionError(
      "target",
      `must say which channel to forecast: one of ${listNames(units.channels)}.`,
    );
  if (targets.length > 1)
    throw new OptionError("horizon", "forecasts one channel, but the target has several.");
  if (classes)
    throw new OptionError("horizon", `forecasts numbers, but ${quote(targets[0].name)} holds classes.`);
}

/** The channels of an uncut recording that may be a model's inputs. */
export function inputChannels({ units, targets }: Recording, { windowing }: Schema): Channel[] {
  return windowing?.horizon ? [...targets, ...units.channels] : units.channels;
}

/** Cuts a recording that has a model's input channels, in its order, as the model's was cut. */
export function windowsLike(whole: Recording, { windowing, channels, target }: Schema): Dataset {
  const trained = windowing as Windowing;
  const forecasts = trained.horizon !== undefined;
  const place = channels.findIndex(({ name }) => target && name === targetNames(target)[0]);
  const recording = forecasts ? withTarget(whole, whole.units.channels[place]) : whole;
  return cutWindows(onTrainedCalendar(recording, trained), trained, place);
}

/** Whether windows hold values for a model to forecast. They must be those of its own channel. */
export function isForecastTarget({ target }: Dataset, schema: Schema): boolean {
  if (!schema.windowing?.horizon || !schema.target || !target) return false;
  const [[own], [wanted]] = [target, schema.target].map(targetNames);
  if (nameKey(own) === nameKey(wanted)) return true;
  throw new InputError(`The data's target is ${quote(own)}, but the model forecasts ${quote(wanted)}.`);
}
