"""Time the public calls beside their peers, and check that the answers agree.

Usage: python -m benchmarks.speed [SECTION ...]. Prints the tables of docs/performance.md.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import condat_tv
import cyl1tf
import numpy as np
import pandas as pd
import prox_tv
import ruptures
from pybaselines.utils import whittaker_smooth
from scipy.stats import gmean
from statsmodels.tsa.filters.hp_filter import hpfilter
from statsmodels.tsa.statespace.structural import UnobservedComponents
from whittaker_eilers import WhittakerSmoother

import trendbook as tb
from benchmarks import calls, costs, lecture
from benchmarks.tables import duration, print_table, timed
from trendbook.inputs.arrays import Floats

SIZES = (1580, 100_000, 1_000_000)
SHARES_OF_LAM_MAX = (1e-5, 1e-4, 1e-3, 1e-2, 1e-1)
Row = dict[str, Any]

# The peers minimise half our objective, so their LASSO lam is half ours.
STEP_PEERS: dict[str, Callable[[Floats, float], Floats]] = {
    "prox_tv": lambda y, lam: prox_tv.tv1_1d(y, lam / 2),
    "condat_tv": lambda y, lam: condat_tv.tv_denoise(y, lam / 2),
}
RIDGE_PEERS: dict[str, Callable[[Any, float], Any]] = {
    "hpfilter": lambda y, lam: hpfilter(y, lam)[1],
    "pybaselines": whittaker_smooth,
    "whittaker-eilers": lambda y, lam: WhittakerSmoother(lam, 2, len(y)).smooth(y.tolist()),
}


def shapes(n: int) -> dict[str, Floats]:
    rng = np.random.default_rng(n)
    return {
        "smooth": tb.datasets.smooth_pair(n)["y1"].to_numpy(copy=True),
        "blocks": tb.datasets.blocks(n)["y"].to_numpy(copy=True),
        "random walk": rng.normal(size=n).cumsum(),
        "heavy tails": np.abs(np.linspace(-4, 8, n)) + rng.standard_t(3, n),
    }


def trend(y: Any, lam: float, **model: Any) -> Any:
    return tb.fit_trend(y, lam, **model).trend


def assert_agree(ours: Any, theirs: Any, y: Any, tolerance: float) -> None:
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * np.ptp(y))


def ridge() -> Iterator[Row]:
    for n in SIZES:
        dates = pd.date_range("1895", periods=n, freq="MS" if n < 5000 else "min")
        for kind, wrap in (
            ("array", np.asarray),
            ("dated Series", partial(pd.Series, index=dates)),
        ):
            seconds: dict[str, list[float]] = {name: [] for name in ["trendbook", *RIDGE_PEERS]}
            for y in map(wrap, shapes(n).values()):
                for name, smooth in {"trendbook": trend, **RIDGE_PEERS}.items():
                    taken, answer = timed(partial(smooth, y, 1e5))
                    assert_agree(trend(y, 1e5), answer, y, 1e-7)
                    seconds[name].append(taken)
            typical = {name: float(gmean(times)) for name, times in seconds.items()}
            ratio = min(typical[name] for name in RIDGE_PEERS) / typical["trendbook"]
            cells = {name: duration(taken) for name, taken in typical.items()}
            yield {"n": f"{n:,}", "Input": kind, **cells, "Ratio": f"{ratio:.1f}"}


def _lasso_rows(basis: str, race: Callable[[Floats, float, Floats], float]) -> Iterator[Row]:
    for n in SIZES:
        ours, theirs = [], []
        for y in shapes(n).values():
            for lam in tb.lam_max(y, basis=basis) * np.array(SHARES_OF_LAM_MAX):
                taken, answer = timed(partial(trend, y, lam, basis=basis, penalty="lasso"))
                ours.append(taken)
                theirs.append(race(y, lam, answer))
        ratios = np.divide(theirs, ours)
        yield {
            "n": f"{n:,}",
            "trendbook": duration(gmean(ours)),
            "Peer": duration(gmean(theirs)),
            "Ratio": f"{gmean(ratios):.2f}",
            "Worst": f"{ratios.min():.2f}",
            "Best": f"{ratios.max():.1f}",
        }


def relu_lasso() -> Iterator[Row]:
    def race(y: Floats, lam: float, ours: Floats) -> float:
        taken, theirs = timed(partial(cyl1tf.calc_fit, y, scale=lam / 2))
        if len(y) == SIZES[0]:
            assert_agree(ours, theirs, y, 1e-3)
        # On long series the peer stops short, or gives NaN, so ask only that ours is no worse.
        coef = tb.fit_trend(y, lam, penalty="lasso").coef
        our_cost = np.sum((y - ours) ** 2) + lam * np.abs(coef[2:]).sum()
        their_cost = np.sum((y - theirs) ** 2) + lam * np.abs(np.diff(theirs, 2)).sum()
        assert our_cost <= their_cost or np.isnan(their_cost)
        return taken

    return _lasso_rows("relu", race)


def step_lasso() -> Iterator[Row]:
    def race(y: Floats, lam: float, ours: Floats) -> float:
        results = [timed(partial(peer, y, lam)) for peer in STEP_PEERS.values()]
        for _, theirs in results:
            assert_agree(ours, theirs, y, 1e-7)
        return min(taken for taken, _ in results)

    return _lasso_rows("step", race)


def _search_with(peer: Callable[[Floats, float], Floats], y: Floats, lams: Floats) -> Floats:
    times, squares = np.arange(len(y), dtype=float), np.zeros(len(lams))
    for fold in range(5):
        held_out = np.arange(len(y)) % 5 == fold
        known, unknown, training, wanted = (
            times[~held_out],
            times[held_out],
            y[~held_out],
            y[held_out],
        )
        for row, lam in enumerate(lams):
            squares[row] += np.sum((wanted - np.interp(unknown, known, peer(training, lam))) ** 2)
    return squares / len(y)


def step_search() -> Iterator[Row]:
    for n in SIZES:
        ours, theirs = [], []
        for y in shapes(n).values():
            lams = tb.lam_max(y, basis="step") * np.logspace(-5, 0, 30)
            model: dict[str, Any] = {"basis": "step", "penalty": "lasso", "folds": "interleaved"}
            taken, cv = timed(partial(tb.cross_validate, y, lams, **model))
            results = [timed(partial(_search_with, peer, y, lams)) for peer in STEP_PEERS.values()]
            np.testing.assert_allclose(cv.errors["error"], results[0][1], rtol=1e-6)
            ours.append(taken)
            theirs.append(min(seconds for seconds, _ in results))
        ratios = np.divide(theirs, ours)
        cells = {"trendbook": duration(gmean(ours)), "Peer": duration(gmean(theirs))}
        yield {
            "n": f"{n:,}",
            **cells,
            "Ratio": f"{gmean(ratios):.2f}",
            "Worst": f"{min(ratios):.2f}",
        }


def default_fit() -> Iterator[Row]:
    def peer(y: Any) -> Any:
        model = UnobservedComponents(y, "smooth trend", autoregressive=1)
        with warnings.catch_warnings(action="ignore"):  # that it has not converged, at times
            return model.fit(disp=False).level.smoothed

    def ours(y: Any) -> Any:
        return tb.fit_trend(y).band()

    california = tb.anomalies(tb.datasets.temperature("CA"))
    cases = {"California, dated": california, "California, array": california.to_numpy()}
    for name, y in [*cases.items(), *shapes(1580).items(), *shapes(100_000).items()]:
        mine, theirs = timed(partial(ours, y))[0], timed(partial(peer, y))[0]
        cells = {"trendbook": duration(mine), "statsmodels": duration(theirs)}
        yield {"n": f"{len(y):,}", "Series": name, **cells, "Ratio": f"{theirs / mine:.1f}"}


def change_points() -> Iterator[Row]:
    for n in (2048, 20_000, 100_000):
        y = shapes(n)["blocks"]
        ours, found = timed(partial(tb.find_changepoints, y))
        row = {"n": f"{n:,}", "trendbook": f"{duration(ours)}, {len(found.knots)} jumps"}
        price = (2 * np.log(n) + 2) * 25  # ours, but the peers are told the noise's true variance
        peers = {"KernelCPD": ruptures.KernelCPD("linear"), "Pelt": ruptures.Pelt("l2", jump=1)}
        for name, peer in peers.items():
            row[name] = "not run"
            if name == "KernelCPD" or n == 2048:
                start = time.perf_counter()
                jumps = len(peer.fit_predict(y, pen=price)) - 1
                taken = time.perf_counter() - start
                row[name] = f"{duration(taken)}, {jumps} jumps, ratio {taken / ours:,.1f}"
        yield row


def compile_kernels() -> None:
    """Or a first call would be timed with its compiling, and being slow, would not be run again."""
    y = shapes(200)["blocks"]
    tb.fit_trend(y, season=12).band()
    tb.find_changepoints(y)
    for basis in ("relu", "step"):
        tb.cross_validate(y, basis=basis, penalty="lasso")


SECTIONS: dict[str, Callable[[], Iterator[Row]]] = {
    "ridge": ridge,
    "relu-lasso": relu_lasso,
    "step-lasso": step_lasso,
    "step-search": step_search,
    "default": default_fit,
    "change-points": change_points,
    "calls": calls.every_call,
    "lecture": lecture.compare,
    "scaling": costs.scaling,
    "cold-start": costs.cold_start,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(SECTIONS):
        sys.exit(f"The sections are: {', '.join(SECTIONS)}")
    warnings.filterwarnings("ignore", "The best lam")
    compile_kernels()
    for section in sys.argv[1:] or SECTIONS:
        print_table(section, pd.DataFrame(SECTIONS[section]()))
