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

# The shortest way from the last sure touch to the newest point of the ceiling, or of the floor,
# which is stored upside down. It is the first and the stop of its rows in a table of edges, then
# the width and rise of a new edge that is not yet joined on. Indices are unsigned only for speed.
Way = tuple[int, int, float, float]

WIDTH, RISE, END = 0, 1, 2  # what the table keeps about each edge


def scratch_for(y: Floats) -> Floats:
    """Room for two tables of edges. NumPy gets long arrays from the system faster than numba."""
    return np.empty((2, len(y) + 1, 3))


@compiled
def step_lasso(y: Floats, weights: Floats, lam: float, scratch: Floats, fit: Floats) -> None:
    """Fill ``fit`` with the level at each point."""
    limit, touches = lam / 2, np.zeros(len(y) + 1, np.int8)
    pieces = cut_at_sure_touches(y, weights, limit, touches, scratch)
    pull_tight(y, weights, limit, touches, pieces, scratch)
    flat_runs(y, weights, limit, touches, fit)


@compiled
def pull_tight(
    y: Floats, weights: Floats, limit: float, touches: Touches, pieces: Integers, scratch: Floats
) -> None:
    """Mark the touches inside each piece, in one pass from left to right."""
    above, below = scratch[0], scratch[1]  # the edges of the ways to the ceiling and to the floor
    for start, stop in pieces:
        ceiling = ZERO, ZERO, 0.0, limit * (1 - touches[start])
        floor = ZERO, ZERO, 0.0, limit * (1 + touches[start])
        origin, last = y[start], np.uint64(stop - 1)
        for i in span(start, stop):
            total = weights[i] * (y[i] - origin)
            ceiling, floor = extend(ceiling, weights[i], total), extend(floor, weights[i], -total)
            if i < last and y[i + ONE] < y[i]:  # the fit can only jump the way that the data do
                floor = straighten(below, floor)
                floor, ceiling = wrap(floor, above, ceiling, touches, +1)
                floor = join(below, floor, i + 1)
            else:
                if i == last:  # the string's end is fixed
                    ceiling = extend(ceiling, 0.0, -limit * (1 - touches[stop]))
                ceiling = straighten(above, ceiling)
                ceiling, floor = wrap(ceiling, below, floor, touches, -1)
                ceiling = join(above, ceiling, i + 1)
        for k in span(ceiling[0], ceiling[1] - ONE):
            touches[int(above[k, END])] = 1


@inlined
def extend(way: Way, width: float, rise: float) -> Way:
    """Make the new edge reach further."""
    return way[0], way[1], way[2] + width, way[3] + rise


@inlined
def straighten(edges: Floats, way: Way) -> Way:
    """Take into the new edge each last edge of its own way that is no less steep."""
    first, k, width, rise = way
    while k > first and rise * edges[k - ONE, WIDTH] <= edges[k - ONE, RISE] * width:
        k -= ONE
        width, rise = width + edges[k, WIDTH], rise + edges[k, RISE]
    return first, k, width, rise


@inlined
def wrap(way: Way, edges: Floats, other: Way, touches: Touches, sign: int) -> tuple[Way, Way]:
    """While a lone new edge would cross the other way, that way's first corner is a sure touch."""
    (first, stop, width, rise), k = way, other[0]
    if first == stop:
        first = stop = ZERO
        while k < other[1] and rise * edges[k, WIDTH] < -edges[k, RISE] * width:
            touches[np.uint64(np.int64(edges[k, END]))] = sign
            width, rise = width - edges[k, WIDTH], rise + edges[k, RISE]
            k += ONE
    return (first, stop, width, rise), (k, other[1], other[2], other[3])


@inlined
def join(edges: Floats, way: Way, end: int) -> Way:
    """Put the new edge in the table, and start another."""
    first, k, width, rise = way
    edges[k, WIDTH], edges[k, RISE], edges[k, END] = width, rise, end
    return first, k + ONE, 0.0, 0.0


@compiled
def flat_runs(y: Floats, weights: Floats, limit: float, touches: Touches, fit: Floats) -> None:
    """Each level is the mean of its run, drawn towards its neighbours by ``limit`` per jump."""
    n, stop, filled = np.uint64(len(y)), ZERO, ZERO
    left = last_level = last_mass = 0.0
    while stop < n:
        start, stop = stop, stop + ONE
        origin, total, lost, mass = y[start], 0.0, 0.0, weights[start]
        while not touches[stop] and stop < n:
            term = weights[stop] * (y[stop] - origin)
            new_total = total + term
            lost += term - (new_total - total)  # what that addition rounded off
            total, mass, stop = new_total, mass + weights[stop], stop + ONE
        per_mass, right = 1 / mass, float(touches[stop])
        mean = origin + (total + lost) * per_mass
        level = mean + limit * (right - left) * per_mass
        if left * (level - last_level) > ROUNDING * (abs(mean) + abs(level)):
            while filled < start:
                fit[filled], filled = last_level, filled + ONE
            last_level, last_mass = level, mass
        else:  # the first run; or the string touched without bending, as it can when values tie
            last_mass += mass
            last_level += mass / last_mass * (level - last_level)
        left = right
    fit[filled:] = last_level
