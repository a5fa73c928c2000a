import { coordinatesOf, joinRows } from "../box.js";
import { compareScores, type Observation } from "../observation.js";
import type { LoggedTrial, TrialLog } from "../trial-log.js";
import type { Problem, Sampler, SamplerKind } from "./sampler.js";
import { History, snap, thin } from "./surrogates/history.js";
import { initialSurrogates, SurrogateRound, type SurrogateState } from "./surrogates/surrogate-search.js";

/** A budget beyond this is for a cheap objective, beside which the models' own time would show. */
const MAX_BUDGET = 50_000;
/** The models learn too slowly beyond so many parameters. */
const MAX_DIMENSIONS = 30;
/** The most trials that the models take over from earlier searches, and the most that they add, so that the state stays small. */
const MAX_TRIALS = 1200;

interface AutoState {
  /** The model-based search, and its batch until that is observed. */
  models?: SurrogateState;
  batch?: Float64Array;
  stages?: object;
}

/** Model-based search for the first trials, and then the given sampler, which starts from what they found. */
export function afterSurrogates<Kind extends SamplerKind>(stages: Kind): Kind {
  return { ...stages, start: (problem, saved) => new Auto(problem, stages, saved) };
}

class Auto implements Sampler {
  #state: AutoState;
  #stages?: Sampler;

  constructor(
    private readonly problem: Problem,
    private readonly kind: SamplerKind,
    saved: object = { auto: {} },
  ) {
    // A checkpoint of version 1 holds the stages' state alone.
    this.#state = "auto" in saved ? (saved.auto as AutoState) : { stages: saved };
    const { models, stages } = this.#state;
    const dimensions = coordinatesOf(problem.box).length;
    const suitsModels = dimensions > 0 && dimensions <= MAX_DIMENSIONS && (problem.budget ?? 0) <= MAX_BUDGET;
    if (stages || !(models || suitsModels)) this.#stages = kind.start(problem, stages);
  }

  get state(): { auto: AutoState } {
    return { auto: { ...this.#state, stages: this.#stages?.state } };
  }

  suggest(log: TrialLog): Float64Array {
    if (this.#stages) return this.#stages.suggest(log);
    const { problem } = this;
    const state = this.#state;
    if (state.batch) return state.batch;
    state.models ??= initialSurrogates(problem, this.#given(log));
    const { trials, given, random } = state.models;
    const history = new History(
      log.space,
      trials,
      log.pending.map((trial) => log.boxPoint(trial)),
    );
    const points =
      trials.length - given < MAX_TRIALS ? new SurrogateRound(problem, state.models, history).suggest() : [];
    if (points.length > 0) {
      const rows = joinRows(points);
      if (!problem.asynchronous) state.batch = rows;
      return rows;
    }
    const known = trials.filter(({ cost }) => cost < Infinity).sort(compareScores);
    this.#state = {};
    this.#stages = this.kind.start({ ...problem, random, known });
    return this.#stages.suggest(log);
  }

  observe(trials: readonly LoggedTrial[]): void {
    this.#stages?.observe?.(trials);
    const { models } = this.#state;
    if (!models) return;
    const size = this.problem.box.lower.length;
    for (const { rows, row, cost, violation, limits } of trials)
      models.trials.push({ point: rows.slice(row * size, (row + 1) * size), cost, violation, limits });
    this.#state.batch = undefined;
  }

  /** The start points and earlier trials, failures included. */
  #given({ state, space }: TrialLog): Observation[] {
    return thin(state.known.toSorted(compareScores), MAX_TRIALS).map((trial) => ({
      ...trial,
      point: snap(trial.point.slice(), space),
    }));
  }
}
