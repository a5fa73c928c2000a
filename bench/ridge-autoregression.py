"""For each series on standard input, the RMSE of scikit-learn's ridge autoregression on its test windows."""

import json
import sys

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.linear_model import RidgeCV


def score(values, cut, window, horizon):
    values = np.array(values)
    mean, spread = values[:cut].mean(), values[:cut].std()
    scaled = (values - mean) / spread
    train, test = (sliding_window_view(part, window + horizon) for part in (scaled[:cut], scaled[cut:]))
    ridge = RidgeCV(alphas=np.logspace(-6, 4, 21)).fit(train[:, :window], train[:, window:])
    errors = ridge.predict(test[:, :window]).reshape(len(test), -1) - test[:, window:]
    return float(spread * np.sqrt(np.mean(errors**2)))


print(json.dumps([score(**series) for series in json.load(sys.stdin)]))
