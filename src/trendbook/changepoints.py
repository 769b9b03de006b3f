"""Finding the jumps that are really there."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from trendbook.inputs.arrays import ROUNDING, Floats, Integers
from trendbook.inputs.points import Points
from trendbook.inputs.series import check_series
from trendbook.model.noise import fit_autoregression, scaled_differences, trimmed_variance
from trendbook.results import Changepoints
from trendbook.solvers.path import remove_free_part
from trendbook.solvers.segments import keep_jumps, move_jumps
from trendbook.solvers.solutions import Steps
from trendbook.solvers.step_lasso import step_lasso

CANDIDATE_LAM = 2  # in noise SDs: small, so that the LASSO offers too many jumps and misses none
# A wander that lasts longer than this share of the series counts as change, not as noise.
LONGEST_MEMORY = 1 / 20
ALWAYS_NOISE = 6  # ... but one that lasts this many points is noise, however short the series
DRIFT_SHARE = 1 / 20  # of all the variation: what a step must explain, if most steps are ramps
LONG_TAIL_TERMS = 4
MOVES_PER_PASS = 2
AGREEMENT = 1.01  # two estimates of the noise agree if their ratio is below this
SHORTEST_RUN = 3  # one or two stray values are not a new level
WILD = 5  # noise SDs from its neighbours


def find_changepoints(y: ArrayLike, *, x: ArrayLike | None = None) -> Changepoints:
    """Find jumps in the level of a series, with nothing to tune.

    The step LASSO offers candidates. Their levels are refitted by least squares, each is moved to
    its best place, and it stays only if it saves ``2 log(n) + 6`` long-run noise variances of
    squared error. A level must last three values, or more in spiky noise, and a lone wild value
    counts as only five noise SDs from its neighbours. A series that one straight line fits as well
    has no change-points. Any other drift is summarised by a few steps, which need not be sudden:
    plot the result.

    Parameters
    ----------
    y, x
        As in ``fit_trend``.

    Returns
    -------
    Changepoints

    Examples
    --------
    >>> import trendbook as tb
    >>> tb.find_changepoints([0, 0, 0, 0, 5, 5, 5, 5]).knots
       at  size
    0   4   5.0
    >>> len(tb.find_changepoints(tb.datasets.blocks()["y"]).knots)
    11
    """
    rows = check_series(y, x, None, least=1)
    points = rows.points.observed
    starts, variance = _noiseless_starts(points.y), 0.0
    if starts is None:
        tamed, shortest = _tame_outliers(points)
        points = replace(points, y=tamed)
        starts, variance = _find_starts(points, shortest)
    levels, _ = _run_means(points.y, points.weights, starts)
    return Changepoints(rows, Steps(rows.points, 0.0, starts, levels), math.sqrt(variance))


def _noiseless_starts(y: Floats) -> Integers | None:
    """If the series is a few exactly flat stretches, where they start."""
    starts = np.flatnonzero(np.abs(np.diff(y, prepend=np.inf)) > 4 * ROUNDING * np.abs(y).max())
    few, apart = len(starts) <= max(len(y) / 10, 2), (np.diff(starts[1:]) >= SHORTEST_RUN).all()
    return starts if few and apart else None


def _find_starts(points: Points, shortest: int) -> tuple[Integers, float]:
    """Where each level starts, and the long-run variance of the noise around them.

    Jumps inflate the noise until they are fitted, and fitting too many deflates it. So start with
    too many, and raise the estimate as they go, until the two agree.
    """
    y, weights = points.y, points.weights
    price_per_variance = 2 * math.log(len(y)) + 6
    drift_price = DRIFT_SHARE * np.sum(weights * remove_free_part(points, "step")[0] ** 2)
    assumed = _short_run_variance(points)
    starts = step_lasso(y, weights, CANDIDATE_LAM * math.sqrt(assumed))[0]
    while True:
        price, offered = price_per_variance * assumed, len(starts)
        starts, residuals = _prune(points, starts, price, shortest)
        measured = _long_run_variance(residuals, len(starts))
        if len(starts) < offered or measured > AGREEMENT * assumed:
            assumed = max(assumed, measured)
        elif price < drift_price and _mostly_ramps(points, starts):
            assumed *= 1.5
        else:
            break

    # If one straight line fits as well as all these steps, the series is drifting, not jumping.
    about_line, _ = remove_free_part(points, "relu")
    drifting = np.sum(weights * about_line**2) <= np.sum(residuals**2)
    return (starts[:1] if drifting else starts), measured


def _prune(
    points: Points, starts: Integers, price: float, shortest: int
) -> tuple[Integers, Floats]:
    """Keep the jumps that are worth the price, at their best places. Also gives the residuals."""
    y, weights = points.y, points.weights
    kept = starts[keep_jumps(*_run_means(y, weights, starts), price, shortest)]
    for _ in range(MOVES_PER_PASS):
        move_jumps(y, weights, kept, shortest)
    means, _ = _run_means(y, weights, kept)
    return kept, np.sqrt(weights) * (y - np.repeat(means, np.diff(kept, append=len(y))))


def _mostly_ramps(points: Points, starts: Integers) -> bool:
    """Whether, for most jumps, a straight line through the runs on each side fits better."""
    y, weights, lengths = points.y, points.weights, np.diff(starts, append=len(points.y))
    (means, masses), (centres, _) = (_run_means(v, weights, starts) for v in (y, points.t))
    time = points.t - np.repeat(centres, lengths)
    spread = np.add.reduceat(weights * time**2, starts)
    tilt = np.add.reduceat(weights * time * (y - np.repeat(means, lengths)), starts)
    mass, rise, gap = 1 / (1 / masses[:-1] + 1 / masses[1:]), np.diff(means), np.diff(centres)
    line_saving = (tilt[:-1] + tilt[1:] + mass * gap * rise) ** 2
    line_saving /= spread[:-1] + spread[1:] + mass * gap**2
    return bool(np.count_nonzero(line_saving > mass * rise**2) > len(rise) / 2)


def _short_run_variance(points: Points) -> float:
    differences = scaled_differences(points.y, points.weights, 1)
    return trimmed_variance(differences) or float(np.mean(differences**2))


def _long_run_variance(residuals: Floats, levels: int) -> float:
    n, df = len(residuals), 2 * levels - 1  # a jump's place was fitted, as well as its size
    variance = float(np.sum(residuals**2)) / max(n - df, 1)
    # One term sees the sawtooth that steps leave in a drift. More see a long tail in the noise.
    models = (fit_autoregression(residuals, df, most_terms) for most_terms in (1, LONG_TAIL_TERMS))
    estimate = max(variance, *(model.long_run_variance for model in models))
    return min(estimate, max(LONGEST_MEMORY * n, ALWAYS_NOISE) * variance)


def _run_means(y: Floats, weights: Floats, starts: Integers) -> tuple[Floats, Floats]:
    masses = np.add.reduceat(weights, starts)
    departures = y - np.repeat(y[starts], np.diff(starts, append=len(y)))
    return y[starts] + np.add.reduceat(weights * departures, starts) / masses, masses


def _tame_outliers(points: Points) -> tuple[Floats, int]:
    """The values, each kept near the median of five neighbours; and how long a level must last."""
    from scipy.ndimage import median_filter  # slow to import, and only needed here

    reach = WILD * math.sqrt(_short_run_variance(points))
    medians = median_filter(points.y, size=5, mode="mirror")
    tamed = np.clip(points.y, medians - reach, medians + reach)
    # Spiky noise makes clusters that pass for short levels. This kurtosis is 4 for normal noise.
    squares = ((tamed - medians) / (reach or 1)) ** 2
    kurtosis = np.mean(squares**2) / (np.mean(squares) ** 2 or 1)
    return tamed, int(max(SHORTEST_RUN, min(2 * (kurtosis - 3), len(tamed) / 10, 30)))
