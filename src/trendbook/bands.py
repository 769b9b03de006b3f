"""Confidence bands for ridge trends.

A smooth fit is biased wherever the truth curves. So the band is built round a somewhat less smooth
fit, whose bias is small beside its noise, and is then stretched to hold the fit itself.
"""

import math
import numbers

import numpy as np

from trendbook.crossval.scores import Scores
from trendbook.inputs.arrays import Floats
from trendbook.inputs.points import Points
from trendbook.model.noise import Autoregression, fit_autoregression
from trendbook.solvers.path import FREE_COLUMNS
from trendbook.solvers.solutions import Smooth

FEWEST_POINTS = 10
MOST_AR_TERMS = 13  # enough to see a yearly cycle in monthly data
# The less smooth fit has this many times the wiggles of the fit itself, and then this many more.
WIGGLE_FACTOR, EXTRA_WIGGLES = 1.2, 1.5
BIAS_ALLOWANCE = 1.1  # on the variance, for the bias that even the less smooth fit has
NARROW_DEFEAT = 8  # in units of the variance of the series' mean
BANDWIDTHS_PER_DF = {"relu": math.sqrt(8), "step": 2.0}


def check_band(points: Points, level: float, simultaneous: bool) -> None:
    if not isinstance(level, numbers.Real) or not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level!r}.")
    if not isinstance(simultaneous, bool | np.bool_):
        raise TypeError(f"simultaneous must be True or False, not {simultaneous!r}.")
    if len(points.positions) < FEWEST_POINTS:
        raise ValueError(f"A band needs at least {FEWEST_POINTS} observed points to judge noise.")


class Bands:
    """Everything about a fit's bands that does not depend on their level."""

    def __init__(self, fit: Smooth, default: Scores) -> None:
        points, basis = fit.points, fit.basis
        n, steps = len(points.observed.y), float(np.ptp(points.observed.t))
        # A closer fit than the default would leave too little of the noise in its residuals.
        noise = _residual_noise(Smooth(points, max(fit.lam, default.best_lam), basis))
        rival = _closest_rival(
            default, NARROW_DEFEAT * noise.long_run_variance / points.weights.sum()
        )

        # A fit's bandwidth, in steps, is (lam / density) ** (1 / power).
        density, power = points.weights.sum() / steps, 2 * FREE_COLUMNS[basis]
        own, rivals = ((lam / density) ** (1 / power) for lam in (fit.lam, rival))
        bandwidth = _narrower(own, rivals, one_df=steps / BANDWIDTHS_PER_DF[basis])
        closer = Smooth(points, density * bandwidth**power, basis)

        passed = _variance_passed(noise, bandwidth * n / steps, power, n)
        self.trend, self.centre = fit.trend, closer.trend
        self.sd = np.sqrt(BIAS_ALLOWANCE * passed * closer.variances())
        self.noise_df = max(n - fit.df, n / 2) / (1 + 2 * len(noise.terms))
        # How far the errors' direction turns, in radians, from one end of the series to the other.
        turns = steps / max(bandwidth, 1e-9) if basis == "relu" else 2 * math.sqrt(n * closer.df)
        self.turns = min(turns, 2 * n)

    def edges(self, level: float, simultaneous: bool) -> tuple[Floats, Floats]:
        """The lower and upper edge at each of the fit's points."""
        reach = self.sd * critical_value(level, self.turns if simultaneous else 0, self.noise_df)
        return np.minimum(self.centre - reach, self.trend), np.maximum(
            self.centre + reach, self.trend
        )


def _narrower(own: float, rivals: float, one_df: float) -> float:
    """The bandwidth of the less smooth fit. ``one_df`` is the bandwidth that gives one wiggle."""
    own = min(own, one_df)
    narrower = own / (WIGGLE_FACTOR + EXTRA_WIGGLES * own / one_df)
    # Faint wiggles may have lost the cross-validation only narrowly. Leave room for them too.
    return float(np.clip(rivals, narrower / 3, narrower))


def _variance_passed(noise: Autoregression, bandwidth: float, power: int, n: int) -> float:
    """Only noise that gets through the smoother matters, so weigh its spectrum by the gain."""
    frequencies = np.geomspace(0.01 / n, np.pi, 1000)
    gain = 1 / (1 + (2 * np.sin(frequencies / 2) * bandwidth) ** power)
    widths = np.gradient(frequencies)
    return float(np.sum(widths * gain**2 * noise.spectrum(frequencies)) / np.sum(widths * gain))


def _residual_noise(fit: Smooth) -> Autoregression:
    """The noise in a value of weight one, judged from this fit's residuals."""
    points = fit.points
    residuals = (np.sqrt(points.weights) * (points.y - fit.trend))[points.positions]
    # Residuals lose trace(2S - SS) degrees of freedom, which is about 1.25 trace(S).
    return fit_autoregression(residuals, 1.25 * fit.df, MOST_AR_TERMS)


def _closest_rival(scores: Scores, margin: float) -> float:
    """The smallest lam whose error is within ``margin`` of the best, short of a flat floor."""
    near = scores.errors <= scores.errors[scores.best] + margin
    return scores.best_lam if near[0] else float(scores.lams[near.argmax()])


def critical_value(level: float, turns: float, noise_df: float) -> float:
    """The c at which starting outside +-c, or crossing it later, has chance ``1 - level``."""
    from scipy.optimize import brentq  # slow to import, and only bands need them
    from scipy.special import stdtr

    def excess(c: float) -> float:
        crossings = turns / math.pi * (1 + c * c / noise_df) ** (-noise_df / 2)
        return 2 * stdtr(noise_df, -c) + crossings - (1 - level)

    return float(brentq(excess, 0, 1e30, maxiter=500))
