"""The step LASSO's errors along a grid, for which each fit's runs are the points of the next."""

import numpy as np

from trendbook.inputs.arrays import Floats, Integers
from trendbook.inputs.compiling import ONE, ZERO, compiled, span
from trendbook.solvers.step_lasso import step_lasso


@compiled
def step_errors(
    fitted: tuple[Floats, Floats, Floats], tested: tuple[Floats, Floats, Floats], lams: Floats,
    scratch: Floats,
) -> tuple[Floats, Floats]:  # fmt: skip
    """The weighted sum of squared misses and the df, at each of some ascending lams.

    Points are given as their times, values and weights, and the fitted ones are used up. On a short
    series, a return to Python after each lam would cost more than its fit.
    """
    (t, y, weights), (times, values, importance) = fitted, tested
    squares, df = np.empty(len(lams)), np.empty(len(lams))
    starts, levels, count = np.arange(len(y)), np.empty(len(y)), len(y)
    for row, lam in enumerate(lams):
        step_lasso(y[:count], weights[:count], lam, scratch, levels[:count])
        count = merge_runs(starts, y[:count], weights, levels)
        predicted, total = step_values(t, starts[:count], levels[:count], times), 0.0
        for i in span(0, len(times)):
            total += importance[i] * (values[i] - predicted[i]) ** 2
        squares[row], df[row] = total, count
    return squares, df


@compiled
def merge_runs(starts: Integers, y: Floats, weights: Floats, levels: Floats) -> int:
    """Make each flat run a single point, in place, and count them.

    No larger lam will split a run (Hoefling, 2010), so its mean and its weight can stand for it.
    """
    n, count, start = np.uint64(len(y)), ZERO, ZERO
    while start < n:
        level, origin, total, mass, stop = levels[start], y[start], 0.0, weights[start], start + ONE
        while stop < n and levels[stop] == level:
            total += weights[stop] * (y[stop] - origin)
            mass, stop = mass + weights[stop], stop + ONE
        starts[count], levels[count] = starts[start], level
        y[count], weights[count] = origin + total / mass, mass
        count, start = count + ONE, stop
    return int(np.int64(count))


@compiled
def step_values(t: Floats, starts: Integers, levels: Floats, times: Floats) -> Floats:
    """The fit at ascending ``times``: flat within a run, and straight from one run to the next."""
    values, i = np.empty(len(times)), ZERO
    for k in span(1, len(starts)):
        last, first = t[np.uint64(starts[k] - 1)], t[np.uint64(starts[k])]
        while i < len(times) and times[i] < first:
            share = max(times[i] - last, 0.0) / (first - last)
            values[i], i = levels[k - ONE] + share * (levels[k] - levels[k - ONE]), i + ONE
    values[i:] = levels[-1]
    return values
