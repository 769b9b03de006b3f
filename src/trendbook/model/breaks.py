"""The search for change-points.

A set of dates is scored by the model's evidence, less a price for each. So a break must beat
whatever else the model could make of the data: a slope, a smooth trend, or noise with a memory.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Integers
from trendbook.model import rules
from trendbook.model.candidates import AR1, EVERY_NOISE
from trendbook.model.families import CAREFUL, QUICK, Family
from trendbook.model.kalman import BEND, JUMP
from trendbook.model.profiles import DATE_DEVIANCE, profile, with_breaks
from trendbook.model.record import Record
from trendbook.model.weighing import Weighed, weigh_families

# These set how thorough the search is.
MOST_TURNS = 12  # in which the breaks are lifted out and put back
MOST_SWEEPS = 8
SHORT = 500  # points. A longer series has fewer close calls, and each costs more
PATIENCE = 5  # a set is followed up while it is within this many prices of the best


@dataclass(frozen=True)
class Trial:
    dates: Integers
    weighed: Weighed
    score: float  # twice the log evidence, less the prices


class Search:
    def __init__(self, record: Record, kind: int, strict: bool) -> None:
        """A strict search tests each break. A lenient one only asks whether it helps the fit."""
        self.record, self.kind = record, kind
        self.shapes = ("flat", "line", "curve")[: record.n] if kind == JUMP else ("line",)
        # BIC charges for precision: 1 / n for a jump's date, but only 1 / sqrt(n) for a bend's.
        self.price = (2 if kind == JUMP and strict else 1) * math.log(record.n) + rules.BREAK_PRICE
        if strict:  # with a smaller gain, every date would be in the interval
            self.price = max(self.price, DATE_DEVIANCE)
        self.families: dict[bytes, dict[tuple[str, str], Family]] = {}  # for each set tried

    def run(self, start: Integers) -> Trial:
        """Search with the simplest noise, and then make sure of the result under every kind."""
        best = self._climb([self._spaced(start), start[:0]], (AR1,))
        return self._climb([best.dates], EVERY_NOISE)

    def without_doubtful_breaks(self, best: Trial) -> Trial:
        """The trial with no breaks if it is still in the running, and otherwise the best."""
        bar = best.score - PATIENCE * self.price
        none = self._judge(best.dates[:0], (AR1,), bar)
        return none if none.score > bar else best

    def _spaced(self, dates: Integers) -> Integers:
        """Without those that come too soon after another, or too near an end."""
        ranks, n = np.searchsorted(self.record.points.positions, dates), self.record.n
        return dates[np.minimum(np.diff(ranks, prepend=0), n - ranks) >= rules.SHORTEST_LEVEL]

    def _climb(self, starts: list[Integers], noises: tuple[str, ...]) -> Trial:
        tried: dict[bytes, Trial] = {}

        def bar() -> float:
            best = max((trial.score for trial in tried.values()), default=-math.inf)
            return best - PATIENCE * self.price

        def untried(sets: Iterable[Integers]) -> Iterator[Trial]:
            for dates in sets:
                if dates.tobytes() not in tried:
                    tried[dates.tobytes()] = self._judge(dates, noises, bar())
                    yield tried[dates.tobytes()]

        waiting = sorted(untried(starts), key=lambda trial: trial.score)
        while waiting:
            if (trial := waiting.pop()).score >= bar():
                better = (
                    new for new in untried(self._neighbours(trial)) if new.score > trial.score
                )
                waiting += islice(better, 1)
        return max(tried.values(), key=lambda trial: trial.score)

    def _judge(self, dates: Integers, noises: tuple[str, ...], bar: float) -> Trial:
        record, cost = with_breaks(self.record, self.kind, dates), self.price * len(dates)
        known = self.families.setdefault(dates.tobytes(), {})
        for key in product(self.shapes, noises):
            known.setdefault(key, Family(record, *key, QUICK if record.n > SHORT else CAREFUL))
        weighed = weigh_families(list(known.values()), rival=(bar + cost) / 2)
        return Trial(dates, weighed, 2 * weighed.evidence - cost)

    def _neighbours(self, trial: Trial) -> Iterator[Integers]:
        """The best set while the noise stays as it is; then those that might win if it changed."""
        dates, candidate = trial.dates, trial.weighed.typical
        for _ in range(MOST_SWEEPS):
            before = dates
            held: dict[int, float] = {}
            for lifted in take_turns(before, candidate):
                standing = np.setdiff1d(dates, lifted)
                held |= self._offers(standing, candidate, np.searchsorted(standing, lifted))
                dates = np.union1d(standing, self._worth_it(held))
            offers = self._offers(dates, candidate, np.arange(len(dates) + 1))
            settled = len(dates) == len(before) and not self._worth_it(offers).size
            dates = np.union1d(dates, self._worth_it(offers))
            if settled:
                break
        yield dates
        weakest = min(self._worth_it(held), key=held.__getitem__, default=None)
        if weakest is not None and held[weakest] < PATIENCE * self.price:
            yield dates[dates != weakest]
        if self.kind == BEND and len(dates) > 1:  # two that share one corner each look needed
            nearest = int(np.diff(dates).argmin())
            standing = np.delete(dates, [nearest, nearest + 1])
            yield np.union1d(standing, list(self._offers(standing, candidate, np.array([nearest]))))
        strongest = max(offers, key=offers.__getitem__)
        if offers[strongest] > self.price / 2:
            yield np.union1d(dates, [strongest])

    def _offers(self, standing: Integers, candidate: Any, stretches: Integers) -> dict[int, float]:
        """The best date in each of these stretches, with its gain."""
        found = profile(self.record, self.kind, standing, candidate)
        return dict(map(found.best, np.unique(stretches)))

    def _worth_it(self, offers: dict[int, float]) -> Integers:
        return np.array([date for date, gain in offers.items() if gain > self.price], np.int64)


def take_turns(dates: Integers, candidate: Any) -> list[Integers]:
    """Groups of breaks so far apart that each group can be lifted out and refitted in one pass."""
    # On a flat background, a single jump shields its two sides from each other.
    turns = min(len(dates), MOST_TURNS if candidate["tilt"] else 2)
    return [dates[turn::turns] for turn in range(turns)]
