"""Weighing the candidates by their likelihood.

A fixed grid would be too coarse for a long series, whose weight sits in one small place. So each
round tries points around the heaviest of those tried so far, and each point's weight allows for
how hard its neighbourhood was searched. This is adaptive importance sampling (Cornuet et al.,
2012), on evenly spread points, so nothing is random.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.model.candidates import EVERY_NOISE, make_candidates
from trendbook.model.kalman import BEND, FREE
from trendbook.model.likelihood import log_likelihoods
from trendbook.model.record import Record

# These set how accurately the average over candidates is computed.
BATCH, FIRST_BATCHES, MOST_ROUNDS = 64, 2, 14
LEADERS = 12  # points that steer the next round
ENOUGH = 20  # the effective number of points at which to stop
HOPELESS = 8  # in log weight behind the best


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
        order = np.lexsort((self.candidates["tilt"], self.candidates["wiggles"]))
        places = np.searchsorted(self.shares[order].cumsum(), (np.arange(count) + 0.5) / count)
        return self.candidates[order[places]]

    @property
    def typical(self) -> Any:
        """The candidate of middling roughness."""
        return self.sample(1)[0]


def weigh(
    record: Record,
    shapes: tuple[str, ...] = ("curve",),
    noises: tuple[int, ...] = EVERY_NOISE,
    most_rounds: int = MOST_ROUNDS,
    rough: bool = False,
) -> Weighed:
    """Each of these shapes of trend and kinds of noise is as likely as the others beforehand."""
    parts, best = [], -math.inf
    for noise in noises:
        parts.append(_explore(record, shapes, noise, most_rounds, best, 1 + rough))
        best = max(best, parts[-1].log_weights.max())
    log_weights = np.concatenate([part.log_weights for part in parts]) - math.log(len(noises))
    return Weighed(np.concatenate([part.candidates for part in parts]), log_weights)


def _explore(
    record: Record, shapes: tuple[str, ...], sides: int, most_rounds: int, rival: float, haste: int
) -> Weighed:
    """The search is on the normal scale, on which the cube is a standard normal cloud."""
    from scipy.special import ndtr  # slow to import

    batch, leaders = BATCH // haste, LEADERS // haste
    clouds = [(np.zeros(sides), np.eye(sides))] * FIRST_BATCHES  # a centre and a Cholesky factor
    points, found, heights = np.empty((0, sides)), [], np.empty(0)
    for _ in range(most_rounds):
        centre, spread = clouds[-1]
        new = centre + _normal_points(sides)[len(points) : batch * len(clouds)] @ spread.T
        candidates, priors = make_candidates(ndtr(new), record.n, record.track.order, shapes)
        scores = log_likelihoods(record.track, record.columns, candidates)
        scores += priors + _unit_information(record, candidates) - (new**2).sum(axis=1) / 2
        points, heights = np.vstack([points, new]), np.append(heights, scores)
        found.append(candidates)

        log_weights = heights - _log_density(points, clouds) - math.log(batch)
        last_leader, top = np.sort(log_weights)[[-leaders, -1]]
        weights = np.exp(log_weights - top)
        settled = weights.sum() ** 2 >= ENOUGH / haste**2 * (weights**2).sum()
        # The leaders' spread shows roughly how much higher the search might still climb.
        if settled or top + 2 * (top - last_leader) < rival - HOPELESS:
            break
        clouds.append(_cloud_around(points, np.exp(np.minimum(log_weights - last_leader, 0))))
    return Weighed(np.concatenate(found), log_weights)


def _unit_information(record: Record, candidates: Any) -> Floats:
    """Charge each free slope and jump as if it were expected to be about one noise SD in all.

    That is the charge that BIC makes (Kass and Wasserman, 1995), and it does not depend on FREE.
    """
    breaks, spacing = record.track.breaks, record.track.spacing
    lengths = np.add.reduceat(spacing[1:], np.append(0, np.flatnonzero(breaks == BEND)))
    slopes = math.log(FREE) / 2 + np.log(lengths).sum() if lengths.all() else 0.0
    return np.count_nonzero(breaks) * math.log(FREE) / 2 + (candidates["tilt"] > 0) * slopes


def _cloud_around(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    centre = weights @ points / weights.sum()
    departures = points - centre
    covariance = (weights * departures.T) @ departures / weights.sum()
    # Somewhat wider than the leaders, or the search would close in before it had arrived.
    return centre, np.linalg.cholesky(1.5 * covariance + np.eye(len(centre)) / FREE)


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

    counts = np.arange(1, BATCH * (FIRST_BATCHES + MOST_ROUNDS) + 1)
    return ndtri(np.outer(counts, np.sqrt([2, 3, 5, 7][:sides])) % 1)
