// The evaluations that end a fit: a Jacobian at its best point, which gives the parameters' standard errors.
import { clamp } from "../../math/bounds.js";
import type { Point } from "../evaluators/evaluator.js";
import type { Repeat } from "../repeats.js";
import { norm } from "../samplers/local/algebra.js";
import type { TrialLog } from "../trial-log.js";
import { projectedLength, unitStandardErrors } from "./covariance.js";
import { nudged, scalesAt, slope } from "./differences.js";

/** Steps, as fractions of a coordinate's scale: that of the rough Jacobian, and the limits of the final one's. */
const ROUGH_STEP = 1e-5;
const LEAST_STEP = 1e-8;
const MOST_STEP = 1e-3;
/** Within those limits, the step is this fraction of the standard error that a parameter would have alone. */
const STEP_PER_ERROR = 0.1;
/** The most of a budget that may be kept for the Jacobian. */
const MOST_RESERVE = 1 / 3;
/** A fit has not converged while a Gauss–Newton step would move it by more standard errors than this. */
const MOST_OFFSET = 0.5;

export interface JacobianState {
  centre: Float64Array;
  /** The centre, a step along each coordinate, and then a pair of steps along each. */
  probes: Repeat[];
}

export interface FitFindings {
  standardErrors?: number[] | Record<string, number>;
  warnings?: string[];
}

/**
 * Standard errors are the roots of the diagonal of s²(JᵀJ)⁻¹, where s² is the sum of squares over the degrees of freedom.
 * A rough Jacobian by forward differences sets the steps of the central differences that give J.
 */
export class StandardErrors {
  constructor(
    private readonly log: TrialLog,
    /** Absent while the search goes on. */
    public state?: JacobianState,
  ) {}

  /** How much of a budget is kept for the Jacobian. */
  reserve(budget: number): number {
    const count = this.log.state.fitting ? this.#bestPoint().evaluations : 0;
    return count <= MOST_RESERVE * budget ? count : 0;
  }

  get pending(): Repeat[] {
    return this.state?.probes.filter(({ score }) => !score) ?? [];
  }

  /** The points to evaluate next, if any. */
  next(budget: number): Repeat[] {
    const { space, state } = this.log;
    if (!state.fitting) return [];
    if (!this.state) {
      const { centre, coordinates, evaluations } = this.#bestPoint();
      if (evaluations === 0 || state.evaluations + evaluations > budget) return [];
      const scales = scalesAt(centre, coordinates, space.box);
      const steps = coordinates.map((d, j) => nudged(centre, d, ROUGH_STEP * scales[j], space.box));
      this.state = { centre, probes: this.#probes([centre, ...steps]) };
    }
    const { centre, probes } = this.state;
    if (this.pending.length === 0 && probes.length === space.activeReals(centre).length + 1)
      probes.push(...this.#probes(this.#centralSteps(this.state)));
    return this.pending;
  }

  findings(): FitFindings {
    const { space, state } = this.log;
    if (!state.fitting || !state.best || this.#bestPoint().evaluations === 0) return {};
    const none = (why: string): FitFindings => ({ warnings: [`There are no standard errors: ${why}.`] });
    const { centre, probes } = this.state ?? { centre: this.#bestPoint().centre, probes: [] };
    const coordinates = space.activeReals(centre);
    const size = coordinates.length;
    if (probes.length <= 3 * size || this.pending.length > 0)
      return none(`they take ${3 * size + 1} evaluations, and the search ended without room for them`);
    const columns = coordinates.flatMap((d, j) => {
      const [below, above] = probes.slice(size + 1 + 2 * j);
      // Beside a region where the objective fails, one side must do.
      return (
        this.#slope(below, above, d) ??
        this.#slope(below, probes[0], d) ??
        this.#slope(probes[0], above, d) ??
        []
      );
    });
    if (columns.length < size || columns.some(({ length }) => length !== columns[0].length))
      return none("beside the best point the objective failed, or gave another number of residuals");
    const freedom = columns[0].length - size;
    if (freedom <= 0) return none("they need more residuals than parameters");
    const deviation = Math.sqrt(state.best.cost / freedom);
    const errors = unitStandardErrors(columns).map((error) =>
      error === Infinity ? error : deviation * error,
    );
    // Bates and Watts (1981), "A relative offset orthogonality convergence criterion". An exact fit leaves only rounding.
    const scales = scalesAt(centre, coordinates, space.box);
    const rounding = LEAST_STEP * Math.max(...columns.map((column, j) => norm(column) * scales[j]));
    const offset = projectedLength(columns, probes[0].residuals ?? []);
    const converged = offset <= Math.max(MOST_OFFSET * deviation, rounding);
    return this.#described(centre, new Map(coordinates.map((d, j) => [d, errors[j]])), converged);
  }

  /** The errors in the shape of a point, with the reasons to doubt them. */
  #described(centre: Float64Array, errors: ReadonlyMap<number, number>, converged: boolean): FitFindings {
    const { space } = this.log;
    const { lower, upper } = space.box;
    const x = space.decode(centre, 0);
    const all = Array.from(centre, (_, d) => errors.get(d) ?? (lower[d] === upper[d] ? 0 : NaN));
    const named = all.map((error, d) => [space.keyOf(d), error] as const);
    const namesOf = (holds: (d: number) => boolean): string =>
      [...errors.keys()]
        .filter(holds)
        .map((d) => (Array.isArray(x) ? `x[${d}]` : space.keyOf(d)))
        .join(", ");
    const undetermined = namesOf((d) => all[d] === Infinity);
    const atBound = namesOf((d) => centre[d] <= lower[d] || centre[d] >= upper[d]);
    const constrained = this.state?.probes.some(
      ({ score }) => score && score.cost < Infinity && score.violation > 0,
    );
    const warnings = [
      undetermined && `The residuals do not determine ${undetermined}: other values fit as well.`,
      atBound && `The fit is at a bound of ${atBound}, which the standard errors take no account of.`,
      constrained && "The fit is held by a constraint, which the standard errors take no account of.",
      !(converged || atBound || constrained) &&
        "The fit has not converged, so its standard errors do not hold. Give it more evaluations, or a better start.",
    ].filter((text): text is string => Boolean(text));
    return {
      standardErrors: Array.isArray(x)
        ? all
        : Object.fromEntries(named.filter(([name, error]) => Object.hasOwn(x, name) && !Number.isNaN(error))),
      ...(warnings.length > 0 && { warnings }),
    };
  }

  #centralSteps({ centre, probes: [middle, ...steps] }: JacobianState): Float64Array[] {
    const { space } = this.log;
    const { lower, upper } = space.box;
    const coordinates = space.activeReals(centre);
    const norms = coordinates.map((d, j) => {
      const column = slope(
        middle.residuals,
        steps[j].residuals,
        space.encode(steps[j].x, "x")[d] - centre[d],
      );
      return column ? norm(column) : 0;
    });
    const deviation = Math.sqrt((middle.score?.cost ?? 0) / (middle.residuals?.length ?? 1));
    const scales = scalesAt(centre, coordinates, space.box, norms);
    return coordinates.flatMap((d, j) => {
      const wanted = (STEP_PER_ERROR * deviation) / norms[j] || 0;
      const least = Math.max(LEAST_STEP * scales[j], 4 * Number.EPSILON * Math.abs(centre[d]));
      const step = Math.max(Math.min(wanted, MOST_STEP * scales[j]), least);
      return [-step, step].map((by) => centre.with(d, clamp(centre[d] + by, lower[d], upper[d])));
    });
  }

  /** In the parameter's own units, which on a log scale are not the box's. */
  #slope(from: Repeat, to: Repeat, d: number): Float64Array | undefined {
    const valueIn = (x: Point): number => (x as Record<string, number>)[this.log.space.keyOf(d)];
    return slope(from.residuals, to.residuals, valueIn(to.x) - valueIn(from.x));
  }

  #probes(points: readonly Float64Array[]): Repeat[] {
    const numbers = this.log.takeNumbers(points.length);
    return points.map((point, k) => ({ number: numbers[k], x: this.log.space.decode(point, 0) }));
  }

  #bestPoint(): { centre: Float64Array; coordinates: number[]; evaluations: number } {
    const { space, state } = this.log;
    const centre = state.best ? space.encode(state.best.x, "x") : space.box.lower;
    const coordinates = space.activeReals(centre);
    return { centre, coordinates, evaluations: coordinates.length > 0 ? 3 * coordinates.length + 1 : 0 };
  }
}
