"""The truths and noises of the simulation study.

Every truth is a function of x in [0, 1], in units of the noise's standard deviation. The defaults
were tuned on TUNING and rescalings of it; the study reports on REPORTED.
"""

import zlib
from collections.abc import Callable

import numpy as np
from scipy.signal import lfilter

import trendbook as tb
from trendbook.inputs.arrays import Floats

Truth = Callable[[Floats], Floats]


def levels(places: list[float], heights: list[float]) -> Truth:
    return lambda x: np.array(heights, dtype=float)[np.searchsorted(places, x)]


def corners(places: list[float], values: list[float]) -> Truth:
    return lambda x: np.interp(x, places, values)


TUNING: dict[tuple[str, str], Truth] = {
    ("smooth", "two waves"): lambda x: 1.5 * np.sin(4 * np.pi * x),
    ("smooth", "clear bump"): lambda x: 8 * np.exp(-(((x - 0.4) / 0.12) ** 2)),
    ("smooth", "faint waves"): lambda x: 0.5 * np.sin(17 * x) + 2 * np.sqrt(x),
    ("smooth", "three waves"): lambda x: np.cos(6 * np.pi * x) + x,
    ("smooth", "five waves"): lambda x: 2 * np.sin(10 * np.pi * x + 1),
    ("smooth", "clean arches"): lambda x: 30 * np.abs(x - 0.3) ** 2.5 + 15 * np.cos(7 * x),
    ("slowly rising", "steep line"): lambda x: 5 * x,
    ("slowly rising", "S-curve"): lambda x: 0.6 * np.tanh(5 * x - 2.5),
    ("slowly rising", "parabola"): lambda x: x**2,
    ("slowly rising", "ramp"): lambda x: x + 0.15 * np.sin(5 * x),
    ("kinked", "roof"): corners([0, 0.6, 1], [0, 3, 1]),
    ("kinked", "zigzag"): corners([0, 0.2, 0.35, 0.6, 0.85, 1], [0, 4, 1, 5, 0, 2]),
    ("blocky", "plateaus"): levels([0.2, 0.45, 0.7], [0, 2, 0.5, 1.5]),
    ("blocky", "teeth"): levels([0.1, 0.12, 0.3, 0.34, 0.5, 0.6, 0.63], [0, 3, 0, 4, 1, 3, -1, 1]),
}

REPORTED: dict[tuple[str, str], Truth] = {
    ("smooth", "lecture"): lambda x: tb.datasets.smooth_pair(len(x))["truth1"].to_numpy() / 2,
    ("smooth", "chirp"): lambda x: 2 * np.sin(3 * x + 9 * x**2),
    ("smooth", "four faint waves"): lambda x: 0.5 * np.sin(8 * np.pi * x),
    ("smooth", "four plain waves"): lambda x: 1.5 * np.sin(8 * np.pi * x),
    ("smooth", "clean curve"): lambda x: 20 * np.sin(3 * np.pi * x),
    ("slowly rising", "a line"): lambda x: 2 * x,
    ("slowly rising", "a parabola"): lambda x: 6 * (x - 0.3) ** 2,
    ("slowly rising", "warming"): lambda x: 1.4 * x**4 + 0.3 * x,
    ("slowly rising", "logistic"): lambda x: 1.5 / (1 + np.exp(-8 * (x - 0.6))),
    ("kinked", "three kinks"): corners([0, 0.25, 0.5, 0.8, 1], [0, 2.5, 1, 4, 3.5]),
    ("kinked", "hockey stick"): corners([0, 0.7, 1], [0, 0, 2]),
    ("blocky", "lab"): lambda x: tb.datasets.blocks(len(x))["truth"].to_numpy() / 5,
    ("blocky", "stairs"): levels([0.15, 0.4, 0.55, 0.8], [0, 1.5, 3, 1, 2.5]),
    ("flat", "zero"): np.zeros_like,
}

# The moving-average and autoregressive coefficients of each noise.
FILTERS: dict[str, tuple[list[float], list[float]]] = {
    "independent": ([1], [1]),
    "AR 0.3": ([1], [1, -0.3]),
    "AR 0.6": ([1], [1, -0.6]),
    "AR 0.7": ([1], [1, -0.7]),
    "MA(2)": ([1, 0.6, 0.3], [1]),
    "ARMA(1,1)": ([1, -0.4], [1, -0.7]),
}
NOISES = ("independent", "AR 0.3", "AR 0.7", "MA(2)", "ARMA(1,1)")  # those tried on trends
BURN_IN = 200


def draw_noise(name: str, n: int, rng: np.random.Generator) -> Floats:
    """Stationary Gaussian noise with a standard deviation of one."""
    impulse = lfilter(*FILTERS[name], np.eye(1, BURN_IN)[0])
    noise = lfilter(*FILTERS[name], rng.normal(size=n + BURN_IN))[BURN_IN:]
    return noise / np.linalg.norm(impulse)


def seeded(case: object) -> np.random.Generator:
    """Each case has its own stream, so its result does not depend on the others."""
    return np.random.default_rng(zlib.crc32(repr(case).encode()))
