"""Taming wild values, so that a few of them neither make a change-point nor hide one."""

from statistics import NormalDist

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from trendbook.inputs.arrays import Floats
from trendbook.inputs.points import Points
from trendbook.model import rules


def wild_excess(points: Points) -> Floats:
    """How far each wild value is from its neighbours' median, and zero for the rest.

    This is a Hampel filter. A value is wild if it is far for the series as a whole, and also by
    the median deviation of its neighbours (Hampel, 1974), which grows on a steep curve, at a jump
    and in a loud stretch.
    """
    from scipy.ndimage import median_filter  # slow to import, and only needed here

    observed, excess = points.observed, np.zeros(len(points.y))
    window = 2 * rules.SHORTEST_LEVEL - 1
    if len(observed.y) < window:
        return excess
    y = observed.y - usual_slope(observed) * observed.t
    medians = median_filter(y, window, mode="mirror")
    departures = y - medians
    usual = short_run_sd(y, observed.weights) / np.sqrt(observed.weights)
    far = np.flatnonzero(np.abs(departures) > rules.WILD * usual)
    neighbours = sliding_window_view(np.pad(y, window // 2, mode="reflect"), window)[far]
    nearby = np.median(np.abs(neighbours - medians[far, None]), axis=1) / NormalDist().inv_cdf(0.75)
    wild = far[np.abs(departures[far]) > rules.WILD * nearby]
    excess[points.positions[wild]] = departures[wild]
    return excess


def short_run_sd(y: Floats, weights: Floats) -> float:
    """The noise in a value of weight one, from its steps, but for the largest tenth of them."""
    steps = np.abs(np.diff(y)) / np.sqrt(1 / weights[1:] + 1 / weights[:-1])
    kept = 1 - 1 / rules.FEWEST_POINTS
    return float(np.quantile(steps, kept, method="lower")) / NormalDist().inv_cdf((1 + kept) / 2)


def usual_slope(observed: Points) -> float:
    """The median slope of stretches long enough to average noise, and too short for many jumps."""
    lag = max(int(len(observed.y) ** 0.5 / 2), 1)
    return float(
        np.median((observed.y[lag:] - observed.y[:-lag]) / (observed.t[lag:] - observed.t[:-lag]))
    )
