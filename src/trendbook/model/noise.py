"""Noise with a memory: parts that fade or swing, plus a share that is independent.

A fading part is AR(1). A swinging part is a damped oscillator, the AR(2) of continuous time
(Jones, 1981). Both depend on the time elapsed and not on a count of rows, so gaps and uneven times
need nothing more. The whole has variance one.
"""

import math
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.inputs.compiling import compiled

Move = tuple[float, float, float, float]  # a 2 x 2 matrix, row by row


@compiled
def noise_move(noise: Any, lapse: float) -> Move:
    """What is left of the noise and of its velocity after some time."""
    decay = 1 / noise["memory"]
    left = math.exp(-decay * lapse)
    if noise["frequency"] == 0:
        # The noise is a slow part plus a quick one, and their contrast stands in for a velocity.
        quick = math.exp(-lapse / noise["quick_memory"]) if noise["quick_share"] else 0.0
        gap, share = left - quick, noise["quick_share"]
        mixed = gap * math.sqrt(share * (1 - share))
        return left - share * gap, mixed, mixed, quick + share * gap
    cosine = left * math.cos(noise["frequency"] * lapse)
    sine = left * math.sin(noise["frequency"] * lapse) / noise["frequency"]
    turn = math.hypot(noise["frequency"], decay) * sine
    return cosine + decay * sine, turn, -turn, cosine - decay * sine


@compiled
def noise_moves(noise: Any, lapses: Floats) -> Floats:
    moves = np.empty((len(lapses), 4))
    for row, lapse in enumerate(lapses):
        moves[row, 0], moves[row, 1], moves[row, 2], moves[row, 3] = noise_move(noise, lapse)
    return moves


def correlation(noise: Any, lapses: Floats) -> Floats:
    """Between two different values that are these times apart."""
    return (1 - noise["white"]) * noise_moves(noise, lapses)[:, 0]


@compiled
def spectrum(noise: Any, echoes: Any) -> Floats:
    """The noise's power at each frequency f, which is given as ``exp(1j * f)``."""
    a, b, c, d = noise_move(noise, 1.0)
    powers = np.empty(len(echoes))
    for k, z in enumerate(echoes):
        # The correlations, weighted by powers of z, are a geometric series of matrices.
        top, bottom = 1 - d * z, 1 - (a + d) * z + (a * d - b * c) * z * z
        one_side = (top * bottom.conjugate()).real / (bottom.real**2 + bottom.imag**2)
        powers[k] = noise["white"] + (1 - noise["white"]) * max(2 * one_side - 1, 0.0)
    return powers
