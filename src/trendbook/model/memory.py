"""How long the noise remembers, judged before the trend is known."""

import math

import numpy as np

from trendbook.inputs.arrays import ROUNDING, Floats
from trendbook.inputs.points import Points
from trendbook.model.noise import FEWEST_LAGS, scaled_differences, trimmed_variance
from trendbook.solvers.solutions import Smooth

FORGOTTEN = 0.05  # a correlation too small for a fit to profit from
STILL_CORRELATED = 0.17  # more than chance leaves where the noise should have been forgotten
# Weakly correlated noise often has a longer tail than AR(1) gives it. So the memory is at least
# this many points, between these lag-1 correlations.
MARGIN_RHOS, MARGIN_POINTS = (0.05, 0.17), (1, 4.5)
# Bandwidths, in points, of the smoothers that take the trend out.
USUAL_BANDWIDTH, CLOSE_BANDWIDTH = 10, 2.5
CLEAN_RHO = 0.4  # a close fit leaves less correlation than this, unless the noise itself is slow


def noise_memory(observed: Points, look_further: bool) -> tuple[float, float]:
    """The noise's lag-1 correlation, and how many points it takes to be forgotten.

    Sharp changes pass for slow noise at longer lags, so ``look_further`` is for smooth trends only.
    """
    rho = _correlation(observed, 1, USUAL_BANDWIDTH)
    memory = _memory_from(rho)
    # If a strong correlation lingers that far out, the noise is slower than it first looked.
    while look_further and 2 <= memory < len(observed.y):
        lag = round(memory)
        lingering = _correlation(observed, lag, max(USUAL_BANDWIDTH, 1.25 * lag))
        if lingering < STILL_CORRELATED:
            break
        memory = lag * _lags_to_forget(lingering)

    clean_rho = _under_a_clean_curve(observed, memory) if memory > 2 * CLOSE_BANDWIDTH else None
    return (rho, memory) if clean_rho is None else (clean_rho, _memory_from(clean_rho))


def _under_a_clean_curve(observed: Points, memory: float) -> float | None:
    """The lag-1 correlation, if the "slow noise" is really a quick, clean curve.

    That is so when it makes up most of the series, and a close fit follows nearly all of it.
    """
    discarded = np.var(_detrended(observed, min(memory, len(observed.y) / 10)))
    left = np.var(_detrended(observed, CLOSE_BANDWIDTH))
    if discarded < np.var(observed.y) / 2 or left > discarded / 4:
        return None
    rho = _correlation(observed, 1, CLOSE_BANDWIDTH) if left > 1e-3 * discarded else 0.0
    return rho if rho < CLEAN_RHO else None


def _correlation(observed: Points, lag: int, bandwidth: float) -> float:
    """The noise's correlation between points ``lag`` apart. A negative one counts as zero.

    With AR(1) noise, differences three lags apart have ``1 + rho + rho**2`` times the variance of
    differences one lag apart, and a trend hardly shows in either. What does show inflates the
    ratio: a steep slope in the raw series, a jump in a detrended one. So believe the smaller.
    """
    if len(observed.y) < FEWEST_LAGS * lag:
        return 0.0
    rounding = (4 * ROUNDING * np.abs(observed.y).max()) ** 2 * observed.heaviest
    ratios = []
    for y in (observed.y, _detrended(observed, bandwidth)):
        near, far = (
            trimmed_variance(scaled_differences(y, observed.weights, h)) for h in (lag, 3 * lag)
        )
        ratios.append(far / near if near > rounding else 1.0)
    return float(np.sqrt(np.clip(min(ratios), 1, 3) - 0.75) - 0.5)  # the root of that quadratic


def _detrended(observed: Points, bandwidth: float) -> Floats:
    step = float(np.ptp(observed.t)) / (len(observed.y) - 1)
    lam = (bandwidth * step) ** 4 * observed.weights.mean() / step
    return observed.y - Smooth(observed, lam, "relu").trend


def _memory_from(rho: float) -> float:
    return max(_lags_to_forget(rho), float(np.interp(rho, MARGIN_RHOS, MARGIN_POINTS)))


def _lags_to_forget(rho: float) -> float:
    return math.log(FORGOTTEN) / math.log(min(max(rho, 1e-9), 1 - 1e-9))
