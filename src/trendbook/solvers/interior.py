"""A guess at the ReLU LASSO's knots that takes about as long whatever the series.

This is the primal-dual interior-point method of Kim et al. (2009). Each bend is a rise less a fall,
and each pull has some room below the limit and some above minus the limit. At the answer, a rise
or its room above is zero, and so is a fall or its room below. All four are kept positive while
those products are brought down together, so every knot is settled at once.
"""

import numpy as np
from numpy.typing import NDArray

from trendbook.inputs.arrays import Floats
from trendbook.inputs.compiling import compiled
from trendbook.solvers.ridge import bend, move, observe

MOST_STEPS = 200
AIM = 0.1  # each step aims at this share of the present products
CAUTION = 0.95  # and goes at most this share of the way to a zero
ENOUGH = 1e-20  # of the first products


def guess_signs(t: Floats, y: Floats, weights: Floats, limit: float) -> NDArray[np.int8]:
    """The direction of the bend at each point but the two ends, or zero."""
    spacing = np.diff(t)
    bends = np.diff(np.diff(y) / spacing)  # start from the data themselves, which feel no pull
    sizes = np.maximum([bends, -bends], 0) + np.abs(bends).mean()
    rooms, first = np.full_like(sizes, limit), sizes.mean() * limit
    for _ in range(MOST_STEPS):
        aim = AIM * np.mean(sizes * rooms)
        gives, wanted = (sizes / rooms).sum(axis=0), np.subtract(*(aim / rooms - sizes))
        room_rates = _newton_step(weights, spacing, gives, wanted) / rooms * [[-1], [1]]
        size_rates = aim / (sizes * rooms) - 1 - room_rates
        stride = CAUTION / max(-size_rates.min(), -room_rates.min(), CAUTION)
        sizes *= 1 + stride * size_rates
        rooms *= 1 + stride * room_rates
        if np.mean(sizes * rooms) < ENOUGH * first:
            break
    # Of each pair, the one that is falling faster is on its way to zero.
    rises, falls = (room_rates < size_rates).astype(np.int8)
    return rises - falls


@compiled
def _newton_step(weights: Floats, spacing: Floats, gives: Floats, wanted: Floats) -> Floats:
    """The pulls of a ridge fit to zeros, whose every bend has its own give and its own target."""
    n = len(weights)
    push, by_level, by_slope = np.empty(n - 2), np.empty(n - 2), np.empty(n - 2)
    bowl = observe((0.0, 0.0, 0.0, 0.0), weights[n - 1])
    level = slope = 0.0
    for i in range(n - 2, -1, -1):
        bowl = observe(move(bowl, spacing[i]), weights[i])
        level -= spacing[i] * slope
        slope += level * (weights[i] * bowl[1] / bowl[3])
        level -= level * (weights[i] * bowl[2] / bowl[3])
        if i > 0:
            bowl, slope = bend(bowl, gives[i - 1]), slope - wanted[i - 1]
            by_level[i - 1], by_slope[i - 1] = bowl[1], bowl[2]
            push[i - 1] = bowl[1] * level + bowl[2] * slope
    for j in range(n - 2):
        level += spacing[j] * slope
        push[j] -= by_level[j] * level + by_slope[j] * slope
        slope += wanted[j] + gives[j] * push[j]
    return push
