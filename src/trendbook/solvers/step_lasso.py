"""The LASSO on the step basis, as a taut string.

Draw the running total of the data, and a tube that reaches lam / 2 above and below it. Pull a
string tight through the tube: its slope is the fit. The fit jumps up where the string touches the
ceiling, and down where it touches the floor, so all we need to find is the touches.

``touches[i]`` is +1 (ceiling), -1 (floor) or 0 for the boundary just before point ``i``.
"""

import numpy as np

from trendbook.inputs.arrays import ROUNDING, Floats, Integers
from trendbook.inputs.compiling import ONE, ZERO, compiled, inlined, span
from trendbook.solvers.sure_touches import Touches, cut_at_sure_touches

Runs = tuple[Integers, Floats, Floats, Floats]  # each one's start, level, mean and total weight
Edge = tuple[float, float]  # its width and its rise

WIDTH, RISE, END = 0, 1, 2  # what is kept about each edge of the string


def scratch_for(y: Floats) -> Floats:
    """NumPy gets long arrays from the system faster than numba does."""
    return np.empty((2, len(y) + 1))


@compiled
def step_lasso(y: Floats, weights: Floats, lam: float, scratch: Floats) -> Runs:
    limit, touches = lam / 2, np.zeros(len(y) + 1, np.int8)
    pieces = cut_at_sure_touches(y, weights, limit, touches, scratch)
    pull_tight(y, weights, limit, touches, pieces)
    return flat_runs(y, weights, limit, touches)


@compiled
def pull_tight(
    y: Floats, weights: Floats, limit: float, touches: Touches, pieces: Integers
) -> None:
    """Mark the touches inside each piece, in one pass from left to right.

    From the last sure touch, keep the shortest way to the newest point of the ceiling (side 0) and
    of the floor (side 1, stored upside down). Indices are unsigned only because that is quicker.
    """
    ways = np.empty((len(y), 2, 3))  # the edges of each side's way, in order
    unjoined = np.empty((2, 2))  # the width and rise since each way's last corner
    first, count = np.empty(2, np.uint64), np.empty(2, np.uint64)
    for start, stop in pieces:
        first[0] = first[1] = count[0] = count[1] = unjoined[0, WIDTH] = unjoined[1, WIDTH] = 0
        unjoined[0, RISE] = limit * (1 - touches[start])
        unjoined[1, RISE] = limit * (1 + touches[start])
        for i in span(start, stop):
            weight, total = weights[i], weights[i] * (y[i] - y[start])
            unjoined[0, WIDTH] += weight
            unjoined[1, WIDTH] += weight
            unjoined[0, RISE] += total
            unjoined[1, RISE] -= total
            if i + 1 < stop:  # the fit can only jump the way that the data do
                side = np.uint64(y[i + ONE] < y[i])
            else:
                side = ZERO
                unjoined[0, RISE] -= limit * (1 - touches[stop])
            edge, other = (unjoined[side, WIDTH], unjoined[side, RISE]), ONE - side
            unjoined[side, WIDTH] = unjoined[side, RISE] = 0

            edge, k = straighten(ways, side, first[side], count[side], edge)
            if k == first[side]:
                edge, first[other] = wrap(ways, other, first[other], count[other], edge, touches)
                first[side] = k = ZERO
            ways[k, side, WIDTH], ways[k, side, RISE] = edge
            ways[k, side, END], count[side] = i + 1, k + ONE
        for k in range(np.int64(first[0]), np.int64(count[0]) - 1):
            touches[int(ways[k, 0, END])] = 1


@inlined
def straighten(ways: Floats, side: int, first: int, k: int, edge: Edge) -> tuple[Edge, int]:
    """Take into the new edge each last edge of its own way that is no less steep."""
    width, rise = edge
    while k > first and rise * ways[k - ONE, side, WIDTH] <= ways[k - ONE, side, RISE] * width:
        k -= ONE
        width, rise = width + ways[k, side, WIDTH], rise + ways[k, side, RISE]
    return (width, rise), k


@inlined
def wrap(
    ways: Floats, side: int, k: int, count: int, edge: Edge, touches: Touches
) -> tuple[Edge, int]:
    """While the new edge would cross this other way, its first corner is a sure touch."""
    width, rise = edge
    while k < count and rise * ways[k, side, WIDTH] < -ways[k, side, RISE] * width:
        touches[np.uint64(ways[k, side, END])] = -1 if side else 1
        width, rise = width - ways[k, side, WIDTH], rise + ways[k, side, RISE]
        k += ONE
    return (width, rise), k


@compiled
def flat_runs(y: Floats, weights: Floats, limit: float, touches: Touches) -> Runs:
    """Each level is the mean of its run, drawn towards its neighbours by ``limit`` per jump."""
    most, count, stop = 1, ZERO, ZERO
    for i in span(0, len(touches)):
        most += touches[i] != 0
    starts = np.empty(most, np.int64)
    levels, means, masses = np.empty(most), np.empty(most), np.empty(most)
    while stop < len(y):
        start, stop = stop, stop + ONE
        total, lost, mass = 0.0, 0.0, weights[start]
        while not touches[stop] and stop < len(y):
            term = weights[stop] * (y[stop] - y[start])
            new_total = total + term
            lost += term - (new_total - total)  # what that addition rounded off
            total, mass, stop = new_total, mass + weights[stop], stop + ONE
        per_mass, last = 1 / mass, count - ONE if count else count
        mean = y[start] + (total + lost) * per_mass
        level = mean + limit * (touches[stop] - touches[start]) * per_mass
        blur = ROUNDING * (abs(mean) + abs(level))
        if count and touches[start] * (level - levels[last]) <= blur:
            # The string touched without bending, as it can when values tie: this is no jump.
            share = mass / (masses[last] + mass)
            levels[last] += share * (level - levels[last])
            means[last] += share * (mean - means[last])
            masses[last] += mass
        else:
            starts[count], levels[count], means[count], masses[count] = start, level, mean, mass
            count += ONE
    return starts[:count], levels[:count], means[:count], masses[:count]
