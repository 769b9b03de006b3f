"""Every public call that has no peer, on a dated, seasonal and rising Series."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import trendbook as tb
from benchmarks.signals import draw_noise
from benchmarks.tables import duration, timed

SIZES = {60: "MS", 1580: "MS", 100_000: "h"}


def _calls(n: int, folder: Path) -> dict[str, Callable[[], Any]]:
    rng, t = np.random.default_rng(n), np.arange(n)
    values = 4 * (t / n) ** 2 + 3 * np.cos(np.pi * t / 6) + draw_noise("AR 0.6", n, rng)
    y = pd.Series(values, pd.date_range("1895", periods=n, freq=SIZES[n]))
    other, fit = y + rng.normal(size=n), tb.fit_trend(y)
    y.to_csv(folder / "y.csv")

    def afresh() -> tb.TrendFit:
        fit._wary._sds, fit._posterior._sds = [], []  # or only the first call would do any work
        return fit

    return {
        "fit_trend": lambda: tb.fit_trend(y),
        "with df": lambda: tb.fit_trend(y, df=8),
        "with a covariate": lambda: tb.fit_trend(y, covariates=other - y),
        "ReLU LASSO": lambda: tb.fit_trend(y, penalty="lasso"),
        "step ridge": lambda: tb.fit_trend(y, basis="step"),
        "step LASSO": lambda: tb.fit_trend(y, basis="step", penalty="lasso"),
        "then band": lambda: afresh().band(),
        "then slope": lambda: afresh().slope(),
        "then change": lambda: fit.change(y.index[5], y.index[-5]),
        "then 1,000 draws": fit.draws,
        "then predict": lambda: fit.predict(y.index),
        "then plot": lambda: plt.close(fit.plot().get_figure(root=True)),
        "compare_trends": lambda: tb.compare_trends(y, other),
        "cross_validate": lambda: tb.cross_validate(y),
        "find_changepoints": lambda: tb.find_changepoints(y),
        "for bends": lambda: tb.find_changepoints(y, basis="relu"),
        "anomalies": lambda: tb.anomalies(y.resample("MS").mean(), baseline=(1895, 1899)),
        "lam_slider": lambda: tb.lam_slider(y, penalty="lasso"),
        "read_series": lambda: tb.read_series(folder / "y.csv"),
    }


def every_call() -> Iterator[dict[str, str]]:
    rows: dict[str, dict[str, str]] = {}
    for n in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            for name, call in _calls(n, Path(folder)).items():
                rows.setdefault(name, {"Call": name})[f"n = {n:,}"] = duration(timed(call)[0])
    yield from rows.values()
