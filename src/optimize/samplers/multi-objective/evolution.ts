import type { Random } from "../../../common/random.js";
import { clamp } from "../../../math/bounds.js";
import { coordinatesOf, joinRows, scatter } from "../../box.js";
import type { Observation } from "../../observation.js";
import { normaliser, squaredDistance, weaklyDominates } from "../../pareto/dominance.js";
import type { LoggedTrial } from "../../trial-log.js";
import type { Problem, Sampler } from "../sampler.js";
import { isSame } from "../surrogates/history.js";
import { type Measured, memoryFor, repaired } from "./repair.js";
import { type Member, survivors } from "./survival.js";
import { type Breeding, type Family, inBox, mutated, OPERATORS } from "./variation.js";

const BATCH = 16;
/** The population is this many members for each objective, times the root of the evaluations so far. */
const GROWTH = 0.4;
const LEAST_POPULATION = 10;
const MOST_POPULATION = 150;
/** A parent's mates are mostly its nearest neighbours in the objectives. */
const NEIGHBOURS = 8;
const LOCAL_MATING = 0.7;
/** The weight of the latest child in its operator's rate of success, and what is added so that none dies out. */
const LEARNING_RATE = 0.02;
const LEAST_SUCCESS = 0.05;

const MOST_REPAIRS = 8;

interface Child {
  point: Float64Array;
  /** Absent for a random point. */
  operator?: number;
  /** How often it has been repaired, and its violation before the last time. */
  repairs?: number;
  violation?: number;
}

interface State {
  random: Random;
  /** Better ones first. */
  population: Member[];
  dropped: Float64Array[];
  /** The points that await their values, and repaired ones that are yet to be suggested. */
  children: Child[];
  queued: Child[];
  /** The latest points that had constraints. */
  recent: Measured[];
  successRates: number[];
  observed: number;
}

/**
 * An elitist evolutionary search for the Pareto front. Its population starts small, to reach the front early, and grows
 * to cover it. Operators are drawn by how often their children survive, as in AMALGAM (Vrugt and Robinson 2007).
 */
export class MultiObjectiveEvolution implements Sampler {
  readonly state: State;
  readonly #breeding: Breeding;

  constructor(
    private readonly problem: Problem,
    saved?: object,
  ) {
    const { box, random, known } = problem;
    this.state = (saved as State | undefined) ?? {
      random,
      population: [],
      dropped: [],
      children: [],
      queued: [],
      recent: [],
      successRates: OPERATORS.map(() => 0.5),
      observed: known.length,
    };
    this.#breeding = { box, free: coordinatesOf(box), random: this.state.random };
    if (!saved) this.#select(known);
  }

  suggest(): Float64Array {
    const { children } = this.state;
    const { asynchronous, settings } = this.problem;
    if (asynchronous) return children[children.push(this.#child()) - 1].point;
    if (children.length === 0)
      for (let k = settings.swarmSize ?? BATCH; k > 0; k--) children.push(this.#child());
    return joinRows(children.map(({ point }) => point));
  }

  observe(trials: readonly LoggedTrial[]): void {
    const { state } = this;
    const size = this.problem.box.lower.length;
    const observations = trials.map(({ rows, row, cost, violation, limits, values }) => ({
      point: rows.slice(row * size, (row + 1) * size),
      cost,
      violation,
      limits,
      values,
    }));
    state.observed += trials.length;
    this.#select(observations);
    state.recent.push(
      ...observations
        .filter(({ limits }) => limits.length > 0)
        .map(({ point, limits }) => ({ point, limits })),
    );
    state.recent.splice(0, state.recent.length - memoryFor(this.problem.box));
    for (const [row, observation] of observations.entries()) {
      const index = state.children.findIndex(({ point }) => isSame(point, observation.point));
      const child: Child = index < 0 ? { point: observation.point } : state.children.splice(index, 1)[0];
      const { operator } = child;
      if (this.#queueRepair(child, trials[row]) || operator === undefined) continue;
      const survived = Number(state.population.includes(observation as Member));
      state.successRates[operator] += LEARNING_RATE * (survived - state.successRates[operator]);
    }
  }

  #select(observations: readonly Observation[]): void {
    const { state } = this;
    const all = [
      ...state.population,
      ...observations.filter((each): each is Member => each.values !== undefined),
    ];
    const objectives = all[0]?.values.length ?? 0;
    const size = Math.round(
      clamp(GROWTH * objectives * Math.sqrt(state.observed), LEAST_POPULATION, MOST_POPULATION),
    );
    state.population = survivors(all, size);
    const kept = new Set(state.population);
    const dropped = all.filter((member) => !kept.has(member)).map(({ point }) => point);
    state.dropped = [...state.dropped, ...dropped].slice(-size);
  }

  /** An infeasible child that would advance the front is repaired, for as long as that lessens its violation. */
  #queueRepair(child: Child, { outcome, values, violation, limits }: LoggedTrial): boolean {
    const { population, recent, queued } = this.state;
    const { point, operator, repairs = 0, violation: before = Infinity } = child;
    if (!outcome || !values || violation === 0 || violation >= before || repairs >= MOST_REPAIRS)
      return false;
    if (population.some((member) => member.violation === 0 && weaklyDominates(member.values, values)))
      return false;
    const next = repaired({ point, limits }, outcome.equalities?.length ?? 0, recent, this.problem.box);
    if (next) queued.push({ point: next, operator, repairs: repairs + 1, violation });
    return next !== undefined;
  }

  #child(): Child {
    const { population, children, queued, random, successRates } = this.state;
    const { box } = this.problem;
    const repair = queued.shift();
    if (repair) return repair;
    if (population.length < LEAST_POPULATION)
      return { point: scatter(new Float64Array(box.lower.length), box, random) };
    let draw = random.uniform() * successRates.reduce((sum, rate) => sum + rate + LEAST_SUCCESS, 0);
    let operator = 0;
    while (operator < OPERATORS.length - 1 && draw >= successRates[operator] + LEAST_SUCCESS)
      draw -= successRates[operator++] + LEAST_SUCCESS;
    const family = this.#family();
    const point = inBox(OPERATORS[operator](family, this.#breeding), family, this.#breeding);
    const isOld = [...population, ...children].some((other) => isSame(other.point, point));
    return { point: isOld ? mutated(point, this.#breeding) : point, operator };
  }

  #family(): Family {
    const { population, dropped, random } = this.state;
    const pick = <T>(list: readonly T[]): T => list[random.below(list.length)];
    const all = population.map(({ values }) => values);
    const places = all.map(normaliser(all));
    const [a, b] = [0, 1].map(() => {
      const index = random.below(population.length);
      const others = population
        .map((member, k) => ({ member, distance: squaredDistance(places[k], places[index]) }))
        .filter((_, k) => k !== index)
        .sort((first, second) => first.distance - second.distance);
      return { ...population[index], others };
    });
    const dominance =
      Number(weaklyDominates(b.values, a.values)) - Number(weaklyDominates(a.values, b.values));
    // Of two that are as good, the more isolated one fills a gap in the front.
    const order = a.violation - b.violation || dominance || b.others[1].distance - a.others[1].distance;
    const parent = order > 0 ? b : a;
    const mates = random.uniform() < LOCAL_MATING ? parent.others.slice(0, NEIGHBOURS) : parent.others;
    const mate = (): Float64Array => pick(mates).member.point;
    return { parent: parent.point, mate, dropped: () => (dropped.length > 0 ? pick(dropped) : mate()) };
  }
}
