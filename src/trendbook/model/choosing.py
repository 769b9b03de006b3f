"""The lam that brings a fit nearest to a target, or to a number of degrees of freedom."""

import math
import numbers
from typing import Any

import numpy as np

from trendbook.inputs.arrays import ROUNDING, Floats
from trendbook.inputs.points import Points
from trendbook.solvers.path import FREE_COLUMNS, coarse_grid, solve, solve_path

FINE_STEPS = 8  # the coarse grid's steps on either side of its best value are cut into this many
TOO_FAR = 4  # times the least loss so far: smaller values of lam can only follow more noise
HALVINGS = 40


def nearest_lam(points: Points, target: Floats, basis: str, penalty: str, prices: Floats) -> float:
    """The lam whose fit has the least squared distance from a target, plus ``prices[df]``."""
    rounding = (4 * ROUNDING * np.abs(points.y).max()) ** 2 * points.relative_weights.sum()

    counts = np.arange(float(len(prices)))

    def best_of(lams: Floats) -> float:
        losses, least = {}, math.inf
        for solution in solve_path(points, lams.tolist(), basis, penalty):
            misses = solution.trend - target
            loss = float(misses @ (points.relative_weights * misses))
            loss += float(np.interp(solution.df, counts, prices))
            losses[solution.lam], least = loss, min(least, loss)
            if loss > TOO_FAR * least + rounding:
                break
        # Among losses that differ by rounding only, the simplest fit wins.
        return max(lam for lam, loss in losses.items() if loss <= least * (1 + 1e-9) + rounding)

    grid = coarse_grid(points, basis, penalty)
    if len(grid) == 1:
        return float(grid[0])
    best = int(np.searchsorted(grid, best_of(grid)))
    around = grid[max(best - 1, 0) : best + 2]
    return best_of(np.geomspace(around[0], around[-1], FINE_STEPS * (len(around) - 1) + 1))


def check_df(df: Any, points: Points, basis: str) -> float:
    fewest, most = FREE_COLUMNS[basis], len(points.positions)
    if isinstance(df, bool) or not isinstance(df, numbers.Real) or not fewest <= float(df) <= most:
        raise ValueError(
            f"df must be a number from {fewest}, for an unbent fit, to {most}, for one through "
            f"every point. It cannot be {df!r:.60}."
        )
    return float(df)


def lam_for_df(points: Points, df: float, basis: str, penalty: str) -> float:
    """By halving the range of log lam. A LASSO's df moves in whole numbers, and may skip one."""
    grid, misses = coarse_grid(points, basis, penalty), {}
    low, high = grid[0] / 1e6, grid[-1] * (1e6 if penalty == "ridge" else 1)
    lam = high
    for _ in range(HALVINGS):
        excess = solve(points, lam, basis, penalty).df - df
        misses[lam] = abs(excess)
        if abs(excess) <= (1e-6 if penalty == "ridge" else 0.5):
            break
        low, high = (lam, high) if excess > 0 else (low, lam)
        lam = math.sqrt(low) * math.sqrt(high)
    return float(min(misses, key=misses.__getitem__))
