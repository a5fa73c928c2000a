import { timeRange } from "../../data/channels.js";
import { type Channel, take } from "../../data/dataset.js";
import { climb, type Effort } from "../../ensemble/coordinate-search.js";
import { fitProfile, type Treatment } from "../../features/binned-means.js";
import { encodedWidth } from "../../features/encoder.js";
import { encodeInputs, fitRadial, likeness, RADIAL_CASES, type RadialInput } from "../../features/rbf.js";
import type { PenaltyRange } from "../../learners/ridge/penalty.js";
import { range, spreadCases, takeRows } from "../../math/matrix.js";
import type { Candidate, Trial } from "./validation.js";

/** The most steps in one channel, and in all together. */
const MOST_STEPS = 512;
const MOST_INPUTS = 1024;
/** The search starts from at most this many steps, and tries the most divided by each of these. */
const USUAL_STEPS = 128;
const THINNINGS = [1, 2, 4, 8, 16, 64];
/** A derivative or scatter correction needs a curve of at least this many steps. */
const FEWEST_TO_TREAT = 8;
const LINEAR_PENALTIES: PenaltyRange = { least: -8, usual: -1, most: 3 };
const RADIAL_PENALTIES: PenaltyRange = { least: -9, usual: -3, most: 2 };

/** How whole curves are put into a basis. `thinning` divides the most steps that their readings support. */
export interface Shaping extends Treatment {
  thinning: number;
}

interface Closeness {
  squared: boolean;
  reach: number;
}

/** Views that weigh the whole curve at once, and plain columns with it. They see its level, which sliding neurons barely do. */
export class WholeCurveViews {
  readonly #trial: Trial;
  readonly #sizes: number[];
  readonly #choices: { [K in keyof Shaping]: Shaping[K][] };
  readonly #start: Shaping;
  readonly #sample: Int32Array;
  readonly #groups?: Int32Array;
  #plain?: Promise<Candidate>;

  constructor(trial: Trial) {
    const { channels, size, windows } = trial.problem.dataset;
    const most = Math.min(MOST_STEPS, Math.ceil(MOST_INPUTS / channels.length));
    this.#trial = trial;
    this.#sizes = channels.map(({ length }) =>
      length.reduce((size, own) => Math.max(size, Math.min(own, most)), 1),
    );
    this.#sample = trial.random.shuffle(range(0, size)).subarray(0, RADIAL_CASES);
    this.#groups = windows ? undefined : take(trial.problem.groups, this.#sample);
    const longest = Math.max(0, ...this.#sizes);
    const treatable = longest >= FEWEST_TO_TREAT;
    this.#choices = {
      stretch: channels.some(isRagged) ? [false, true] : [],
      scatter: treatable ? [false, true] : [],
      derivative: treatable ? [0, 1, 2] : [],
      thinning: THINNINGS.filter((thinning) => longest >= 2 * thinning),
    };
    const thinning = THINNINGS.find((by) => longest <= by * USUAL_STEPS) ?? 1;
    this.#start = { stretch: false, scatter: false, derivative: 0, thinning };
  }

  /** The linear view of the untreated curves, which is quick. */
  plain(): Promise<Candidate> {
    this.#plain ??= this.#linear(this.#start);
    return this.#plain;
  }

  /** The linear view under the best treatment and basis size, which may be the plain one. */
  async linear(effort: Effort): Promise<Candidate> {
    const tryOut = (shaping: Shaping): Promise<Candidate> =>
      shaping === this.#start ? this.plain() : this.#linear(shaping);
    return (await climb(this.#start, this.#choices, tryOut, effort)).result;
  }

  async radial(effort: Effort): Promise<Candidate> {
    const tryOut = (settings: Shaping & Closeness): Promise<Candidate> => {
      const inputs = this.#inputs(settings);
      const rows = encodeInputs(inputs, this.#trial.problem.dataset);
      const encoder = fitRadial(inputs, takeRows(rows, this.#sample), settings, this.#groups);
      return this.#trial.readout(
        `radial in ${describe(inputs)}`,
        [encoder],
        likeness(encoder, rows),
        RADIAL_PENALTIES,
      );
    };
    const choices = { ...this.#choices, squared: [false, true], reach: [0.25, 1, 4, 16] };
    return (await climb({ ...this.#start, squared: false, reach: 1 }, choices, tryOut, effort)).result;
  }

  #linear(shaping: Shaping): Promise<Candidate> {
    const inputs = this.#inputs(shaping);
    const features = encodeInputs(inputs, this.#trial.problem.dataset);
    return this.#trial.readout(`linear in ${describe(inputs)}`, inputs, features, LINEAR_PENALTIES);
  }

  #inputs({ thinning, derivative, scatter, stretch }: Shaping): RadialInput[] {
    if (this.#sizes.length === 0) return this.#trial.columns();
    const sizes = this.#sizes.map((size) => Math.ceil(size / thinning));
    const profile = fitProfile(this.#trial.problem.dataset, sizes, { derivative, scatter, stretch });
    return [profile, ...this.#trial.columns(encodedWidth([profile]))];
  }
}

/** Whether some case covers clearly less than the time range of all. */
function isRagged(channel: Channel): boolean {
  const { times, timeStart, length } = channel;
  const { start, end } = timeRange(channel);
  return spreadCases(length.length, 64).some(
    (i) => length[i] > 1 && times[timeStart[i] + length[i] - 1] - times[timeStart[i]] < 0.8 * (end - start),
  );
}

function describe([first, second]: RadialInput[]): string {
  if (first.kind === "columns") return "the columns";
  const { derivative, scatter, stretch, channels } = first;
  const details = [
    `${Math.max(...channels.map(({ means }) => means.length)) + derivative} steps`,
    stretch && "stretched",
    scatter && "SNV",
    derivative > 0 && `${derivative === 1 ? "first" : "second"} derivative`,
  ];
  return `the whole curve (${details.filter(Boolean).join(", ")})${second ? " and the columns" : ""}`;
}
