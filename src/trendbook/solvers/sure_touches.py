"""Short cuts for the taut string: touches that can be told without pulling it tight.

They are exact, so the constants here change the time taken and nothing else.
"""

import numpy as np
from numpy.typing import NDArray

from trendbook.inputs.arrays import EPSILON, Floats, Integers
from trendbook.inputs.compiling import ONE, ZERO, compiled, span

Touches = NDArray[np.int8]

SHORTEST_CUT_PIECE = 200
MOST_NESTED_CUTS = 24
# The widths of tube at which each short cut starts to pay, in typical steps between values. A short
# series has short runs, so its tube must be wider: the last is divided by the root of its length.
NARROW_TUBE, WIDE_TUBE, WIDE_FOR_ONE_POINT = 0.2, 12, 2500


@compiled
def cut_at_sure_touches(
    y: Floats, weights: Floats, limit: float, touches: Touches, scratch: Floats
) -> Integers:
    """Mark some touches, and return the start and stop of each piece that may hide more."""
    pieces = np.empty((len(y) // 2 + 1, 2), np.int64)
    steps = room = 0.0
    for i in range(1, len(y), len(y) // 64 + 1):
        steps, room = steps + weights[i] * abs(y[i] - y[i - 1]), room + limit
    if room < NARROW_TUBE * steps:
        return pieces[: cut_at_large_steps(y, weights, limit, touches, pieces)]
    if room > max(WIDE_TUBE, WIDE_FOR_ONE_POINT / len(y) ** 0.5) * steps:
        return pieces[: cut_at_widest_gaps(y, weights, limit, touches, pieces, scratch)]
    pieces[0, 0], pieces[0, 1] = 0, len(y)
    return pieces[:1]


@compiled
def cut_at_large_steps(
    y: Floats, weights: Floats, limit: float, touches: Touches, pieces: Integers
) -> int:
    """For many jumps. No value moves by over ``2 * limit / weight``, so a large step survives."""
    later, later_weights, between = y[1:], weights[1:], touches[1:]
    for i in span(0, len(y) - 1):
        step = (later[i] - y[i]) * later_weights[i] * weights[i]
        most = 2 * limit * (later_weights[i] + weights[i])
        between[i] = (step > most) - (step < -most)
    count = start = ZERO
    for i in span(1, len(y) + 1):  # overwriting until a piece ends is quicker than testing for it
        is_cut = (touches[i] != 0) | (i == len(y))
        pieces[count, 0], pieces[count, 1] = start, i
        count, start = count + np.uint64(is_cut & (i > start + ONE)), i if is_cut else start
    return int(np.int64(count))


@compiled
def cut_at_widest_gaps(
    y: Floats, weights: Floats, limit: float, touches: Touches, pieces: Integers, scratch: Floats
) -> int:
    """For few jumps. Join two touches by a straight line.

    If it stays in the tube, it is the string. If not, the string must touch where the line is
    furthest outside, so we cut there and look at each part.
    """
    count = 0
    totals, masses = scratch[0].ravel(), scratch[1].ravel()  # free until the string is pulled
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
        pieces[count, 0], pieces[count, 1] = start, stop
        count += 1
    return count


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
