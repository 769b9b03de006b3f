"""The LASSO on the ReLU basis, by an active-set search for the knots.

Given the knots and the direction of each bend, the best broken line solves a tridiagonal system.
It is the answer if every knot bends the way it was assumed to, and the pull of the residuals on
every other point is at most lam / 2. So we add knots where the pull is too strong, drop those that
bend the wrong way, and repeat. The cost falls in every round, so no set of knots comes back.

A *node* is a knot or one of the two ends. ``signs`` is +1 or -1 at a knot, and 0 at other nodes.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from trendbook.inputs.arrays import ROUNDING, Floats, Integers
from trendbook.inputs.compiling import compiled, span
from trendbook.solvers.interior import guess_signs

Signs = NDArray[np.int8]
Line = tuple[Integers, Signs, Floats, Floats]  # nodes; then the sign, value and bend at each

FELL, STUCK, TOO_SLOW = range(3)  # what can become of the cost in a round
# A search is given some rounds, and each round as many passes over the series.
PATIENCE, LAST_PATIENCE = 3, 10_000  # the first is for each doubling of the series' length


def relu_lasso(
    t: Floats, y: Floats, weights: Floats, lam: float, nodes: Integers, signs: Signs
) -> Line:
    """Search from the given nodes and signs, which are only a first guess.

    The search is quick unless knots have to come or go one at a time, as they can when a series
    has no noise. It then starts again from a better guess.
    """
    search, patience = partial(search_from, t, y, weights, lam / 2), PATIENCE * len(t).bit_length()
    line = search(nodes, signs, patience)
    if line is None and len(nodes) > 2:
        line = search(nodes[[0, -1]], signs[[0, -1]], patience)
    if line is None:
        signs = np.pad(guess_signs(t, y, weights, lam / 2), 1)
        nodes = np.union1d(np.flatnonzero(signs), nodes[[0, -1]])
        line = search(nodes, signs[nodes], LAST_PATIENCE)
    if line is None:
        raise RuntimeError("The LASSO did not converge: rounding has hidden its minimum.")
    return line


def search_from(
    t: Floats, y: Floats, weights: Floats, limit: float, nodes: Integers, signs: Signs,
    patience: int,
) -> Line | None:  # fmt: skip
    """Returns None if it runs out of patience."""
    pull = np.empty(len(t))
    line = (nodes, signs, np.zeros(len(nodes)), np.zeros(len(nodes)))
    line, outcome = improve(t, y, weights, limit, line, np.empty(0), patience)
    for _ in range(patience):
        if outcome != FELL:
            break
        line, excess, worst = add_knots(t, y, weights, limit, line, pull)
        if worst == 0:
            return line
        line, outcome = improve(t, y, weights, limit, line, excess, patience)
    if outcome == STUCK:  # in exact arithmetic the cost always falls, so this should be rounding
        rounding = 100 * ROUNDING * np.abs(y).max() * weights.sum() * (t[-1] - t[0])
        return line if worst <= rounding else None
    return None


@compiled
def add_knots(
    t: Floats, y: Floats, weights: Floats, limit: float, line: Line, pull: Floats
) -> tuple[Line, Floats, float]:
    """The same line with a new, unbent knot at the peak of each run of excessive pull.

    Also returns the excess at each node, and the largest. ``pull`` is working space.
    """
    nodes, signs, values, bends = line
    new_nodes, new_signs = np.empty(len(t), np.int64), np.empty(len(t), np.int8)
    new_values, new_bends, excess = np.empty(len(t)), np.empty(len(t)), np.empty(len(t))
    m, worst, left = -1, 0.0, 0
    for right in range(len(nodes)):
        if signs[right] == 0 and 0 < right < len(nodes) - 1:
            continue
        start, stop = nodes[left], nodes[right]
        if stop - start > 1:
            # The pull is a double running sum of residuals. We know it at both nodes, so we sum
            # from one and tilt to meet the other: rounding cannot build up along the series.
            origin, width, value = t[start], t[stop] - t[start], values[left]
            slope = (values[right] - value) / width
            force = total = mass = previous = 0.0
            for i in span(start + 1, stop):
                total += force * (t[i] - origin - previous)
                pull[i], previous = total, t[i] - origin
                force += weights[i] * (y[i] - value - slope * previous)
                mass += weights[i]
            total += force * (width - previous)
            tilt = (limit * (signs[right] - signs[left]) - total) / width
            ceiling, floor = limit * (1 - signs[left]), -limit * (1 + signs[left])
            blur = ROUNDING * (abs(value) + abs(values[right])) * mass / width
            run = 0
            for i in span(start + 1, stop):
                d = t[i] - origin
                drift = pull[i] + tilt * d
                over = max(drift - ceiling, floor - drift)
                if over <= 0 or over <= ROUNDING * abs(drift) + blur * d * (width - d):
                    run = 0
                    continue
                sign = 1 if drift > ceiling else -1
                if sign != run:
                    m += 1
                    run, new_signs[m], new_bends[m], excess[m] = sign, sign, 0, 0
                if over > excess[m]:
                    new_nodes[m], new_values[m], excess[m] = i, value + slope * d, over
                    worst = max(worst, over)
        m += 1
        new_nodes[m], new_signs[m], new_values[m] = stop, signs[right], values[right]
        new_bends[m], excess[m], left = bends[right], 0, right
    m += 1
    return (new_nodes[:m], new_signs[:m], new_values[:m], new_bends[:m]), excess[:m], worst


@compiled
def improve(
    t: Floats, y: Floats, weights: Floats, limit: float, line: Line, excess: Floats, patience: int
) -> tuple[Line, int]:
    """Refit on these nodes, dropping knots that bend the wrong way.

    Dropping every wrong knot at once is quick, but can overshoot. If it does, start again with
    care: walk from the old bends towards the new, and drop only the knot that straightens first.
    """
    nodes, old_signs, old_values, walked = line  # the walk uses up the old bends
    count = len(nodes)
    sums = segment_sums(t, y, weights, nodes)
    times, values, bends = np.empty(count), np.empty(count), np.empty(count)
    for k in range(count):
        times[k] = t[nodes[k]]
    for careful in (False, True):
        signs = old_signs.copy()
        for _ in range(patience * len(t) // count):
            broken_line(times, sums, signs, limit, values, bends)
            stride = np.inf
            for k in range(count):
                stride = min(stride, reach(signs[k], walked[k], bends[k], careful))
            if stride == np.inf:
                break
            for k in range(count):
                if reach(signs[k], walked[k], bends[k], careful) <= stride * (1 + 1e-9):
                    signs[k] = 0
                walked[k] += stride * (bends[k] - walked[k])
        else:
            return line, TOO_SLOW
        if len(excess) == 0 or cost_fell(times, sums, old_values, values, bends, excess):
            return (nodes, signs, values, bends), FELL
    return (nodes, signs, values, bends), STUCK


@compiled
def reach(sign: int, old_bend: float, new_bend: float, careful: bool) -> float:
    """The share of the way from the old bend to the new at which a knot straightens."""
    if sign == 0 or sign * new_bend > 0:
        return np.inf
    return old_bend / (old_bend - new_bend) if careful and sign * old_bend > 0 else 0.0


@compiled
def cost_fell(
    times: Floats, sums: Floats, old: Floats, new: Floats, bends: Floats, excess: Floats
) -> bool:
    """The cost changes by the squared distance moved, less what the new knots gain.

    Subtracting the two costs instead would lose a small fall in their rounding.
    """
    distance, gain = sums[-1, 0] * (new[-1] - old[-1]) ** 2, 0.0
    for k in range(len(times) - 1):
        shift = new[k] - old[k]
        tilt = (new[k + 1] - old[k + 1] - shift) / (times[k + 1] - times[k])
        distance += sums[k, 0] * shift**2 + 2 * sums[k, 1] * shift * tilt + sums[k, 2] * tilt**2
        gain += 2 * excess[k] * abs(bends[k])
    return distance < gain


@compiled
def segment_sums(t: Floats, y: Floats, weights: Floats, nodes: Integers) -> Floats:
    """Weighted sums of 1, d, d*d, y and y*d from each node to the next, d steps after it."""
    sums = np.empty((len(nodes), 5))
    for k in range(len(nodes)):
        start = nodes[k]
        stop = nodes[k + 1] if k + 1 < len(nodes) else len(t)
        count = first = second = total = moment = 0.0
        for i in span(start, stop):
            d = t[i] - t[start]
            count += weights[i]
            first += weights[i] * d
            second += weights[i] * d * d
            total += weights[i] * y[i]
            moment += weights[i] * d * y[i]
        sums[k, 0], sums[k, 1], sums[k, 2] = count, first, second
        sums[k, 3], sums[k, 4] = total, moment
    return sums


@compiled
def broken_line(
    times: Floats, sums: Floats, signs: Signs, limit: float, values: Floats, bends: Floats
) -> None:
    """Fill in the value and bend at each node of the best line that bends where ``signs`` allow."""
    last = len(times) - 1
    coupling = bends  # both outputs are scratch space until the way back
    # Each corner carries a tent-shaped basis function, which overlaps its two neighbours only.
    # Eliminate the corners from left to right ...
    left = 0
    diagonal = target = count = first = second = total = moment = 0.0
    for k in range(last):
        shift = times[k] - times[left]
        count += sums[k, 0]
        first += sums[k, 1] + shift * sums[k, 0]
        second += sums[k, 2] + shift * (2 * sums[k, 1] + shift * sums[k, 0])
        total += sums[k, 3]
        moment += sums[k, 4] + shift * sums[k, 3]
        right = k + 1
        if signs[right] != 0 or right == last:
            per_width = 1 / (times[right] - times[left])
            first, second = first * per_width, second * per_width**2
            moment = (moment + limit * (signs[right] - signs[left])) * per_width
            per_pivot = 1 / (diagonal + count - 2 * first + second)
            values[left] = (target + total - moment) * per_pivot
            coupling[left] = (first - second) * per_pivot
            diagonal = second - (first - second) * coupling[left]
            target = moment - (first - second) * values[left]
            left = right
            count = first = second = total = moment = 0.0

    # ... and substitute from right to left.
    values[last] = (target + sums[last, 3]) / (diagonal + sums[last, 0])
    right, next_slope, next_blur = last, 0.0, np.inf
    for left in range(last - 1, -1, -1):
        if signs[left] != 0 or left == 0:
            values[left] -= coupling[left] * values[right]
            per_width = 1 / (times[right] - times[left])
            slope = (values[right] - values[left]) * per_width
            blur = ROUNDING * (abs(values[right]) + abs(values[left])) * per_width
            bends[right] = next_slope - slope if abs(next_slope - slope) > blur + next_blur else 0
            for k in range(left + 1, right):
                values[k], bends[k] = values[left] + slope * (times[k] - times[left]), 0
            right, next_slope, next_blur = left, slope, blur
    bends[0] = 0
