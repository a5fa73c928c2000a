"""LightGBM on the tables that bench/tables.ts sends: untuned, and cross-validated with the settings given."""
import json
import sys
import time
import timeit

import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import log_loss


def frames(train, test):
    first, second = (pd.DataFrame(dict(enumerate(part["columns"]))) for part in (train, test))
    for k in first:
        if k in train["categorical"]:
            first[k] = first[k].astype("category")
            known = first[k].cat.categories
            second[k] = pd.Categorical(second[k].where(second[k].isin(known)), categories=known)
        else:
            first[k], second[k] = first[k].astype(float), second[k].astype(float)
    return first, second


def timed(work):
    return 1000 * min(timeit.repeat(work, timer=time.process_time, repeat=3, number=1))


def measure(train, test, settings):
    inputs, unseen = frames(train, test)
    is_classes = train["isClasses"]
    model = (lightgbm.LGBMClassifier if is_classes else lightgbm.LGBMRegressor)(n_jobs=1, verbose=-1)
    fit_ms = timed(lambda: model.fit(inputs, train["targets"]))
    if is_classes:
        score = log_loss(test["targets"], model.predict_proba(unseen), labels=model.classes_)
    else:
        score = float(np.sqrt(np.mean((model.predict(unseen) - test["targets"]) ** 2)))
    labels, codes = np.unique(train["targets"], return_inverse=True)
    objective = {"objective": "regression"}
    if is_classes:
        objective = {"objective": "multiclass", "num_class": len(labels)} if len(labels) > 2 else {"objective": "binary"}
    wanted = codes if is_classes else train["targets"]
    parameters = {**objective, **settings, "num_threads": 1, "verbose": -1}
    folds_ms = timed(lambda: lightgbm.cv(parameters, lightgbm.Dataset(inputs, wanted), 1000, nfold=5, stratified=is_classes))
    return {"score": score, "fitMs": fit_ms, "foldsMs": folds_ms}


job = json.load(sys.stdin)
print(json.dumps(measure(job["train"], job["test"], job["settings"])))
