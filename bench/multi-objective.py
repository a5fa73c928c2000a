"""Writes the reference fronts and the scores of pymoo's NSGA-II, as JSON, for bench/multi-objective.ts."""
import json
import sys

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting
from pymoo.util.ref_dirs import get_reference_directions

BUDGETS = [1000, 10000]
SEEDS = [1, 2, 3, 4, 5]


class Shifted(Problem):
    """A ZDT problem whose optimum is moved from the bounds and the centre, optionally with x1 coupled to the rest."""

    def __init__(self, name, coupled):
        self.base, self.coupled = get_problem(name, n_var=10), coupled
        super().__init__(n_var=10, n_obj=2, xl=0, xu=1)

    def _evaluate(self, x, out):
        best = 0.5 + 0.4 * np.sin(np.arange(1, 10) + self.coupled * 3 * x[:, :1])
        out["F"] = self.base.evaluate(np.hstack([x[:, :1], np.abs(x[:, 1:] - best)]))

    def _calc_pareto_front(self):
        return self.base.pareto_front()


def problems():
    for name in ["zdt1", "zdt2", "zdt3", "zdt4", "zdt6", "bnh"]:
        yield name, get_problem(name), get_problem(name).pareto_front()
    directions = get_reference_directions("das-dennis", 3, n_partitions=12)
    for name, size in [("dtlz1", 7), ("dtlz2", 12)]:
        problem = get_problem(name, n_var=size)
        yield name, problem, problem.pareto_front(directions)
    for name, problem in [("shifted", Shifted("zdt2", 0)), ("coupled", Shifted("zdt1", 1))]:
        yield name, problem, problem.pareto_front()
    # pymoo downloads these fronts, so they are taken from a long run instead.
    for name in ["tnk", "osy"]:
        runs = [minimize(get_problem(name), NSGA2(), ("n_eval", 30000), seed=seed).F for seed in [11, 12, 13]]
        yield name, get_problem(name), non_dominated(np.vstack(runs))


def non_dominated(values):
    return values[NonDominatedSorting().do(values, only_non_dominated_front=True)]


def igds(problem, reference, seed):
    """Over every feasible evaluation, and not only the last population."""
    values, feasible = [], []

    def keep(algorithm):
        batch = algorithm.off if algorithm.off is not None else algorithm.pop
        values.extend(batch.get("F"))
        feasible.extend(batch.get("CV")[:, 0] <= 0)

    minimize(problem, NSGA2(), ("n_eval", max(BUDGETS)), seed=seed, callback=keep)
    fronts = [non_dominated(np.array(values[:n])[feasible[:n]]) for n in BUDGETS]
    return [np.linalg.norm(reference[:, None] - front, axis=2).min(axis=1).mean() for front in fronts]


json.dump(
    {
        name: {"reference": front.tolist(), "igd": np.median([igds(problem, front, s) for s in SEEDS], axis=0).tolist()}
        for name, problem, front in problems()
        if name in sys.argv[1:] or len(sys.argv) == 1
    },
    sys.stdout,
)
