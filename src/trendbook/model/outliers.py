"""Taming wild values, so that a few of them neither make a change-point nor hide one."""

from statistics import NormalDist

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.inputs.points import Points
from trendbook.model import rules


def wild_excess(points: Points) -> Floats:
    """How far each value lies beyond the reach of its neighbours' median (Hampel, 1974)."""
    from scipy.ndimage import median_filter  # slow to import, and only needed here

    observed, excess = points.observed, np.zeros(len(points.y))
    window = 2 * rules.SHORTEST_LEVEL - 1
    if len(observed.y) < window:
        return excess
    y, sizes = observed.y - usual_slope(observed) * observed.t, observed.weights**-0.5
    departures = y - median_filter(y, window, mode="mirror")
    # On a steep curve, or in a loud stretch, the neighbours themselves are further apart.
    steps = np.abs(np.diff(y, prepend=y[1]))
    nearby = median_filter(steps, 2 * window + 1, mode="mirror") / NormalDist(0, 2**0.5).inv_cdf(
        0.75
    )
    reach = rules.WILD * np.maximum(short_run_sd(y, observed.weights) * sizes, nearby)
    excess[points.positions] = departures - np.clip(departures, -reach, reach)
    return excess


def short_run_sd(y: Floats, weights: Floats) -> float:
    """The noise in a value of weight one, from its steps, but for the largest tenth of them."""
    steps = np.abs(np.diff(y)) / np.sqrt(1 / weights[1:] + 1 / weights[:-1])
    kept = 1 - 1 / rules.FEWEST_POINTS
    return float(np.quantile(steps, kept, method="lower")) / NormalDist().inv_cdf((1 + kept) / 2)


def usual_slope(observed: Points) -> float:
    """The median slope over stretches long enough to average noise, and too short for many jumps."""
    lag = max(int(len(observed.y) ** 0.5 / 2), 1)
    return float(
        np.median((observed.y[lag:] - observed.y[:-lag]) / (observed.t[lag:] - observed.t[:-lag]))
    )
