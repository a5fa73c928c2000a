"""MiniRocket with a ridge classifier, as aeon assembles it, on the sets given as JSON on standard input.

Prints each set's accuracy and the fewest milliseconds of CPU time to fit and predict, once everything is compiled.
"""
import json
import sys
import time

import numpy as np
from aeon.transformations.collection import convolution_based as rocket
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SHORTEST = 9
RUNS = 3


def prepare(cases):
    """An array where lengths are equal, else a list. MiniRocket needs nine points."""
    curves = [np.array(case, np.float32) for case in cases]
    return [np.pad(x, ((0, 0), (0, max(0, SHORTEST - x.shape[1]))), "edge") for x in curves]


def transformer(curves):
    if len({x.shape[1] for x in curves}) > 1:
        return rocket.MiniRocketMultivariateVariable(random_state=0), list
    kind = rocket.MiniRocketMultivariate if len(curves[0]) > 1 else rocket.MiniRocket
    return kind(random_state=0), np.array


def run(train, test, labels):
    features, collect = transformer(train + test)
    train, test = collect(train), collect(test)
    start = time.process_time()
    readout = make_pipeline(StandardScaler(with_mean=False), RidgeClassifierCV(alphas=np.logspace(-3, 3, 10)))
    readout.fit(features.fit_transform(train), labels)
    predicted = readout.predict(features.transform(test))
    return predicted, 1000 * (time.process_time() - start)


results = []
for data in json.load(sys.stdin):
    train, test = prepare(data["train"]), prepare(data["test"])
    run(train[:12], test[:12], np.arange(12) % 2)
    predicted, ms = min((run(train, test, np.array(data["labels"])) for _ in range(RUNS)), key=lambda one: one[1])
    results.append({"accuracy": float(np.mean(predicted == np.array(data["actual"]))), "ms": ms})
print(json.dumps(results))
