"""Searching one family of candidates for those that carry its weight.

A fixed grid would be too coarse for a long series, whose weight sits in one small place. So each
round tries points around the heaviest of those tried so far, and each point's weight allows for
how hard its neighbourhood was searched. This is adaptive multiple importance sampling (Cornuet et
al., 2012), but on evenly spread points, so nothing is random.
"""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.inputs.compiling import compiled
from trendbook.model import rules
from trendbook.model.candidates import AR1, CYCLE, ODDS, SIDES, lean, make_candidates
from trendbook.model.kalman import BEND, FREE
from trendbook.model.likelihood import log_likelihoods
from trendbook.model.record import Record

MOST_ROUNDS = 24
PRESSED = 2  # on the normal scale: in the last fortieth of a side of the cube
# The wiggles that suited a poor guess at the noise may not suit a good one, so all are tried again.
ROUNDS_PER_FRESH_LOOK = 7


class Care(NamedTuple):
    """How accurately the average over a family's candidates is computed."""

    batch: int  # points in a round
    first_batches: int
    leaders: int  # points that steer the next round
    enough: float  # the effective number of points at which to stop


CAREFUL, QUICK, ROUGH = Care(64, 2, 12, 12), Care(16, 1, 5, 3), Care(32, 1, 1, 1)


class Family:
    """The candidates with one shape of trend and one kind of noise.

    It works on the normal scale, on which the cube is a standard normal cloud.
    """

    def __init__(
        self, record: Record, shape: str, noise: str, care: Care, leaning: bool = False
    ) -> None:
        self.record, self.shape, self.noise = record, shape, noise
        self.care, self.leaning = care, leaning
        self.sides = sides = SIDES[noise] + (shape == "curve")
        # Each batch is drawn from a cloud, given by its centre and its Cholesky factor.
        self.clouds = [(np.zeros(sides), np.eye(sides))] * care.first_batches
        self.points, self.heights, self.log_weights = np.empty((0, sides)), np.empty(0), np.empty(0)
        self.batches: list[Any] = []
        sloped = shape != "flat" and record.track.order == 2
        self.log_prior = math.log(ODDS[noise]) + _sized_like_the_data(record, sloped)

    def try_more(self) -> None:
        from scipy.special import ndtr  # slow to import

        if self.batches:
            self.clouds.append(self._next_cloud())
        record, batch, (centre, spread) = self.record, self.care.batch, self.clouds[-1]
        normal = _normal_points(self.sides)[len(self.points) : batch * len(self.clouds)]
        new = centre + normal @ spread.T
        tried = make_candidates(ndtr(new), record.n, record.track.order, self.shape, self.noise)
        heights = log_likelihoods(record.track, record.columns, tried) - (new**2).sum(axis=1) / 2
        heights += self.log_prior
        if self.leaning:
            heights += rules.WARY_LEAN * lean(tried["wiggles"], record.n, record.track.order)
        self.points, self.heights = np.vstack([self.points, new]), np.append(self.heights, heights)
        self.batches.append(tried)
        searched = _log_density(self.points, *map(np.array, zip(*self.clouds, strict=True)))
        self.log_weights = self.heights - searched - math.log(batch)
        self.last_leader, self.top = np.sort(self.log_weights)[[-self.care.leaders, -1]]
        weights = np.exp(self.log_weights - self.top)
        self.log_sum = self.top + math.log(weights.sum())
        self.log_squares = 2 * self.top + math.log(weights @ weights)

    def needs_more(self, total: float) -> bool:
        """Whether a few of its points carry much of the total weight, or soon might."""
        # The leaders' spread shows roughly how much higher the search might still climb.
        hope = self.top - self.last_leader
        effective = 2 * max(self.log_sum, total - hope) - self.log_squares
        return effective < math.log(self.care.enough) and len(self.batches) < MOST_ROUNDS

    @property
    def stands_in_for_trend(self) -> bool:
        """Whether its noise is only doing what the rules keep from a trend, or keep for one.

        That shows as a cycle pressed against the slowest allowed, or as a long memory beside a
        trend that is pressed against the most wiggles. A clean, slow wave gives both.
        """
        centre = np.exp(self.log_weights - self.log_sum) @ self.points
        if self.noise == CYCLE:
            return bool(centre[2] < -PRESSED)
        return self.noise == AR1 and self.leaning and bool(centre[-1] > PRESSED)

    def _next_cloud(self) -> tuple[Floats, Floats]:
        weights = np.exp(np.minimum(self.log_weights - self.last_leader, 0))
        weights /= weights.sum()
        centre = weights @ self.points
        departures = self.points - centre
        step = centre - self.clouds[-1][0] if len(self.batches) > 1 else 0 * centre
        # Wider than the leaders, most of all along their way, or it would close in too soon.
        covariance = 1.5 * (weights * departures.T) @ departures + 3 * np.outer(step, step)
        if self.shape == "curve" and len(self.batches) % ROUNDS_PER_FRESH_LOOK == 0:
            covariance[-1], covariance[:, -1], centre[-1] = 0, 0, 0
            covariance[-1, -1] = 1
        return centre, np.linalg.cholesky(covariance + np.eye(self.sides) / FREE)


def _sized_like_the_data(record: Record, sloped: bool) -> float:
    """Charge each free slope and break as if it were expected to be about the series' own size.

    The filter expects them to be FREE, which would make any of them look extravagant.
    """
    breaks, spacing = record.track.breaks, record.track.spacing
    lengths = np.add.reduceat(spacing[1:], np.append(0, np.flatnonzero(breaks == BEND)))
    slopes = math.log(FREE) / 2 + np.log(lengths).sum() if lengths.all() else 0.0
    return np.count_nonzero(breaks) * math.log(FREE) / 2 + sloped * slopes


@compiled
def _log_density(points: Floats, centres: Floats, spreads: Floats) -> Floats:
    """Of all the clouds together."""
    densities, standard = np.zeros(len(points)), np.empty(points.shape[1])
    for cloud in range(len(centres)):
        for point in range(len(points)):
            squares, volume = 0.0, 1.0
            for i in range(len(standard)):
                rest = points[point, i] - centres[cloud, i]
                for j in range(i):
                    rest -= spreads[cloud, i, j] * standard[j]
                standard[i] = rest / spreads[cloud, i, i]
                squares, volume = squares + standard[i] ** 2, volume * spreads[cloud, i, i]
            densities[point] += math.exp(-squares / 2) / volume
    return np.log(densities)


@cache
def _normal_points(sides: int) -> Floats:
    """Multiples of irrational numbers, less their whole parts, fill a cube evenly."""
    from scipy.special import ndtri

    counts = np.arange(1, CAREFUL.batch * (CAREFUL.first_batches + MOST_ROUNDS) + 1)
    return ndtri(np.outer(counts, np.sqrt([2, 3, 5, 7][:sides])) % 1)
