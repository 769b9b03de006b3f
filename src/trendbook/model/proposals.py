"""The LASSO proposes the first change-points. From none, many jumps would pass for slow noise."""

import math

import numpy as np

from trendbook.inputs.arrays import Floats, Integers
from trendbook.inputs.points import Points
from trendbook.model import rules
from trendbook.model.kalman import BEND, FREE
from trendbook.model.outliers import short_run_sd, usual_slope
from trendbook.model.record import Record
from trendbook.model.smooth import default_fit
from trendbook.solvers.segments import keep_jumps, move_jumps
from trendbook.solvers.solutions import Steps


def propose(record: Record, kind: int, coefficients: Floats, price: float) -> Integers:
    """Dates for the series less its regressors, which are taken to have these coefficients."""
    seen, track = record.points.positions, record.track
    if len(seen) < 2 * rules.SHORTEST_LEVEL:  # there is no room for a break
        return seen[:0]
    y = record.y - record.columns[:, :-1] @ coefficients
    variances = track.sizes[seen] ** 2 * track.loudness[seen]
    observed = Points(y[seen], 1 / variances, record.points.t[seen])
    if kind == BEND:
        return seen[default_fit(observed, "lasso").knots]

    rise = usual_slope(observed) * (observed.t - observed.t[0])
    level = observed.less(rise)
    sd = max(short_run_sd(level.y, level.weights), 1 / FREE)
    versions = [observed, level] if abs(rise[-1]) > sd else [observed]
    proposals = [_plain_jumps(version, sd, price) for version in versions]
    return seen[min(proposals, key=lambda proposal: proposal[1])[0]]


def _plain_jumps(observed: Points, sd: float, price: float) -> tuple[Integers, float]:
    """Those of the step LASSO's many jumps that pay in independent noise, and the total cost."""
    y, weights = observed.y, observed.weights

    def levels(starts: Integers) -> tuple[Floats, Floats]:
        masses = np.add.reduceat(weights, starts)
        return np.add.reduceat(weights * y, starts) / masses, masses

    # Any jump that is worth its price pulls harder than this lam holds.
    starts = np.append(0, Steps(observed, sd * math.sqrt(price)).knots)
    count = len(y) + 1
    while len(starts) < count:  # a jump in its best place may make its neighbour needless
        count, starts = len(starts), starts[keep_jumps(*levels(starts), price * sd**2)]
        move_jumps(y, weights, starts)
    residuals = y - np.repeat(levels(starts)[0], np.diff(starts, append=len(y)))
    return starts[1:], float(weights @ residuals**2) / sd**2 + price * len(starts)
