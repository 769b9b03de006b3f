"""From the step LASSO's runs to its values, and to its errors along a grid."""

import numpy as np

from trendbook.inputs.arrays import Floats, Integers
from trendbook.inputs.compiling import ONE, ZERO, compiled, span
from trendbook.solvers.step_lasso import step_lasso


@compiled
def spread_levels(starts: Integers, levels: Floats, trend: Floats) -> Floats:
    """Fill ``trend`` with the fit at each of its own points."""
    for k in span(0, len(starts)):
        for i in span(starts[k], starts[k + ONE] if k + 1 < len(starts) else len(trend)):
            trend[i] = levels[k]
    return trend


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


@compiled
def step_errors(
    fitted: tuple[Floats, Floats, Floats], tested: tuple[Floats, Floats, Floats], lams: Floats,
    scratch: Floats,
) -> tuple[Floats, Floats]:  # fmt: skip
    """The weighted sum of squared misses and the df, at each of some ascending lams.

    Points are given as their times, values and weights. On a short series, a return to Python
    after each lam would cost more than its fit.
    """
    (t, y, weights), (times, values, importance) = fitted, tested
    squares, df, starts = np.empty(len(lams)), np.empty(len(lams)), np.empty(0, np.int64)
    for row, lam in enumerate(lams):
        kept, levels, y, weights = step_lasso(y, weights, lam, scratch)
        for k in span(0, len(kept) if row else 0):  # number them among the first points
            kept[k] = starts[np.uint64(kept[k])]
        starts, df[row] = kept, len(kept)
        predicted = step_values(t, starts, levels, times)
        total = 0.0
        for i in span(0, len(times)):
            total += importance[i] * (values[i] - predicted[i]) ** 2
        squares[row] = total
    return squares, df
