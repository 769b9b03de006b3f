"""Ridge trends in O(n), by dynamic programming.

Going backwards in time, the least cost of all that lies ahead is a quadratic bowl in the current
level and slope. Its curvature is updated by adding and multiplying positive numbers only, so no
digits cancel, however large or small lam is. A forward pass then takes the best step from each
point.

In every function, ``spacing[i]`` is the time from point ``i`` to the next, ``give`` is ``1 / lam``,
and a missing point has weight zero.
"""

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.inputs.compiling import compiled

# Curvature in the level, across level and slope, and in the slope; then the determinant, which is
# carried along because computing it from the other three would cancel.
Bowl = tuple[float, float, float, float]


@compiled
def observe(bowl: Bowl, weight: float) -> Bowl:
    """Add the squared error of one observation."""
    level, cross, slope, determinant = bowl
    return level + weight, cross, slope, determinant + weight * slope


@compiled
def bend(bowl: Bowl, give: float) -> Bowl:
    """Let the slope change, at a price of ``change**2 / give``."""
    level, cross, slope, determinant = bowl
    kept = 1 / (1 + give * slope)
    return (level + give * determinant) * kept, cross * kept, slope * kept, determinant * kept


@compiled
def move(bowl: Bowl, spacing: float) -> Bowl:
    """Describe the same bowl from a point that is ``spacing`` further from the data."""
    level, cross, slope, determinant = bowl
    new_cross = cross + spacing * level
    return level, new_cross, slope + spacing * (cross + new_cross), determinant


@compiled
def relu_ridge(
    y: Floats, weights: Floats, spacing: Floats, give: float, trend: Floats, coef: Floats
) -> None:
    """Fill ``trend`` and ``coef`` with the fit that penalises squared changes of slope."""
    n = len(y)
    origin = y[n - 1]  # working near zero keeps the digits of a series with a large offset
    # The best change of slope at i is  push - by_level * level - by_slope * slope.
    # The outputs are scratch space for these, each entry until the forward pass has read it.
    push, by_level, by_slope = coef, trend, np.empty(n)
    bowl = observe((0.0, 0.0, 0.0, 0.0), weights[n - 1])
    level = slope = 0.0  # the bottom of the bowl
    for i in range(n - 2, -1, -1):
        bowl = observe(move(bowl, spacing[i]), weights[i])
        level -= spacing[i] * slope
        if bowl[3] > 0:
            surprise = y[i] - origin - level
            level += surprise * (weights[i] * bowl[2] / bowl[3])
            slope -= surprise * (weights[i] * bowl[1] / bowl[3])
        elif weights[i] > 0:  # the last observed point
            level = y[i] - origin
        if i > 0:
            local_give = give * (spacing[i - 1] + spacing[i]) / 2
            bowl = bend(bowl, local_give)
            by_level[i], by_slope[i] = local_give * bowl[1], local_give * bowl[2]
            push[i + 1] = by_level[i] * level + by_slope[i] * slope

    trend[0] = coef[0] = origin + level
    coef[1] = slope
    for i in range(1, n):
        level += spacing[i - 1] * slope
        if i < n - 1:
            coef[i + 1] = push[i + 1] - by_slope[i] * slope - by_level[i] * level
            slope += coef[i + 1]
        trend[i] = origin + level


@compiled
def step_ridge(
    y: Floats, weights: Floats, spacing: Floats, give: float, trend: Floats, coef: Floats
) -> None:
    """Fill ``trend`` and ``coef`` with the fit that penalises squared changes of level."""
    n = len(y)
    origin = y[n - 1]
    # The best step into i goes this share of the way to the target. The outputs are scratch
    # space for both, each entry until the forward pass has read it.
    target, share = coef, trend
    curvature = level = 0.0
    for i in range(n - 1, -1, -1):
        if weights[i] > 0:
            curvature += weights[i]
            level += (y[i] - origin - level) * (weights[i] / curvature)
        if i > 0:
            curvature /= 1 + give * spacing[i - 1] * curvature
            target[i], share[i] = level, give * spacing[i - 1] * curvature

    trend[0] = coef[0] = origin + level
    for i in range(1, n):
        coef[i] = share[i] * (target[i] - level)
        level += coef[i]
        trend[i] = origin + level


@compiled
def relu_variances(weights: Floats, spacing: Floats, give: float) -> Floats:
    """The diagonal of ``inv(W + lam D'D)``, from the bowls on either side of each point."""
    n = len(weights)
    ahead = np.zeros((n, 4))
    bowl = (0.0, 0.0, 0.0, 0.0)
    for i in range(n - 1, 0, -1):
        bowl = observe(bowl, weights[i])
        if i < n - 1:
            bowl = bend(bowl, give * (spacing[i - 1] + spacing[i]) / 2)
        bowl = move(bowl, spacing[i - 1])
        ahead[i - 1, 0], ahead[i - 1, 1], ahead[i - 1, 2], ahead[i - 1, 3] = bowl

    variances = np.empty(n)
    bowl = (0.0, 0.0, 0.0, 0.0)
    for i in range(n):
        bowl = observe(bowl, weights[i])
        if 0 < i < n - 1:
            bowl = bend(bowl, give * (spacing[i - 1] + spacing[i]) / 2)
        level, cross, slope, determinant = bowl
        # The two bowls face opposite ways, which is why the cross term is added.
        determinant += ahead[i, 3] + level * ahead[i, 2] + slope * ahead[i, 0]
        variances[i] = (slope + ahead[i, 2]) / (determinant + 2 * cross * ahead[i, 1])
        if i < n - 1:
            bowl = move(bowl, spacing[i])
    return variances


@compiled
def step_variances(weights: Floats, spacing: Floats, give: float) -> Floats:
    """The diagonal of ``inv(W + lam D'D)`` for first differences."""
    n = len(weights)
    ahead = np.zeros(n)
    for i in range(n - 1, 0, -1):
        curvature = ahead[i] + weights[i]
        ahead[i - 1] = curvature / (1 + give * spacing[i - 1] * curvature)

    variances = np.empty(n)
    curvature = 0.0
    for i in range(n):
        curvature += weights[i]
        variances[i] = 1 / (curvature + ahead[i])
        if i < n - 1:
            curvature /= 1 + give * spacing[i] * curvature
    return variances
