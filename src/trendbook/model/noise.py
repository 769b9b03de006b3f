"""How large the noise is: from differences, or from a fit's residuals."""

import math
from dataclasses import dataclass

import numpy as np

from trendbook.inputs.arrays import Floats

OUTLIER = 4  # standard deviations
FEWEST_LAGS = 10  # a series must be this many lags long to show a correlation


def scaled_differences(y: Floats, weights: Floats, lag: int) -> Floats:
    """Differences that would each have the variance of one unit-weight value, if independent."""
    return (y[lag:] - y[:-lag]) / np.sqrt(1 / weights[lag:] + 1 / weights[:-lag])


def trimmed_variance(values: Floats) -> float:
    """The mean square, without the few huge values that jumps leave."""
    sizes = np.abs(values)
    spread = np.quantile(sizes, 0.9) / 1.645  # the standard deviation, if they are normal
    return float(np.mean(sizes[sizes <= OUTLIER * spread] ** 2))


@dataclass(frozen=True)
class Autoregression:
    """Noise in which each value is a mix of the last few, plus a fresh shock."""

    terms: Floats
    shock_variance: float

    def spectrum(self, frequencies: Floats) -> Floats:
        """The noise's power at each frequency, in radians per point."""
        echo = np.polyval(np.append(-self.terms[::-1], 1), np.exp(-1j * frequencies))
        return self.shock_variance / np.abs(echo) ** 2

    @property
    def long_run_variance(self) -> float:
        """n times the variance of a mean of n values, when n is large."""
        return float(self.spectrum(np.zeros(1))[0])


def fit_autoregression(residuals: Floats, df: float, most_terms: int) -> Autoregression:
    """The noise behind the residuals of a fit with ``df`` degrees of freedom.

    Akaike's criterion chooses the number of terms.
    """
    n = len(residuals)
    lags = range(min(most_terms, n // FEWEST_LAGS) + 1)
    covariances = np.array([np.einsum("i,i", residuals[h:], residuals[: n - h]) for h in lags]) / n
    if covariances[0] == 0:
        return Autoregression(np.empty(0), 0.0)

    def yule_walker(order: int, known: Floats) -> Autoregression:
        among = known[np.abs(np.subtract.outer(np.arange(order), np.arange(order)))]
        terms = np.linalg.solve(among, known[1 : order + 1]).astype(float)
        return Autoregression(terms, max(known[0] - terms @ known[1 : order + 1], 1e-12 * known[0]))

    model = min(
        (yule_walker(order, covariances) for order in lags),
        key=lambda ar: n * math.log(ar.shock_variance) + 2 * len(ar.terms),
    )
    # The fit took some slow noise with it, which lowered every covariance alike. Put that back.
    for _ in range(2):
        taken = min(model.long_run_variance * df / n, covariances[0])
        model = yule_walker(len(model.terms), covariances + taken)
    return model
