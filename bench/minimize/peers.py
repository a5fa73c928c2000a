"""The Python minimisers, with their default settings, on [-5, 5]^D.

Reads a job as JSON. With "cases", prints each run's best cost after each budget; without,
prints the evaluations per second on a cheap function.
"""

import json
import subprocess
import sys
import time
import warnings

import numpy as np

warnings.simplefilter("ignore")


class Finished(Exception):
    pass


def pycma(cost, dimensions, seed):
    """IPOP: restarts from a random point with twice the population."""
    import cma

    random = np.random.default_rng(seed)
    size = 4 + int(3 * np.log(dimensions))
    while True:
        options = {"bounds": [-5, 5], "popsize": size, "seed": seed + size, "verbose": -9}
        strategy = cma.CMAEvolutionStrategy(random.uniform(-4, 4, dimensions), 2, options)
        while not strategy.stop():
            points = strategy.ask()
            strategy.tell(points, [cost(x) for x in points])
        size *= 2


def lq_cma(cost, dimensions, seed):
    import cma

    random = np.random.default_rng(seed)
    options = {"bounds": [-5, 5], "seed": seed, "verbose": -9}
    cma.fmin_lq_surr2(cost, lambda: random.uniform(-4, 4, dimensions), 2, options, restarts=9)


def import_pygmo():
    import pygmo as pg

    if len(set(pg.population(pg.rosenbrock(3), 1, seed=1).champion_x)) == 1:
        sys.exit("This pygmo was built for NumPy 1, and garbles its arrays under NumPy 2. Install numpy<2.")
    return pg


def pygmo(name, **options):
    def run(cost, dimensions, seed):
        pg = import_pygmo()

        class Problem:
            def fitness(self, x):
                return (cost(x),)

            def get_bounds(self):
                return [-5] * dimensions, [5] * dimensions

        algorithm = pg.algorithm(getattr(pg, name)(gen=10**7, seed=seed, **options))
        algorithm.evolve(pg.population(Problem(), 30, seed=seed))

    return run


def scipy(name, **options):
    def run(cost, dimensions, seed):
        from scipy import optimize

        getattr(optimize, name)(cost, [(-5, 5)] * dimensions, seed=seed, maxiter=10**7, **options)

    return run


PEERS = {
    "pycma": pycma,
    "lq-CMA-ES": lq_cma,
    "pygmo pso": pygmo("pso"),
    "pygmo sade": pygmo("sade", ftol=0, xtol=0),
    "SciPy dual_annealing": scipy("dual_annealing"),
    "SciPy differential_evolution": scipy("differential_evolution", tol=0),
}


def best_costs(peer, server, case, budgets):
    server.stdin.write(json.dumps(case) + "\n")
    costs = []

    def cost(x):
        server.stdin.write(json.dumps(np.asarray(x).tolist()) + "\n")
        server.stdin.flush()
        costs.append(float(server.stdout.readline()))
        if len(costs) == budgets[-1] or costs[-1] <= 1e-8:
            raise Finished
        return costs[-1]

    try:
        peer(cost, case["dimensions"], case["seed"])
    except Finished:
        pass
    return [min(costs[:budget]) for budget in budgets]


def evaluations_per_second(name, dimensions):
    """The best of three rounds, with the cheapest cost that NumPy offers and nothing around it."""
    if name == "pycma":
        import cma

        def work():
            options = {"maxfevals": 2000, "verbose": -9}
            return cma.fmin2(lambda x: x.dot(x), np.ones(dimensions), 2, options)[1].countevals
    else:
        pg = import_pygmo()

        class Sphere:
            def fitness(self, x):
                return (x.dot(x),)

            def get_bounds(self):
                return [-5] * dimensions, [5] * dimensions

        def work():
            return pg.algorithm(pg.pso(gen=5000)).evolve(pg.population(Sphere(), 30)).problem.get_fevals()

    rates = []
    for _ in range(3):
        start = time.perf_counter()
        rates.append(work() / (time.perf_counter() - start))
    return max(rates)


job = json.load(sys.stdin)
if "cases" in job:
    with subprocess.Popen(job["server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(json.dumps([best_costs(PEERS[job["peer"]], server, case, job["budgets"]) for case in job["cases"]]))
else:
    print(evaluations_per_second(job["peer"], job["dimensions"]))
