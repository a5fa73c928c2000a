// Groups alarms into episodes with a deadband and an off-delay, the usual cures for a chattering alarm.
import type { Time } from "../../data/windows/times.js";
import type { Prediction } from "../task.js";
import { type Contributions, contributorsOf, MeanContributions } from "./contributions.js";

export const NORMAL = "normal";
export const NOVEL = "novel";

/** A case below the median of healthy ones is quiet. A score that only flickers around the limit never gets there. */
const QUIET_NOVELTY = 0.5;
/** An episode is over once this many cases have been quiet since its last alarm. */
const QUIET_CASES = 5;

/** Successive alarms of one unit. */
export interface Episode {
  /** The unit, where the data names its units. */
  id?: string;
  /** The places of its first and last alarm among the cases, from 0. */
  first: number;
  last: number;
  /** Their times. Cases without times have their numbers, from 1. */
  start: Time;
  end: Time;
  /** The number of its cases that raised an alarm. */
  alarms: number;
  /** The mean over those, and the names of the leading inputs, greatest first. */
  contributions: Contributions;
  contributors: string[];
}

/** A detector's prediction. Only an alarm needs contributions. */
export type DetectorOutput = Prediction & { contributions?: Contributions };

interface Open extends Pick<Episode, "id" | "first" | "last" | "start" | "end" | "alarms"> {
  mean: MeanContributions;
  quiet: number;
}

/** Takes cases in order. Units may interleave. */
export class EpisodeFinder {
  readonly #open = new Map<string | undefined, Open>();
  readonly #closed: Episode[] = [];

  add(
    { prediction, novelty = 0, time, contributions = {} }: DetectorOutput,
    index: number,
    id?: string,
  ): void {
    let open = this.#open.get(id);
    if (prediction === NOVEL) {
      const end = time ?? index + 1;
      open ??= {
        id,
        first: index,
        last: index,
        start: end,
        end,
        alarms: 0,
        mean: new MeanContributions(),
        quiet: 0,
      };
      open.mean.add(contributions);
      this.#open.set(id, { ...open, last: index, end, alarms: open.alarms + 1, quiet: 0 });
    } else if (open && novelty < QUIET_NOVELTY && ++open.quiet === QUIET_CASES) {
      this.#closed.push(episodeOf(open));
      this.#open.delete(id);
    }
  }

  /** In the order of their first alarms, with those that are still going on. */
  get episodes(): Episode[] {
    return [...this.#closed, ...Array.from(this.#open.values(), episodeOf)].sort((a, b) => a.first - b.first);
  }
}

function episodeOf({ id, mean, quiet: _, ...span }: Open): Episode {
  const contributions = mean.value;
  return {
    ...(id !== undefined && { id }),
    ...span,
    contributors: contributorsOf(contributions),
    contributions,
  };
}

/** The episodes in a detector's detailed predictions, which are in order of time. `ids` gives each one's unit. */
export function findEpisodes(details: readonly DetectorOutput[], ids?: ArrayLike<string>): Episode[] {
  const finder = new EpisodeFinder();
  for (const [index, detail] of details.entries()) finder.add(detail, index, ids?.[index]);
  return finder.episodes;
}
