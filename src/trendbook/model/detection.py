"""Change-points from start to finish: first guesses, the search, and how well each is known."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Floats, Integers
from trendbook.inputs.points import Points
from trendbook.model.bands import critical_value
from trendbook.model.breaks import Search, Trial, take_turns
from trendbook.model.kalman import BEND, FREE, JUMP
from trendbook.model.loudness import judge_loudness
from trendbook.model.noise import spectrum
from trendbook.model.outliers import wild_excess
from trendbook.model.profiles import DATE_DEVIANCE, LEVEL, Profile, profile, with_breaks
from trendbook.model.proposals import propose
from trendbook.model.record import Record
from trendbook.model.regression import regress, whiten
from trendbook.model.seasons import Beside, Regressors, choose_regressors
from trendbook.model.smooth import default_fit
from trendbook.model.smoothing import find_gains
from trendbook.solvers.path import remove_free_part
from trendbook.solvers.solutions import Broken


@dataclass(frozen=True)
class Detection:
    """Dates are numbered among the series' points."""

    dates: Integers  # rows for the best date, the earliest and the latest
    sizes: Floats  # rows for the best size, the lower end and the upper end
    changes: Floats  # the sum of the jumps or bends, at each point
    rest: Points  # the series less those, the season, the covariates and any wild excess
    shape: str
    beside: Beside
    long_run_sd: float

    def solution(self) -> Broken:
        """The changes, on their background."""
        if self.shape == "curve":
            background = default_fit(self.rest, "ridge").trend
        else:
            observed, basis = self.rest.observed, "step" if self.shape == "flat" else "relu"
            residuals, slope = remove_free_part(observed, basis)
            background = observed.y[0] - residuals[0] + slope * (self.rest.t - observed.t[0])
        trend = background + self.changes
        return Broken(self.rest, trend, self.dates[0], self.sizes[0], self.shape != "flat")


def detect(
    points: Points,
    basis: str,
    cycles: dict[float, str],
    covariates: dict[Any, Floats],
    *,
    strict: bool = True,
) -> Detection:
    """If not ``strict``, the changes only need to improve a fit, and their dates may be rough."""
    kind = JUMP if basis == "step" else BEND
    regressors = choose_regressors(points, cycles, covariates)
    excess = wild_excess(points.less(sum(regressors.parts(regressors.first_guess))))
    if excess.any():
        points = points.less(excess)
        regressors = choose_regressors(points, cycles, covariates)
    del excess

    record = regressors.record(points, 2, in_blocks=not strict, take_out_line=kind == BEND)
    guess = regressors.first_guess[regressors.known :] / record.scale
    search = Search(record, kind, strict)
    best = search.run(propose(record, kind, guess, search.price))
    plain = search.without_doubtful_breaks(best)  # which might be hiding a loud stretch
    loudness = judge_loudness(with_breaks(record, kind, plain.dates), plain.weighed.typical)
    if loudness is not None:
        record = record.with_track(loudness=loudness)
        search = Search(record, kind, strict)
        best = search.run(propose(record, kind, guess, search.price))
    return _measure(points, record, kind, best, regressors)


def _measure(
    points: Points, record: Record, kind: int, best: Trial, regressors: Regressors
) -> Detection:
    candidate, rows = best.weighed.typical, []
    critical = critical_value(LEVEL, candidate["noise_df"])
    for lifted in take_turns(best.dates, candidate):
        found = profile(record, kind, np.setdiff1d(best.dates, lifted), candidate)
        rows += [_intervals(found, date, critical) for date in lifted]
        del found
    table = np.array(sorted(rows)).reshape(-1, 6).T
    # Breaks that were lifted out together blur each other a little, so size them all in place.
    in_place = FREE * profile(record, kind, best.dates, candidate).pull[best.dates]
    dates, sizes = table[:3].astype(np.int64), (table[3:] - table[3] + in_place) * record.scale
    if record.starts is not None:  # a visit is dated by its first reading
        dates = np.append(points.positions[0], record.starts[1:])[dates]

    changes = np.zeros(len(points.y))
    if kind == JUMP:
        changes[dates[0]] = sizes[0]
        observed = np.cumsum(changes)[points.positions]
        changes = observed if points.complete else np.interp(points.t, points.observed.t, observed)
    else:
        sizes /= record.unit
        changes[dates[0] + 1] = sizes[0]
        changes = np.cumsum(np.cumsum(changes) * np.append(0, points.spacing))

    estimates = errors = np.empty(0)
    if len(record.offsets):
        gains = find_gains(with_breaks(record, kind, best.dates).track, candidate)
        estimates, root = regress(whiten(gains, record.columns.T))
        errors = np.sqrt(candidate["variance"] * (root**2).sum(axis=1))
    beside = regressors.beside(
        record.scale * estimates, record.scale * errors, candidate["noise_df"]
    )

    # A curve with less than one wiggle cannot be told from a line.
    shape = "curve" if candidate["wiggles"] > 1 else "line" if candidate["tilt"] else "flat"
    power = candidate["variance"] * spectrum(candidate, np.ones(1, complex))[0]
    sd = record.scale * math.sqrt(power * np.median(record.points.observed.weights))
    return Detection(dates, sizes, changes, points.less(changes + beside.total), shape, beside, sd)


def _intervals(found: Profile, date: int, critical: float) -> tuple[float, ...]:
    """Profile-likelihood intervals, so that doubt about the date widens that about the size."""
    stretch = found.stretch(int(np.searchsorted(found.dates, date)))
    savings = np.minimum(found.savings[stretch], found.savings[date])
    near = stretch.start + np.flatnonzero(savings >= found.savings[date] - DATE_DEVIANCE)
    near = np.union1d(near[np.isfinite(found.stiffness[near])], date)
    room = critical**2 - np.maximum(found.savings[date] - found.savings[near], 0)
    sizes = found.pull[near] / found.stiffness[near]
    reach = np.sqrt(np.maximum(room, 0) * found.variance / found.stiffness[near])
    lower, upper = (sizes - reach)[room >= 0].min(), (sizes + reach)[room >= 0].max()
    return date, near[0], near[-1], found.pull[date] / found.stiffness[date], lower, upper
