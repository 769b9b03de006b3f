"""The candidates that the data choose among, and how likely each is beforehand.

A candidate is a roughness for the trend and a kind of noise. Each comes from a point in a unit
cube, whose sides are the trend's wiggles and then the noise's memory, white share and frequency.
"""

import math
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.inputs.compiling import compiled
from trendbook.model import rules
from trendbook.model.kalman import FREE
from trendbook.model.noise import spectrum

CANDIDATE = np.dtype(
    [
        ("wiggles", float),  # about the trend's degrees of freedom, less those at its ends
        ("roughness", float),  # the variance of its steps, over that of the noise
        ("tilt", float),  # the variance of its first slope: FREE, or zero
        ("memory", float),  # the time in which the noise fades by a factor of e
        ("white", float),  # the share of its variance that has no memory
        ("frequency", float),  # at which it swings, in radians; zero if it only fades
        ("variance", float),  # of the noise, once the data have been seen ...
        ("noise_df", float),  # ... with the degrees of freedom of that estimate
    ]
)

# Each kind of noise, by the number of sides of its cube.
AR1, AR1_AND_WHITE, CYCLE_AND_WHITE = 2, 3, 4
EVERY_NOISE = (AR1, AR1_AND_WHITE, CYCLE_AND_WHITE)

FREQUENCIES = 48  # in the sum that counts a smoother's degrees of freedom
NEWTON_STEPS = 6


def most_wiggles(n: int) -> float:
    return min(rules.DF_ALWAYS_ALLOWED + n / rules.POINTS_PER_EXTRA_DF, n / 2)


def make_candidates(
    cube: Floats, n: int, order: int, shapes: tuple[str, ...]
) -> tuple[Any, Floats]:
    """The candidate at each row of the cube, and the log of its prior weight there.

    ``shapes`` are the trends allowed, of "flat", "line" and "curve", which share the first side.
    """
    candidates, kind = np.zeros(len(cube), CANDIDATE), cube.shape[1]
    place, along = np.divmod(cube[:, 0] * len(shapes), 1)
    shape = np.array(shapes)[np.minimum(place.astype(int), len(shapes) - 1)]
    candidates["tilt"] = FREE * ((shape != "flat") & (order == 2))

    slowest = 2 * math.pi * rules.FEWEST_REPEATS / n
    # With white noise beside it, a slow part could take a trend's place at almost no cost.
    longest = {AR1: n / 2, AR1_AND_WHITE: 1 / slowest, CYCLE_AND_WHITE: n}[kind]
    candidates["memory"] = _between(rules.SHORTEST_MEMORY, longest, cube[:, 1])
    if kind != AR1:
        candidates["white"] = np.maximum(cube[:, 2], 1 / FREE)
    if kind == CYCLE_AND_WHITE:
        candidates["frequency"] = _between(min(slowest, math.pi), math.pi, cube[:, 3])

    wiggles = _between(rules.FEWEST_WIGGLES, most_wiggles(n), along)
    candidates["wiggles"] = np.where(shape == "curve", wiggles, 0)
    set_roughness(candidates, n, order)
    # A background for change-points competes with plain shapes, so it must not lean from them.
    return candidates, _lean(wiggles, n) if shapes == ("curve",) else np.zeros(len(cube))


def _lean(wiggles: Floats, n: int) -> Floats:
    """A bonus for each wiggle, up to a limit. It is smaller if few data could correct it."""
    limit = rules.DF_ALWAYS_ALLOWED
    return rules.LEAN * n / (n + limit) * np.minimum(wiggles, limit)


def _between(low: float, high: float, along: Floats) -> Floats:
    return low * max(high / low, 1) ** along


@compiled
def set_roughness(candidates: Any, n: int, order: int) -> None:
    """Give each candidate the roughness at which its own smoother has that many wiggles.

    At each frequency the smoother keeps the trend's share of the power, and its degrees of freedom
    are n times the average of that share.
    """
    frequencies = np.pi * (100.0 * n) ** -((np.arange(FREQUENCIES) + 0.5) / FREQUENCIES)
    widths, echoes = frequencies / frequencies.sum(), np.exp(1j * frequencies)
    differencing = (2 * np.sin(frequencies / 2)) ** (2 * order)
    for candidate in candidates:
        if candidate.wiggles == 0:
            continue
        wanted = min(candidate.wiggles / n, 1 - 1 / n**2)
        noise = differencing * spectrum(candidate, echoes)
        roughness = noise[np.argmax(frequencies <= np.pi * wanted)]
        for _ in range(NEWTON_STEPS):  # on the log odds, which are nearly straight in its log
            kept = rate = 0.0
            for k in range(FREQUENCIES):
                share = roughness / (roughness + noise[k])
                kept, rate = kept + widths[k] * share, rate + widths[k] * share * (1 - share)
            shortfall = math.log(wanted / (1 - wanted) * (1 - kept) / kept)
            roughness *= math.exp(shortfall * min(kept * (1 - kept) / rate, 2 * order))
        candidate.roughness = roughness
