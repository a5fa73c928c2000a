// Divides each batch between a trust region, which refines one point, and a Gaussian process, which searches the box.
import type { Random } from "../../../common/random.js";
import { coordinatesOf } from "../../box.js";
import { compareScores, type Observation } from "../../observation.js";
import type { Problem } from "../sampler.js";
import { scalesAt } from "../stages/neighbourhood.js";
import { ExpectedImprovement, type ProcessState } from "./expected-improvement.js";
import { priorHyperparameters } from "./gaussian-process.js";
import type { History } from "./history.js";
import { fillSpace } from "./space-filling.js";
import { initialRegion, isDetermined, type RegionState, TrustRegion } from "./trust-region.js";

export interface SurrogateState {
  random: Random;
  /** The finished trials, and how many of them were given before the search. */
  trials: Observation[];
  given: number;
  process: ProcessState;
  region?: RegionState;
  /** Where earlier trust regions began and ended. */
  refined: Observation[];
}

/** The Gaussian process works throughout a budget up to this. A larger one suggests a cheap objective, and gets less of it. */
const SMALL_BUDGET = 300;
/** Its trials where no budget is given. */
const UNBUDGETED_TRIALS = 100;
/** A trust region's first radius: beside a start point's scales, or beside the box's diagonal. */
const RADIUS = { start: 0.04, box: 0.1 };
/** A better point within so many radii becomes the region's centre. One further away gets a new region. */
const MAX_JUMP = 6;
/** Trials closer than this fraction of the box's diagonal are taken to share a basin. */
const BASIN = 0.15;
/** One in so many of the process's points tries another choice than the best trial's. */
const OTHER_CHOICE = 4;

export function initialSurrogates({ box, random }: Problem, trials: Observation[]): SurrogateState {
  const process = { hyperparameters: priorHyperparameters(coordinatesOf(box).length), fittedAt: 0 };
  return { random, trials, given: trials.length, process, refined: [] };
}

/** One batch of the model-based search. */
export class SurrogateRound {
  /** It may be a failure that tells of the constraints. */
  readonly #best?: Observation;
  readonly #dimensions: number;
  /** The search's own trials, finished or pending. */
  readonly #spent: number;
  /** The trials that the models need before they start. */
  readonly #design: number;
  readonly #isGlobal: boolean;
  /** A few given points say where to begin, and the first trust region has not yet ended. */
  readonly #isFromStart: boolean;

  constructor(
    private readonly problem: Problem,
    private readonly state: SurrogateState,
    private readonly history: History,
  ) {
    const { budget } = problem;
    const usable = state.trials.filter(({ violation }) => violation < Infinity);
    this.#best = usable.reduce((a, b) => (compareScores(b, a) < 0 ? b : a), usable[0]);
    this.#dimensions = history.coordinates.length;
    this.#spent = state.trials.length - state.given + history.pending.length;
    this.#design = this.#dimensions + 3;
    this.#isGlobal =
      this.#spent < (budget ? SMALL_BUDGET * Math.min(1, (SMALL_BUDGET / budget) ** 0.7) : UNBUDGETED_TRIALS);
    const hasStart = state.trials.slice(0, state.given).some(({ violation }) => violation < Infinity);
    this.#isFromStart = hasStart && state.given < this.#design && state.refined.length === 0;
  }

  /** The next points. There are none once the models have nothing more to offer. */
  suggest(): Float64Array[] {
    if (!this.#isGlobal && !isDetermined(this.#dimensions)) return [];
    const { pending, trials } = this.history;
    const first = pending.length;
    const size = this.#batchSize();
    const missing = this.#design - trials.length;
    const region = missing <= 0 || this.#isFromStart || !this.#isGlobal ? this.#region() : undefined;
    region?.propose(
      this.#isGlobal ? Math.max(1, Math.round(this.#localFraction(region.state) * size)) : size,
    );
    const room = (): number =>
      this.#isGlobal ? first + Math.max(size, region ? 0 : missing - first) - pending.length : 0;
    if (missing <= 0 && room() > 0) this.#improve(room());
    if (room() > 0) fillSpace(this.history, room(), this.state.random);
    return pending.slice(first);
  }

  /** As wide as the stages' batches, but narrower at first, when each trial teaches most. */
  #batchSize(): number {
    const width = (4 + this.#dimensions / 2) * Math.min(1, 0.5 + this.#spent / 120);
    return this.problem.settings.swarmSize ?? Math.max(4, Math.round(width));
  }

  /** The trust region's part of a batch: more while it gains, once the process has chosen among the basins. */
  #localFraction({ failures, coordinates, centre }: RegionState): number {
    const isSmooth = coordinates.length === this.#dimensions && !this.problem.noisy;
    if (this.#isFromStart && failures < 3) return isSmooth ? 1 : 1 / 2;
    if (isBetterOnBoth(this.#best as Observation, centre)) return 1 / 2;
    if (!isSmooth || this.state.trials.length < 8 + 3 * this.#dimensions) return 1 / 4;
    return failures < 2 ? 3 / 4 : 1 / 2;
  }

  /** The trust region to go on with: the present one, or a new one at the best point or, if that is refined, in another basin. */
  #region(): TrustRegion | undefined {
    const { state, history } = this;
    const best = this.#best;
    if (!best) return undefined;
    const region = state.region && new TrustRegion(state.region, history, state.random);
    region?.update(this.problem.noisy ?? false);
    if (region?.state.done) {
      const { start, centre } = region.state;
      state.refined.push(start, centre, ...(isBetterOnBoth(best, centre) ? [] : [best]));
    }
    const isRefined = state.refined.some((trial) => compareScores(trial, best) <= 0);
    if (region && !region.state.done) {
      if (region.isWaiting || isRefined || !isBetterOnBoth(best, region.state.centre)) return region;
      if (region.distanceTo(best.point) < MAX_JUMP) {
        region.moveTo(best);
        return region;
      }
    }
    const centre = isRefined ? this.#otherBasin() : best;
    state.region =
      centre && (this.#isGlobal || state.refined.length === 0) ? this.#regionAt(centre) : undefined;
    return state.region && new TrustRegion(state.region, history, state.random);
  }

  /** A region of the reals that are active at the centre or, in a space without reals, of its integers. */
  #regionAt(centre: Observation): RegionState | undefined {
    const { box } = this.problem;
    const kind = coordinatesOf(box, "real").length > 0 ? "real" : "integer";
    const coordinates = coordinatesOf(box, kind).filter((d) => this.history.isActive(centre.point, d));
    if (coordinates.length === 0) return undefined;
    const scales = scalesAt(centre.point, box);
    const isStart = this.#isFromStart && this.state.refined.length === 0 && kind === "real";
    const radii = coordinates.map((d) =>
      isStart
        ? RADIUS.start * scales[d]
        : RADIUS.box * Math.sqrt(coordinates.length) * (box.upper[d] - box.lower[d]),
    );
    return initialRegion(centre, coordinates, radii, isStart);
  }

  /**
   * The best trial with a choice that no region has had or else, as in multi-level single linkage (Rinnooy Kan and
   * Timmer, 1987), the best with no better or refined one nearby.
   */
  #otherBasin(): Observation | undefined {
    const { history } = this;
    const { refined } = this.state;
    const sorted = history.trials.filter(({ cost }) => cost < Infinity).sort(compareScores);
    const choices = coordinatesOf(history.box, "choice");
    const taken = refined.map(({ point }) => history.unit(point));
    const hasNewChoice = ({ point }: Observation): boolean =>
      choices.some((d) => refined.every((other) => other.point[d] !== point[d]));
    const isAlone = ({ point }: Observation): boolean => {
      const unit = history.unit(point);
      const alone = taken.every((other) => history.distance(unit, other) > BASIN ** 2 * this.#dimensions);
      taken.push(unit);
      return alone;
    };
    return sorted.find(hasNewChoice) ?? sorted.find(isAlone);
  }

  /** Claims points of high expected improvement, unless all trials are alike. */
  #improve(count: number): void {
    const { state, history } = this;
    if (state.trials.every((trial) => compareScores(trial, state.trials[0]) === 0)) return;
    const model = new ExpectedImprovement(history, state.process, state.random);
    for (let left = count; left > 0; left--) {
      const other = history.isChoice.includes(true) && (this.#spent + left) % OTHER_CHOICE === 0;
      history.claim(other ? model.proposeOtherChoice() : model.propose());
    }
  }
}

/** A trust region's centre may be slightly infeasible, and cheaper than the best point. It is not behind that. */
function isBetterOnBoth(a: Observation, b: Observation): boolean {
  return compareScores(a, b) < 0 && (a.cost < b.cost || b.cost === Infinity);
}
