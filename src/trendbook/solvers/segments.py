"""Least-squares steps: which candidate jumps to keep, and where exactly they are."""

import numpy as np

from trendbook.inputs.arrays import Floats, Integers
from trendbook.inputs.compiling import compiled

# Runs merged in one pass. A longer flat stretch keeps a needless jump, for the next pass to remove.
MOST_MERGED = 100


@compiled
def keep_jumps(means: Floats, masses: Floats, price: float) -> Integers:
    """The runs that start a level, in the merging with least squared error plus price per level."""
    count = len(means)
    least, first_run = np.zeros(count + 1), np.zeros(count + 1, np.int64)
    for stop in range(1, count + 1):
        least[stop], mean, mass, error = np.inf, 0.0, 0.0, 0.0
        for start in range(stop - 1, max(stop - MOST_MERGED, 0) - 1, -1):
            share = masses[start] / (mass + masses[start])
            error += mass * share * (means[start] - mean) ** 2
            mean, mass = mean + share * (means[start] - mean), mass + masses[start]
            if least[start] + error + price <= least[stop]:
                least[stop], first_run[stop] = least[start] + error + price, start
    kept, stop = np.empty(count, np.int64), count
    while stop > 0:
        count, stop = count - 1, first_run[stop]
        kept[count] = stop
    return kept[count:]


@compiled
def move_jumps(y: Floats, weights: Floats, starts: Integers) -> None:
    """Move each jump in turn to the place between its neighbours that fits best."""
    for k in range(1, len(starts)):
        start, stop = starts[k - 1], starts[k + 1] if k + 1 < len(starts) else len(y)
        total = mass = 0.0
        for i in range(start, stop):
            total, mass = total + weights[i] * (y[i] - y[start]), mass + weights[i]
        mean = y[start] + total / mass
        best = left_total = left_mass = 0.0
        for i in range(start, stop - 1):
            left_total, left_mass = left_total + weights[i] * (y[i] - mean), left_mass + weights[i]
            saving = left_total**2 / (left_mass * (mass - left_mass))
            if saving > best:
                best, starts[k] = saving, i + 1
