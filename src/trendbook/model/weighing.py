"""Weighing the candidates by their likelihood."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.model.candidates import EVERY_NOISE
from trendbook.model.families import CAREFUL, Care, Family
from trendbook.model.record import Record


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


def weigh(record: Record, noises: tuple[str, ...] = EVERY_NOISE, care: Care = CAREFUL) -> Weighed:
    """For a smooth trend."""
    return weigh_families([Family(record, "curve", noise, care, leaning=True) for noise in noises])


def weigh_families(families: list[Family], rival: float = -math.inf) -> Weighed:
    """A family that was searched before goes on from where it stopped.

    The search ends early if its evidence has no hope of reaching the ``rival``.
    """
    going = [family for family in families if not family.batches]
    while True:
        for family in going:
            family.try_more()
        log_weights = np.concatenate([family.log_weights for family in families])
        total = max(np.logaddexp.reduce(log_weights), rival)
        if not (going := [family for family in families if family.needs_more(total)]):
            break
    honest = [family for family in families if not family.stands_in_for_trend]
    if 0 < len(honest) < len(families):
        return weigh_families(honest, rival)
    candidates = np.concatenate([batch for family in families for batch in family.batches])
    return Weighed(candidates, log_weights)
