"""The gain from one more change-point, at every date at once (de Jong and Penzer, 1998)."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Floats, Integers
from trendbook.model import rules
from trendbook.model.kalman import BEND, FREE
from trendbook.model.record import Record
from trendbook.model.regression import regress, whiten
from trendbook.model.smoothing import find_gains, forecast, pulls, stiffnesses

LEVEL = 0.95
# How far below the best a date's deviance may be, for that level (Siegmund, 1987). It is 7.35.
DATE_DEVIANCE = -2 * math.log(1 - math.sqrt(LEVEL))


def with_breaks(record: Record, kind: int, dates: Integers) -> Record:
    breaks = np.zeros(len(record.y), np.int8)
    breaks[dates] = kind
    return record.with_track(breaks=breaks)


@dataclass
class Profile:
    """For a new break at each point, beside those at ``dates``."""

    record: Record
    kind: int
    dates: Integers
    pull: Floats
    stiffness: Floats  # infinite where there can be no break
    variance: float

    @cached_property
    def savings(self) -> Floats:
        """In deviance. This is the square of the break's size over its standard error."""
        return self.pull**2 / self.stiffness / self.variance

    def stretch(self, number: int) -> slice:
        """The points between one of the standing breaks and the next."""
        start = self.dates[number - 1] if number else 0
        return slice(start, self.dates[number] if number < len(self.dates) else len(self.pull))

    def best(self, number: int) -> tuple[int, float]:
        """The best date in a stretch, and its gain once it has paid for its size."""
        stretch, t = self.stretch(number), self.record.points.t
        date = stretch.start + int(self.savings[stretch].argmax())
        information = self.stiffness[date]
        if self.kind == BEND and information < np.inf:
            before, after = t[date] - t[stretch.start], t[min(stretch.stop, len(t) - 1)] - t[date]
            information *= (self.record.unit / before + self.record.unit / after) ** 2
        return date, float(self.savings[date] - np.log(information))


def profile(record: Record, kind: int, dates: Integers, candidate: Any) -> Profile:
    track = with_breaks(record, kind, dates).track
    gains = find_gains(track, candidate)
    direction = np.eye(4)[kind - 1 : kind].copy()

    def pull_of(values: Floats) -> Floats:
        return pulls(gains, forecast(gains, np.ascontiguousarray(values))[0], direction)

    pull, stiffness = pull_of(record.y), stiffnesses(gains, direction)
    unspanned = stiffness / FREE**0.5 + FREE**-0.5 / 100
    if len(record.offsets):  # the regressors would give way to a break, and take part of it
        coefficients, root = regress(whiten(gains, record.columns.T))
        theirs = np.array([pull_of(column) for column in record.columns.T[:-1]])
        pull -= coefficients @ theirs
        stiffness -= ((root.T @ theirs) ** 2).sum(axis=0)
    stiffness[(track.sizes == 0) | ~(stiffness > unspanned)] = np.inf
    stiffness[_too_near(record.points.positions, dates)] = np.inf
    return Profile(record, kind, dates, pull, stiffness, candidate["variance"])


def _too_near(seen: Integers, dates: Integers) -> Integers:
    """The points at which a break would leave too few values between it and another, or an end."""
    edges = np.append(np.searchsorted(seen, dates), [0, len(seen)])
    near = np.add.outer(edges, np.arange(1 - rules.SHORTEST_LEVEL, rules.SHORTEST_LEVEL))
    return seen[np.clip(near, 0, len(seen) - 1)]
