"""Tabulates four scikit-learn tuning tasks, and runs Optuna's TPE on the tables.

Prints JSON: for each task its space, its cross-validated losses on a grid, and TPE's best loss
after each trial, for each seed. A point takes the loss of the nearest node of the grid.
"""

import itertools
import json
import sys
import warnings

import numpy as np
import optuna
import sklearn
from sklearn import datasets
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import KFold
from sklearn.preprocessing import scale
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

warnings.simplefilter("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)
sklearn.set_config(assume_finite=True, skip_parameter_validation=True)


def log(low, high, nodes):
    return {"min": low, "max": high, "log": True, "nodes": nodes}


def whole(low, high):
    return {"min": low, "max": high, "integer": True, "nodes": high - low + 1}


def choice(*choices):
    return {"choices": choices, "nodes": len(choices)}


def data(loader, rows):
    x, y = loader(return_X_y=True)
    keep = np.random.default_rng(0).permutation(len(y))[:rows]
    return scale(x[keep]), y[keep]


def squared(model, x, y):
    return np.mean((model.predict(x) - y) ** 2)


def logistic(model, x, y):
    return np.mean(np.logaddexp(0, (1 - 2 * y) * model.decision_function(x)))


DIABETES, DIGITS, CANCER = data(datasets.load_diabetes, 200), data(datasets.load_digits, 150), data(datasets.load_breast_cancer, 200)
TASKS = {
    "SVR on diabetes": (SVR, DIABETES, squared, {"C": log(0.1, 1e4, 16), "gamma": log(1e-4, 10, 16), "epsilon": log(0.1, 100, 8)}),
    "kernel ridge on digits": (
        KernelRidge,
        (DIGITS[0], np.eye(10)[DIGITS[1]]),
        squared,
        {"alpha": log(1e-6, 100, 24), "gamma": log(1e-5, 1, 24), "kernel": choice("rbf", "laplacian", "poly")},
    ),
    "tree on diabetes": (
        lambda **given: DecisionTreeRegressor(random_state=0, **given),
        DIABETES,
        squared,
        {"max_depth": whole(1, 8), "min_samples_leaf": whole(1, 24), "max_features": whole(1, 10), "splitter": choice("best", "random")},
    ),
    "SGD on breast cancer": (
        lambda **given: SGDClassifier("log_loss", max_iter=10, tol=None, random_state=0, **given),
        CANCER,
        logistic,
        {"alpha": log(1e-6, 1, 14), "eta0": log(1e-4, 10, 14), "penalty": choice("l1", "l2", "elasticnet"), "learning_rate": choice("constant", "invscaling", "optimal")},
    ),
}


def nodes(axis):
    if "log" in axis:
        return np.geomspace(axis["min"], axis["max"], axis["nodes"])
    return axis.get("choices") or range(axis["min"], axis["max"] + 1)


def tabulate(make, sample, loss, space):
    x, y = sample
    folds = list(KFold(2).split(x))
    grid = (dict(zip(space, values)) for values in itertools.product(*map(nodes, space.values())))
    return [float(np.mean([loss(make(**given).fit(x[a], y[a]), x[b], y[b]) for a, b in folds])) for given in grid]


def tpe(space, losses, seed, trials):
    def objective(trial):
        at = 0
        for name, axis in space.items():
            if "choices" in axis:
                node = axis["choices"].index(trial.suggest_categorical(name, axis["choices"]))
            elif "log" in axis:
                value = trial.suggest_float(name, axis["min"], axis["max"], log=True)
                node = int(np.argmin(abs(np.log(nodes(axis) / value))))
            else:
                node = trial.suggest_int(name, axis["min"], axis["max"]) - axis["min"]
            at = at * axis["nodes"] + node
        return losses[at]

    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, trials)
    return np.minimum.accumulate([trial.value for trial in study.trials]).tolist()


job = json.load(sys.stdin)
tables = {}
for name, task in TASKS.items():
    space, losses = task[-1], tabulate(*task)
    runs = [tpe(space, losses, seed, job["trials"]) for seed in range(1, job["seeds"] + 1)]
    tables[name] = {"space": space, "losses": losses, "tpe": runs}
print(json.dumps(tables))
