"""The LASSO on the step basis, as a taut string.

Draw the running total of the data, and a tube that reaches lam / 2 above and below it. Pull a
string tight through the tube: its slope is the fit. The fit jumps up where the string touches the
ceiling, and down where it touches the floor, so all we need to find is the touches.

``touches[i]`` is +1 (ceiling), -1 (floor) or 0 for the boundary just before point ``i``.
"""

import numpy as np
from numpy.typing import NDArray

from trendbook.inputs.arrays import EPSILON, ROUNDING, Floats, Integers
from trendbook.inputs.compiling import compiled, span

Touches = NDArray[np.int8]

WIDTH, RISE, END = 0, 1, 2  # what is kept about each edge of the string

# These three choose between two exact methods, so they change the time taken and nothing else.
SHORTEST_CUT_PIECE = 200
MOST_NESTED_CUTS = 24
NARROW_TUBE = 4  # in units of the typical step from one value to the next


def step_lasso(y: Floats, weights: Floats, lam: float) -> tuple[Integers, Floats, Floats, Floats]:
    """The flat runs of the fit: where each starts, its level, its mean and its total weight."""
    limit, touches = lam / 2, np.zeros(len(y) + 1, np.int8)
    # NumPy gets long arrays from the system faster than numba does, so it makes the scratch space.
    pieces = cut_at_sure_touches(y, weights, limit, touches, np.empty((2, len(y) + 1)))
    pull_tight(y, weights, limit, touches, pieces)
    return flat_runs(y, weights, limit, touches, (touches != 0).nonzero()[0])


@compiled
def step_values(t: Floats, starts: Integers, levels: Floats, times: Floats) -> Floats:
    """The fit at ascending ``times``: flat within a run, and straight from one run to the next."""
    values, k = np.empty(len(times)), 0
    for i, time in enumerate(times):
        while k + 1 < len(starts) and t[starts[k + 1]] <= time:
            k += 1
        values[i] = levels[k]
        if k + 1 < len(starts) and time > t[starts[k + 1] - 1]:
            last, first = t[starts[k + 1] - 1], t[starts[k + 1]]
            values[i] += (levels[k + 1] - levels[k]) * (time - last) / (first - last)
    return values


@compiled
def pull_tight(
    y: Floats, weights: Floats, limit: float, touches: Touches, pieces: Integers
) -> None:
    """Mark the touches inside each piece, in one pass from left to right.

    From the last sure touch, keep the shortest way to the newest point of the ceiling (side 0) and
    of the floor (side 1, stored upside down). When one way would cross the other, the string has
    wrapped round the other's first corner, which becomes the last sure touch.
    """
    ways = np.empty((len(y), 2, 3))  # the edges of each side's way, in order
    unjoined = np.empty((2, 2))  # the width and rise since each way's last corner
    first, count = np.empty(2, np.int64), np.empty(2, np.int64)
    for start, stop in pieces:
        first[0] = first[1] = count[0] = count[1] = unjoined[0, WIDTH] = unjoined[1, WIDTH] = 0
        unjoined[0, RISE], unjoined[1, RISE] = (
            limit * (1 - touches[start]),
            limit * (1 + touches[start]),
        )
        for i in range(start, stop):
            weight, total = weights[i], weights[i] * (y[i] - y[start])
            unjoined[0, WIDTH] += weight
            unjoined[1, WIDTH] += weight
            unjoined[0, RISE] += total
            unjoined[1, RISE] -= total
            if i + 1 < stop:
                side = int(y[i + 1] < y[i])  # the fit can only jump the way that the data do
            else:
                side = 0
                unjoined[0, RISE] -= limit * (1 - touches[stop])
            width, rise = unjoined[side, WIDTH], unjoined[side, RISE]
            unjoined[side, WIDTH] = unjoined[side, RISE] = 0

            k = count[side]
            while (
                k > first[side]
                and rise * ways[k - 1, side, WIDTH] <= ways[k - 1, side, RISE] * width
            ):
                k -= 1
                width, rise = width + ways[k, side, WIDTH], rise + ways[k, side, RISE]
            if k == first[side]:
                other, j = 1 - side, first[1 - side]
                while (
                    j < count[other]
                    and rise * ways[j, other, WIDTH] < -ways[j, other, RISE] * width
                ):
                    touches[int(ways[j, other, END])] = 2 * side - 1
                    width, rise = width - ways[j, other, WIDTH], rise + ways[j, other, RISE]
                    j += 1
                first[other], first[side], k = j, 0, 0
            ways[k, side, WIDTH], ways[k, side, RISE], ways[k, side, END] = width, rise, i + 1
            count[side] = k + 1
        for k in range(first[0], count[0] - 1):
            touches[int(ways[k, 0, END])] = 1


@compiled
def cut_at_sure_touches(
    y: Floats, weights: Floats, limit: float, touches: Touches, scratch: Floats
) -> Integers:
    """A short cut when jumps are few. Returns the pieces that are left for ``pull_tight``.

    Join two touches by a straight line. If it stays in the tube, it is the string. If not, the
    string must touch where the line is furthest outside, so we cut there and look at each part.
    """
    pieces, left_over = np.empty((len(y) // 2 + 1, 2), np.int64), 0
    sampled = room = 0.0
    for i in range(1, len(y), len(y) // 64 + 1):
        sampled, room = sampled + weights[i] * abs(y[i] - y[i - 1]), room + limit
    if room <= NARROW_TUBE * sampled or len(y) < SHORTEST_CUT_PIECE:
        pieces[0, 0], pieces[0, 1] = 0, len(y)
        return pieces[:1]

    totals, masses = scratch[0], scratch[1]
    totals[0] = masses[0] = total = mass = size = 0.0
    for i in span(0, len(y)):
        total += weights[i] * (y[i] - y[0])
        mass += weights[i]
        totals[1:][i], masses[1:][i], size = total, mass, max(size, abs(total))

    # Cutting is only as sure as the running totals are exact.
    trusted = size * EPSILON < 1e-10 * limit
    waiting = [(0, len(y), 0)]
    while waiting:
        start, stop, depth = waiting.pop()
        if stop - start < 2:
            continue
        if trusted and stop - start >= SHORTEST_CUT_PIECE and depth < MOST_NESTED_CUTS:
            rise = totals[stop] - totals[start] + limit * (touches[stop] - touches[start])
            slope = rise / (masses[stop] - masses[start])
            intercept = totals[start] + limit * touches[start] - slope * masses[start]
            cut, gap = widest_gap(totals, masses, start, stop, intercept, slope, limit * (1 - 1e-8))
            if cut == start:
                continue
            if abs(gap) > limit * (1 + 1e-8):
                touches[cut] = 1 if gap > 0 else -1
                waiting.append((cut, stop, depth + 1))
                waiting.append((start, cut, depth + 1))
                continue
        pieces[left_over, 0], pieces[left_over, 1] = start, stop
        left_over += 1
    return pieces[:left_over]


@compiled
def widest_gap(
    totals: Floats, masses: Floats, start: int, stop: int, intercept: float, slope: float,
    widest: float,
) -> tuple[int, float]:  # fmt: skip
    """Where a line is furthest from the running total, or ``start`` if never above ``widest``."""
    place = start
    # After a coarse look, nearly every block fails a test that the processor runs in parallel.
    for i in range(start + 1, stop, 32):
        if abs(intercept + slope * masses[i] - totals[i]) > widest:
            place, widest = i, abs(intercept + slope * masses[i] - totals[i])
    for block in range(start + 1, stop, 64):
        wider = False
        for j in span(block, min(block + 64, stop)):
            wider |= abs(intercept + slope * masses[j] - totals[j]) > widest
        if wider:
            for i in range(block, min(block + 64, stop)):
                if abs(intercept + slope * masses[i] - totals[i]) > widest:
                    place, widest = i, abs(intercept + slope * masses[i] - totals[i])
    return place, intercept + slope * masses[place] - totals[place]


@compiled
def flat_runs(
    y: Floats, weights: Floats, limit: float, touches: Touches, jumps: Integers
) -> tuple[Integers, Floats, Floats, Floats]:
    """Each level is the mean of its run, drawn towards its neighbours by ``limit`` per jump."""
    starts = np.empty(len(jumps) + 1, np.int64)
    levels, means, masses = np.empty(len(starts)), np.empty(len(starts)), np.empty(len(starts))
    count = start = 0
    for k in range(len(starts)):
        stop = jumps[k] if k < len(jumps) else len(y)
        total = lost = mass = 0.0
        for i in span(start, stop):
            term = weights[i] * (y[i] - y[start])
            new_total = total + term
            lost += term - (new_total - total)  # what that addition rounded off
            total, mass = new_total, mass + weights[i]
        total += lost
        mean = y[start] + total / mass
        level = mean + limit * (touches[stop] - touches[start]) / mass
        blur = ROUNDING * (abs(mean) + abs(level))
        if count and touches[start] * (level - levels[count - 1]) <= blur:
            # The string touched without bending, as it can when values tie: this is no jump.
            share = mass / (masses[count - 1] + mass)
            levels[count - 1] += share * (level - levels[count - 1])
            means[count - 1] += share * (mean - means[count - 1])
            masses[count - 1] += mass
        else:
            starts[count], levels[count], means[count], masses[count] = start, level, mean, mass
            count += 1
        start = stop
    return starts[:count], levels[:count], means[:count], masses[:count]
