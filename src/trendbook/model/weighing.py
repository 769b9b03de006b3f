"""Weighing the candidates by their likelihood.

A fixed grid would be too coarse for a long series, whose weight sits in one small place. So each
round tries points around the heaviest of those tried so far, and each point's weight allows for
how hard its neighbourhood was searched. This is adaptive multiple importance sampling (Cornuet et
al., 2012), but on evenly spread points, so nothing is random.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.model.candidates import AR1, CYCLE, EVERY_NOISE, ODDS, SIDES, lean, make_candidates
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


CAREFUL, QUICK = Care(64, 2, 12, 20), Care(16, 1, 5, 3)


@dataclass(frozen=True)
class Weighed:
    """Candidates, and the log of each one's share of the evidence."""

    candidates: Any
    log_weights: Floats

    @property
    def evidence(self) -> float:
        return float(np.logaddexp.reduce(self.log_weights))

    @property
    def shares(self) -> Floats:
        return np.exp(self.log_weights - self.evidence)

    def sample(self, count: int) -> Any:
        """Candidates that stand for all with equal weight, from the smoothest to the roughest."""
        remembered = self.candidates["memory"] * (
            1 - self.candidates["white"] - self.candidates["quick_share"]
        )
        order = np.lexsort((remembered, self.candidates["tilt"], self.candidates["wiggles"]))
        places = np.searchsorted(self.shares[order].cumsum(), (np.arange(count) + 0.5) / count)
        return self.candidates[order[places]]

    @property
    def typical(self) -> Any:
        """The candidate of middling roughness."""
        return self.sample(1)[0]


def weigh(
    record: Record, noises: tuple[str, ...] = EVERY_NOISE, most_rounds: int = MOST_ROUNDS
) -> Weighed:
    """For a smooth trend."""
    families = [Family(record, "curve", noise, CAREFUL, leaning=True) for noise in noises]
    return weigh_families(families, most_rounds=most_rounds)


def weigh_families(
    families: list["Family"], rival: float = -math.inf, most_rounds: int = MOST_ROUNDS
) -> Weighed:
    """A family that was searched before goes on from where it stopped.

    The search ends early if its evidence has no hope of reaching the ``rival``.
    """
    going = [family for family in families if not family.batches]
    for _ in range(most_rounds):
        for family in going:
            family.try_more()
        log_weights = np.concatenate([family.log_weights for family in families])
        total = max(np.logaddexp.reduce(log_weights), rival)
        if not (going := [family for family in families if family.needs_more(total)]):
            break
    honest = [family for family in families if not family.stands_in_for_trend]
    if 0 < len(honest) < len(families):
        return weigh_families(honest, rival, most_rounds)
    candidates = np.concatenate([batch for family in families for batch in family.batches])
    return Weighed(candidates, log_weights)


class Family:
    """The search among the candidates with one shape of trend and one kind of noise.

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

    def try_more(self) -> None:
        from scipy.special import ndtr  # slow to import

        if self.batches:
            self.clouds.append(self._next_cloud())
        record, batch, (centre, spread) = self.record, self.care.batch, self.clouds[-1]
        normal = _normal_points(self.sides)[len(self.points) : batch * len(self.clouds)]
        new = centre + normal @ spread.T
        tried = make_candidates(ndtr(new), record.n, record.track.order, self.shape, self.noise)
        heights = log_likelihoods(record.track, record.columns, tried) - (new**2).sum(axis=1) / 2
        heights += _sized_like_the_data(record, tried) + math.log(ODDS[self.noise])
        heights += lean(tried["wiggles"], record.n, record.track.order) if self.leaning else 0
        self.points, self.heights = np.vstack([self.points, new]), np.append(self.heights, heights)
        self.batches.append(tried)
        self.log_weights = self.heights - _log_density(self.points, self.clouds) - math.log(batch)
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


def _sized_like_the_data(record: Record, candidates: Any) -> Floats:
    """Charge each free slope and break as if it were expected to be about the series' own size.

    The filter expects them to be FREE, which would make any of them look extravagant.
    """
    breaks, spacing = record.track.breaks, record.track.spacing
    lengths = np.add.reduceat(spacing[1:], np.append(0, np.flatnonzero(breaks == BEND)))
    slopes = math.log(FREE) / 2 + np.log(lengths).sum() if lengths.all() else 0.0
    return np.count_nonzero(breaks) * math.log(FREE) / 2 + (candidates["tilt"] > 0) * slopes


def _log_density(points: Floats, clouds: list[tuple[Floats, Floats]]) -> Floats:
    centres, spreads = (np.array(part) for part in zip(*clouds, strict=True))
    standard = np.linalg.inv(spreads) @ (points.T - centres[:, :, None])
    logs = -(standard**2).sum(axis=1) / 2 - np.log(np.linalg.det(spreads))[:, None]
    highest = logs.max(axis=0)
    return highest + np.log(np.exp(logs - highest).sum(axis=0))


@cache
def _normal_points(sides: int) -> Floats:
    """Multiples of irrational numbers, less their whole parts, fill a cube evenly."""
    from scipy.special import ndtri

    counts = np.arange(1, CAREFUL.batch * (CAREFUL.first_batches + MOST_ROUNDS) + 1)
    return ndtri(np.outer(counts, np.sqrt([2, 3, 5, 7][:sides])) % 1)
