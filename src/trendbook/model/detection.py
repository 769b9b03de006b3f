"""Change-points from start to finish: first guesses, the search, and how well each is known."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Floats, Integers
from trendbook.inputs.points import Points
from trendbook.model import rules
from trendbook.model.bands import critical_value
from trendbook.model.breaks import Search, Trial, take_turns
from trendbook.model.kalman import BEND, FREE, JUMP
from trendbook.model.loudness import judge_loudness
from trendbook.model.noise import spectrum
from trendbook.model.outliers import short_run_sd, usual_slope, wild_excess
from trendbook.model.profiles import Profile, profile, with_breaks
from trendbook.model.record import Record
from trendbook.model.regression import regress, whiten
from trendbook.model.seasons import Beside, Regressors, choose_regressors
from trendbook.model.smooth import fit_model
from trendbook.model.smoothing import find_gains
from trendbook.solvers.path import remove_free_part, solve_path
from trendbook.solvers.segments import keep_jumps, move_jumps
from trendbook.solvers.solutions import Broken, Solution
from trendbook.solvers.step_lasso import step_lasso

LEVEL = 0.95
# How far below the best a date's deviance may be, for that level (Siegmund, 1988). It is 7.35.
DATE_DEVIANCE = -2 * math.log(1 - math.sqrt(LEVEL))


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
            background = _smooth_fit(self.rest, "ridge").trend
        else:
            observed, basis = self.rest.observed, "step" if self.shape == "flat" else "relu"
            residuals, slope = remove_free_part(observed, basis)
            background = observed.y[0] - residuals[0] + slope * (self.rest.t - observed.t[0])
        trend = background + self.changes
        return Broken(self.rest, trend, self.dates[0], self.sizes[0], self.shape != "flat")


def detect(
    points: Points, basis: str, cycles: dict[float, str], covariates: dict[Any, Floats], *, strict: bool = True
) -> Detection:
    kind = JUMP if basis == "step" else BEND
    regressors = choose_regressors(points, cycles, covariates)
    excess = wild_excess(points.less(sum(regressors.parts(regressors.first_guess))))
    if excess.any():
        points = points.less(excess)
        regressors = choose_regressors(points, cycles, covariates)
    del excess

    record = regressors.record(points, 2, in_blocks=False, take_out_line=kind == BEND)
    best = _search(Search(record, kind, strict), regressors)
    loudness = judge_loudness(with_breaks(record, kind, best.dates), best.weighed.typical)
    if loudness is not None:
        record = record.with_track(loudness=loudness)
        best = _search(Search(record, kind, strict), regressors)
    return _measure(points, record, kind, best, regressors)


def _search(search: Search, regressors: Regressors) -> Trial:
    """The LASSO proposes. From no breaks at all, many jumps would pass for slow noise."""
    record, seen = search.record, search.record.points.positions
    y = (
        record.y
        - record.columns[:, :-1] @ regressors.first_guess[regressors.known :] / record.scale
    )
    variances = record.track.sizes[seen] ** 2 * record.track.loudness[seen]
    observed = Points(y[seen], 1 / variances, record.points.t[seen])
    if len(seen) < 2 * rules.SHORTEST_LEVEL:  # there is no room for a break
        return search.run(seen[:0])
    if search.kind == BEND:
        return search.run(seen[_smooth_fit(observed, "lasso").knots])
    level = observed.less(usual_slope(observed) * observed.t)
    sd = max(short_run_sd(level.y, level.weights), 1 / FREE)
    tilted = np.ptp(observed.y - level.y) > sd
    proposals = (_plain_jumps(points, sd, search.price) for points in (observed, level)[: 1 + bool(tilted)])
    return search.run(seen[min(proposals, key=lambda proposal: proposal[0])[1]])


def _smooth_fit(points: Points, penalty: str) -> Solution:
    lam = fit_model(points, 2, {}, {}).best_lam(points, "relu", penalty)
    return next(solve_path(points, [lam], "relu", penalty))


def _plain_jumps(observed: Points, sd: float, price: float) -> tuple[float, Integers]:
    """Those of the step LASSO's many jumps that pay in independent noise, after their total cost."""
    y, weights = observed.y, observed.weights

    def levels(starts: Integers) -> tuple[Floats, Floats]:
        masses = np.add.reduceat(weights, starts)
        return np.add.reduceat(weights * y, starts) / masses, masses

    starts = step_lasso(y, weights, 2 * sd)[0]  # a pull of one SD makes a jump, so none is missed
    for _ in range(2):  # a jump in its best place may make its neighbour needless
        starts = starts[keep_jumps(*levels(starts), price * sd**2)]
        move_jumps(y, weights, starts)
    residuals = y - np.repeat(levels(starts)[0], np.diff(starts, append=len(y)))
    return weights @ residuals**2 / sd**2 + price * len(starts), starts[1:]


def _measure(
    points: Points, record: Record, kind: int, best: Trial, regressors: Regressors
) -> Detection:
    candidate, rows = best.weighed.typical, []
    critical = critical_value(LEVEL, candidate["noise_df"])
    for lifted in take_turns(best.dates, candidate):
        found = profile(record, kind, np.setdiff1d(best.dates, lifted), candidate)
        rows += [_intervals(found, date, critical) for date in lifted]
    table = np.array(sorted(rows)).reshape(-1, 6).T
    dates, sizes = table[:3].astype(np.int64), table[3:] * record.scale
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
        track = with_breaks(record, kind, best.dates).track
        gains = find_gains(track, candidate, (FREE, candidate["tilt"]), keep_rows=False)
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
