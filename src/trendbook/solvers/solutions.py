"""A solved trend, in the solver's own terms: smooth, kinked or stepped."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from trendbook.inputs.arrays import Floats, Integers
from trendbook.inputs.points import Points
from trendbook.solvers import ridge
from trendbook.solvers.step_lasso import scratch_for, step_lasso

# Relative to the largest weight. Beyond these, a ridge fit equals its limit to the last digit.
RIDGE_LAM_RANGE = (1e-70, 1e100)
MOST_LASSO_LAM = 1e200  # likewise: no series within the limits has a knot left


def follow_line(t: Floats, corners: Floats, values: Floats, straight_on: bool) -> Floats:
    """Join the corners by straight lines. Past the ends, go straight on or stay flat."""
    result = np.interp(t, corners, values)
    if straight_on:
        for end, inner, beyond in ((0, 1, t < corners[0]), (-1, -2, t > corners[-1])):
            slope = (values[end] - values[inner]) / (corners[end] - corners[inner])
            result[beyond] += slope * (t[beyond] - corners[end])
    return result


def relative_lam(points: Points, lam: float) -> float:
    """The LASSO's lam for weights of at most one, kept from overflowing if they were tiny."""
    return min(lam / points.heaviest, MOST_LASSO_LAM)


class Smooth:
    """A ridge solution, on either basis."""

    def __init__(self, points: Points, lam: float, basis: str) -> None:
        self.points, self.lam, self.basis = points, lam, basis
        self.trend, self.coef = np.empty(len(points.y)), np.empty(len(points.y))
        self._give = 1 / min(max(lam / points.heaviest, RIDGE_LAM_RANGE[0]), RIDGE_LAM_RANGE[1])
        kernel = ridge.relu_ridge if self.basis == "relu" else ridge.step_ridge
        kernel(points.y, points.relative_weights, points.spacing, self._give, self.trend, self.coef)

    def at(self, t: Floats) -> Floats:
        return follow_line(t, self.points.t, self.trend, self.basis == "relu")

    def variances(self) -> Floats:
        """The diagonal of ``inv(W + lam D'D)``."""
        kernel = ridge.relu_variances if self.basis == "relu" else ridge.step_variances
        points = self.points
        return kernel(points.relative_weights, points.spacing, self._give) / points.heaviest

    @cached_property
    def df(self) -> float:
        return float(np.sum(self.points.weights * self.variances()))


@dataclass
class Kinks:
    """A broken line. Its nodes, both ends included, are numbered among the observed points."""

    points: Points
    lam: float
    nodes: Integers
    values: Floats
    sizes: Floats
    first_slope: float

    def at(self, t: Floats) -> Floats:
        return follow_line(t, self.points.observed.t[self.nodes], self.values, straight_on=True)

    @cached_property
    def trend(self) -> Floats:
        return self.at(self.points.t)

    @property
    def knots(self) -> Integers:
        return self.points.positions[self.nodes[1:-1]]

    @property
    def coef(self) -> Floats:
        coef = np.zeros(len(self.points.y))
        coef[0], coef[1] = self.at(self.points.t[:1])[0], self.first_slope
        coef[self.knots + 1] = self.sizes
        return coef

    @property
    def df(self) -> float:
        return float(len(self.nodes))


class Steps:
    """A LASSO solution on the step basis: flat runs, joined by a straight line across a gap."""

    def __init__(self, points: Points, lam: float) -> None:
        self.points, self.lam, observed = points, lam, points.observed
        y, weights, self._levels = observed.y, observed.relative_weights, np.empty(len(observed.y))
        step_lasso(y, weights, relative_lam(points, lam), scratch_for(y), self._levels)
        self.trend = self._levels if points.complete else self.at(points.t)

    def at(self, t: Floats) -> Floats:
        return follow_line(t, self.points.observed.t, self._levels, straight_on=False)

    @cached_property
    def knots(self) -> Integers:
        return self.points.positions[1:][self._levels[1:] != self._levels[:-1]]

    @property
    def sizes(self) -> Floats:
        return np.diff(self.trend[self.knots], prepend=self.trend[0])

    @property
    def coef(self) -> Floats:
        coef = np.zeros(len(self.points.y))
        coef[0], coef[self.knots] = self.trend[0], self.sizes
        return coef

    @property
    def df(self) -> float:
        return float(len(self.knots) + 1)


@dataclass
class Broken:
    """Change-points on a background. Its knots are numbered among all the points."""

    points: Points
    trend: Floats
    knots: Integers
    sizes: Floats
    sloped: bool

    def at(self, t: Floats) -> Floats:
        return follow_line(t, self.points.t, self.trend, straight_on=self.sloped)


# Each gives its values ``at`` ascending times in steps.
Solution = Smooth | Kinks | Steps
