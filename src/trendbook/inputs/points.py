"""A series as the solvers see it."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from trendbook.inputs.arrays import Floats, Integers


@dataclass
class Points:
    """What a solver sees: one value at each of some increasing times, counted in steps."""

    y: Floats  # where the weight is zero, a filler
    weights: Floats
    uneven_t: Floats | None = None  # None stands for 0, 1, 2, ...

    @classmethod
    def plain(cls, y: Floats) -> "Points":
        """Evenly spaced, with weights of one. On a short series, finding that out costs a fit."""
        points = cls(y, np.empty(len(y)))
        points.weights.fill(1)
        points.heaviest, points.complete, points.relative_weights = 1.0, True, points.weights
        return points

    @cached_property
    def t(self) -> Floats:
        return np.arange(len(self.y), dtype=float) if self.uneven_t is None else self.uneven_t

    @cached_property
    def spacing(self) -> Floats:
        return np.ones(len(self.y) - 1) if self.uneven_t is None else np.diff(self.uneven_t)

    @cached_property
    def heaviest(self) -> float:
        return float(self.weights.max())

    @cached_property
    def relative_weights(self) -> Floats:
        return self.weights if self.heaviest == 1 else self.weights / self.heaviest

    @cached_property
    def complete(self) -> bool:
        return bool(self.weights.min() > 0)

    @cached_property
    def positions(self) -> Integers:
        """Where the observed points are."""
        return (self.weights > 0).nonzero()[0]

    def less(self, part: Floats | int) -> "Points":
        """The same points, less a value for each, or a plain zero."""
        if isinstance(part, int):
            return self
        moved = copy(self)  # which shares the times and positions, if they have been worked out
        moved.y = self.y - part
        vars(moved).pop("_without_gaps", None)
        return moved

    @property
    def observed(self) -> "Points":
        """The same points without those of weight zero."""
        return self if self.complete else self._without_gaps

    @cached_property
    def _without_gaps(self) -> "Points":
        return Points(self.y[self.positions], self.weights[self.positions], self.t[self.positions])
