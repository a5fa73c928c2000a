// Cuts whole recordings, as options ask or as a model's were. In a forecast the target is also an input.
import { InputError, OptionError } from "../../common/errors.js";
import { listNames, quote } from "../../common/text.js";
import type { Channel, Dataset, Recording } from "../dataset.js";
import { findAllNamed, nameKey } from "../names.js";
import type { Schema } from "../schema.js";
import { looksLikeClasses, type TaskOption, targetNames, withTask } from "../targets.js";
import { withRecording } from "./continuation.js";
import { cutWindows } from "./cut.js";
import { planForecast } from "./forecast.js";
import type { TimedRecording } from "./grid.js";
import { withTrainedLevels } from "./levels.js";
import { planWindows, referenceOf } from "./plan.js";
import { onOwnCalendar, onTrainedCalendar } from "./regular.js";
import { checkUnitsKnown, withGivenLife, withRemainingLife } from "./remaining-life.js";
import type { Windowing, WindowOptions } from "./windowing.js";

/** Cuts a recording as the options say. `target` names channels that are still among its inputs. */
export function windowsOf(...given: Parameters<typeof planCut>): Dataset {
  return planCut(...given)();
}

/** The first half of `windowsOf`, which settles how to cut. It gives the second, so that a caller can pause between them. */
export function planCut(
  whole: Recording,
  options: WindowOptions,
  target?: string | readonly string[],
  task?: TaskOption,
): () => Dataset {
  const forecasts = options.horizon !== undefined;
  const { units } = whole;
  if (units.channels.length + whole.targets.length === 0)
    throw new OptionError(
      options.window === undefined ? "horizon" : "window",
      `needs curves to cut, and ${units.source?.name ?? "the data"} has none.`,
    );
  const { found, unknown } = findAllNamed(units.channels, target ?? []);
  if (unknown.length > 0)
    throw new OptionError(
      "target",
      `names ${quote(unknown[0])}, but the channels are ${listNames(units.channels)}.`,
    );
  const chosen =
    forecasts && found.length + whole.targets.length === 0 ? unnamedTarget(whole, options) : found;
  const recording = chosen.length > 0 ? withTargets(whole, chosen) : whole;
  if (forecasts) {
    checkForecastable(recording);
    const order = [...(chosen.length > 0 ? [] : whole.targets), ...units.channels].map(({ name }) => name);
    return planForecast(recording, options, order);
  }
  const [regular, rules] = onOwnCalendar(recording, options);
  const windowing = planWindows(referenceOf(regular, false), options, rules);
  const { remainingLife } = options;
  if (remainingLife) {
    checkUnitsKnown(regular);
    if (!units.source && (units.target || whole.targets.length > 0))
      throw new OptionError("remainingLife", 'makes the target itself, so leave out "targets".');
    const withCap = { ...windowing, remainingLife };
    return () => cutWindows(withRemainingLife(regular, withCap), withCap, []);
  }
  const cut = (): Dataset => cutWindows(regular, windowing, []);
  const [first] = recording.targets;
  const open = !units.source && task !== "regress" && !recording.classes;
  return open && first && looksLikeClasses(first.values) ? () => withTask(cut(), "classify") : cut;
}

/** What to forecast if nothing is named: the only channel of numbers that is not known in advance. */
function unnamedTarget({ units }: Recording, { known }: WindowOptions): Channel[] {
  const { channels } = units;
  const { found } = findAllNamed(channels, known || []);
  const open = channels.filter((channel) => !channel.levels && !found.includes(channel));
  return open.length === 1 ? open : [];
}

/** The same recording with some of its input channels as its targets. */
function withTargets({ units, starts, notation }: TimedRecording, targets: Channel[]): TimedRecording {
  const channels = units.channels.filter((other) => !targets.includes(other));
  return { units: { ...units, channels, target: undefined }, targets, starts, notation };
}

function checkForecastable({ units, targets, classes }: Recording): void {
  if (targets.length === 0)
    throw new OptionError(
      "target",
      `must say which channel to forecast: one of ${listNames(units.channels)}.`,
    );
  const text = classes ? targets[0] : targets.find(({ levels }) => levels);
  if (text) throw new OptionError("horizon", `forecasts numbers, but ${quote(text.name)} holds classes.`);
}

/** The channels of an uncut recording that may be a model's inputs. */
export function inputChannels({ units, targets }: Recording, { windowing }: Schema): Channel[] {
  return windowing?.horizon ? [...targets, ...units.channels] : units.channels;
}

/** Cuts a recording that has a model's input channels, in its order, as the model's was cut. `failed` says that its units ran until they failed. */
export function windowsLike(
  whole: Recording,
  { windowing, channels, target }: Schema,
  failed = false,
): Dataset {
  const trained = windowing as Windowing;
  const order = channels.map(({ name }) => name);
  const names = trained.horizon && (trained.targets ?? (target ? targetNames(target) : []));
  const { found } = findAllNamed(whole.units.channels, names ?? []);
  const recording = names ? withTrainedLevels(withTargets(whole, found), trained.levels ?? []) : whole;
  const regular = onTrainedCalendar(recording, trained);
  const withLife = failed ? withRemainingLife : withGivenLife;
  return withRecording(
    cutWindows(trained.remainingLife ? withLife(regular, trained) : regular, trained, order),
    recording,
  );
}

/** Whether windows hold values for a model to forecast. They must be those of its own channel. */
export function isForecastTarget({ target }: Dataset, schema: Schema): boolean {
  if (!schema.windowing?.horizon || !schema.target || !target) return false;
  const [[own], [wanted]] = [target, schema.target].map(targetNames);
  if (nameKey(own) === nameKey(wanted)) return true;
  throw new InputError(`The data's target is ${quote(own)}, but the model forecasts ${quote(wanted)}.`);
}
