"""The candidates that the data choose among, and how likely each is beforehand.

A candidate is a roughness for the trend and a kind of noise. Each comes from a point in a unit
cube, whose sides are the noise's memory, a share and a second time, and then the trend's wiggles.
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
        ("quick_share", float),  # of the rest, the share that fades sooner ...
        ("quick_memory", float),  # ... in this time
        ("frequency", float),  # at which it swings, in radians; zero if it only fades
        ("variance", float),  # of the noise, once the data have been seen ...
        ("noise_df", float),  # ... with the degrees of freedom of that estimate
    ]
)

# Each kind of noise, with the number of sides that it takes.
AR1, TWO_MEMORIES, CYCLE = "AR(1)", "two memories", "cycle"
SIDES = {AR1: 1, TWO_MEMORIES: 3, CYCLE: 3}
ODDS = {AR1: 1 / 2, TWO_MEMORIES: 1 / 4, CYCLE: 1 / 4}  # half on one part, and half on two
EVERY_NOISE = tuple(SIDES)

FREQUENCIES = 48  # in the sum that counts a smoother's degrees of freedom
NEWTON_STEPS, NEAR_ENOUGH = 6, 0.01  # one more step then leaves an error of about its square


def most_wiggles(n: int) -> float:
    return min(rules.DF_ALWAYS_ALLOWED + n / rules.POINTS_PER_EXTRA_DF, n / 2)


def make_candidates(cube: Floats, n: int, order: int, shape: str, noise: str) -> Any:
    """The candidate at each row of the cube. The trend's shape is "flat", "line" or "curve"."""
    candidates = np.zeros(len(cube), CANDIDATE)
    candidates["tilt"] = FREE * (shape != "flat" and order == 2)
    _set_noise(candidates, cube[:, : SIDES[noise]].T, n, noise)
    if shape == "curve":
        candidates["wiggles"] = _between(rules.FEWEST_WIGGLES, most_wiggles(n), cube[:, -1])
        set_roughness(candidates, n, order)
    return candidates


def _set_noise(candidates: Any, sides: Floats, n: int, noise: str) -> None:
    slowest = 2 * math.pi * rules.FEWEST_REPEATS / n
    # With quick noise beside it, a slow part could take a trend's place at almost no cost.
    longest = {AR1: n / 2, TWO_MEMORIES: 1 / slowest, CYCLE: n}[noise]
    candidates["memory"] = memory = _between(rules.SHORTEST_MEMORY, longest, sides[0])
    if noise == CYCLE:
        candidates["white"] = np.maximum(sides[1], 1 / FREE)
        candidates["frequency"] = _between(min(slowest, math.pi), math.pi, sides[2])
    if noise == TWO_MEMORIES:  # along half of the last side, the quick part has no memory at all
        share, along = np.maximum(sides[1], 1 / FREE), 2 * sides[2] - 1
        candidates["white"], candidates["quick_share"] = share * (along <= 0), share * (along > 0)
        candidates["quick_memory"] = _between(rules.SHORTEST_MEMORY, memory, along)


def lean(wiggles: Floats, n: int, order: int) -> Floats:
    """The cost that may be forgiven: that of as many wiggles as a trend's quickest wave needs."""
    return wiggle_cost(n, order) * np.minimum(wiggles, 2 * rules.FEWEST_REPEATS)


def wiggle_cost(n: int, order: int) -> float:
    """In log likelihood, on pure noise. Less is counted if few points could overrule a lean."""
    return (order - 1 / 2) * max(1 - rules.DF_ALWAYS_ALLOWED / n, 0)


def _between(low: float, high: Any, along: Floats) -> Floats:
    return low * np.maximum(high / low, 1) ** along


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
        if candidate["wiggles"] == 0:
            continue
        wanted = min(candidate["wiggles"] / n, 1 - 1 / n**2)
        noise = differencing * spectrum(candidate, echoes)
        roughness = noise[np.argmax(frequencies <= np.pi * wanted)]
        for _ in range(NEWTON_STEPS):  # on the log odds, which are nearly straight in its log
            kept = rate = 0.0
            for k in range(FREQUENCIES):
                share = roughness / (roughness + noise[k])
                kept, rate = kept + widths[k] * share, rate + widths[k] * share * (1 - share)
            shortfall = math.log(wanted / (1 - wanted) * (1 - kept) / kept)
            roughness *= math.exp(shortfall * min(kept * (1 - kept) / rate, 2 * order))
            if abs(shortfall) < NEAR_ENOUGH:
                break
        candidate["roughness"] = roughness
