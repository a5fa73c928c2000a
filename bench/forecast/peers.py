"""Forecasts by statsforecast and LightGBM for the jobs that bench/forecast.ts sends, with their CPU seconds."""

import json
import sys
import time

import lightgbm
import numpy as np
import pandas as pd

RECENT_LAGS = 12
MOST_ROWS = 60_000
ROUNDS = 200


def local_peer(name, collection, limit):
    """One model for each series. Gives None as soon as the collection is set to take over `limit` seconds."""
    from statsforecast import models

    def forecast(values, season, horizon):
        found = getattr(models, name)(season_length=season).forecast(np.array(values, float), horizon, level=[90])
        mean, lower, upper = (np.asarray(found[key]).tolist() for key in ("mean", "lo-90", "hi-90"))
        return {"prediction": mean, "median": mean, "lower": lower, "upper": upper}

    # Numba compiles on the first call.
    forecast(20 + np.arange(40) % 4 + np.random.default_rng(0).random(40), 4, 2)
    start, forecasts, series = time.process_time(), [], collection["series"]
    for values in series:
        forecasts.append(forecast(values, collection["season"], collection["horizon"]))
        seconds = time.process_time() - start
        if seconds > limit / 10 and seconds * len(series) / len(forecasts) > limit:
            return None
    return {"forecasts": forecasts, "seconds": seconds}


def lagged(values, origins, leads, window, seasons):
    """Recent and seasonal lags divided by the window's mean, and the lead; and that mean."""
    padding = max(window, 2 * max(seasons))
    padded, ends = np.r_[np.full(padding, np.nan), values], origins + padding
    past = padded[ends[:, None] - np.arange(1, window + 1)]
    scale = np.nanmean(np.abs(past), axis=1)
    scale[scale == 0] = 1
    seasonal = [padded[ends + leads - season * (leads // season + k)] for season in seasons if season > 1 for k in (1, 2)]
    return np.c_[np.column_stack([past[:, :RECENT_LAGS], *seasonal]) / scale[:, None], leads], scale


def sampled_pairs(length, window, horizon, count, random):
    """At most `count` pairs of an origin and a lead that fall within a series."""
    origins, leads = np.meshgrid(np.arange(min(window, length // 2), length), np.arange(horizon))
    kept = random.permutation(np.flatnonzero(origins + leads < length))[:count]
    return origins.ravel()[kept], leads.ravel()[kept]


def boosted(inputs, targets):
    settings = {"objective": "l1", "num_threads": 1, "verbose": -1}
    return lightgbm.train(settings, lightgbm.Dataset(inputs, targets), ROUNDS)


def global_lightgbm(series, horizon, season):
    """One model for all series."""
    random = np.random.default_rng(0)
    window = max(2 * season, horizon, 8, min(52, int(np.median([len(values) for values in series])) // 8))
    inputs, targets, futures = [], [], []
    for values in map(np.array, series):
        origins, leads = sampled_pairs(len(values), window, horizon, MOST_ROWS // len(series) + 1, random)
        rows, scale = lagged(values, origins, leads, window, [season])
        inputs.append(rows)
        targets.append(values[origins + leads] / scale)
        futures.append(lagged(values, np.full(horizon, len(values)), np.arange(horizon), window, [season]))
    model = boosted(np.vstack(inputs), np.concatenate(targets))
    return [model.predict(rows) * scale for rows, scale in futures]


def rolling_lightgbm(values, times, known, trainingRows, origins, horizon, season):
    """One series, which also has the known inputs and the calendar at the time forecast, and the inputs' recent mean."""
    values, known = np.array(values), pd.DataFrame(known, dtype=float)
    window = max(2 * season, horizon, 8)
    recent = known.rolling(window, min_periods=1).mean().shift().to_numpy()
    if not times[0].isdigit():
        clock = pd.to_datetime([stamp[:19] for stamp in times])
        known = known.assign(_hour=clock.hour, _weekday=clock.dayofweek, _month=clock.month)
    seasons = [season, 168] if season == 24 else [season]

    def inputs_at(origins, leads):
        rows, scale = lagged(values, origins, leads, window, seasons)
        return np.c_[rows, known.to_numpy()[origins + leads], recent[origins]], scale

    starts, leads = sampled_pairs(trainingRows, window, horizon, MOST_ROWS, np.random.default_rng(0))
    rows, scale = inputs_at(starts, leads)
    model = boosted(rows, values[starts + leads] / scale)
    rows, scale = inputs_at(np.repeat(origins, horizon), np.tile(np.arange(horizon), len(origins)))
    return (model.predict(rows) * scale).reshape(-1, horizon)


def lightgbm_peer(job):
    start = time.process_time()
    medians = (rolling_lightgbm if "known" in job else global_lightgbm)(**job)
    forecasts = [{"prediction": median.tolist(), "median": median.tolist()} for median in medians]
    return {"forecasts": forecasts, "seconds": time.process_time() - start}


request = json.load(sys.stdin)
name = request["peer"]
results = [lightgbm_peer(job) if name == "LightGBM" else local_peer(name, job, request["limit"]) for job in request["jobs"]]
print(json.dumps(results))
