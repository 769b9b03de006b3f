"""The steps of the Kalman filter, for a trend and a noise together.

The state is the trend's level and slope, then the noise and its velocity. A value is
``level + size * (fading * noise + white noise)``. Variances are in units of the noise's own.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trendbook.inputs.arrays import Floats
from trendbook.inputs.compiling import inlined
from trendbook.model.noise import Move

FREE = 1e8  # a variance this large stands for "could be anything"
JUMP, BEND = 1, 2

State = tuple[float, float, float, float]
Covariance = tuple[State, State, State]  # the trend's two rows, then the noise's 2 x 2 corner


class Track(NamedTuple):
    """All that the filter knows of a series, but for its values."""

    order: int  # 1 if the level takes random steps, and 2 if the slope does
    spacing: Floats  # the time since the point before, with a zero at each end
    lapses: Floats  # the few different spacings, for which the noise's moves are worked out
    lapse_of_point: NDArray[np.uint8]
    sizes: Floats  # of the noise, from the weights; zero where there is no value
    loudness: Floats  # the variance that the noise tends to around each point
    breaks: NDArray[np.int8]  # JUMP or BEND where the level or the slope is free to change


@inlined
def first_covariance(level: float, slope: float, loud: float) -> Covariance:
    return (level, 0.0, 0.0, 0.0), (0.0, slope, 0.0, 0.0), (loud, 0.0, 0.0, loud)


@inlined
def room_to_change(order: int, before: float, after: float) -> tuple[float, float]:
    """The variance of a point's step in level and in slope, per unit of roughness, as in ridge."""
    if order == 1:
        return before, 0.0
    return 0.0, (before + after) / 2 if before > 0 else 0.0


@inlined
def break_variances(kind: int) -> tuple[float, float]:
    return FREE * (kind == JUMP), FREE * (kind == BEND)


@inlined
def carry(state: State, spacing: float, move: Move) -> State:
    """The state expected one point later."""
    level, slope, noise, velocity = state
    a, b, c, d = move
    return level + spacing * slope, slope, a * noise + b * velocity, c * noise + d * velocity


@inlined
def carry_covariance(
    covariance: Covariance, spacing: float, move: Move, steps: tuple[float, float], loud: float
) -> Covariance:
    """Its covariance, which grows by the variances of the trend's steps."""
    level, slope = carry(covariance[0], spacing, move), carry(covariance[1], spacing, move)
    # The noise forgets: its covariance relaxes towards that of noise of this loudness.
    a, b, c, d = move
    nn, nv, vv = covariance[2][0] - loud, covariance[2][1], covariance[2][3] - loud
    an, av, cn, cv = a * nn + b * nv, a * nv + b * vv, c * nn + d * nv, c * nv + d * vv
    return (
        (
            level[0] + spacing * slope[0] + steps[0],
            slope[0],
            level[2] + spacing * slope[2],
            level[3] + spacing * slope[3],
        ),
        (slope[0], slope[1] + steps[1], slope[2], slope[3]),
        (an * a + av * b + loud, an * c + av * d, an * c + av * d, cn * c + cv * d + loud),
    )


@inlined
def learn(
    covariance: Covariance, size: float, fading: float, white: float
) -> tuple[Covariance, State, float]:
    """The covariance once a value is seen, the gain, and the precision of its forecast."""
    (ll, ls, ln, lv), (_, ss, sn, sv), (nn, nv, _, vv) = covariance
    fading, white_variance = size * fading, size * size * white
    # The covariance of the value with each part of the state.
    level, slope = ll + fading * ln, ls + fading * sn
    noise, velocity = ln + fading * nn, lv + fading * nv
    beyond_level = fading * noise + white_variance
    precision = 1 / (level + beyond_level)
    gain = level * precision, slope * precision, noise * precision, velocity * precision
    # Written so that a huge variance of the level shrinks by a factor, and no digits cancel.
    kept, taken = beyond_level * precision, fading * gain[0]
    ls, across = kept * ls - taken * sn, nv - gain[2] * velocity
    return (
        (
            (kept * ll - taken * ln, ls, kept * ln - taken * nn, kept * lv - taken * nv),
            (ls, ss - gain[1] * slope, sn - gain[1] * noise, sv - gain[1] * velocity),
            (nn - gain[2] * noise, across, across, vv - gain[3] * velocity),
        ),
        gain,
        precision,
    )


@inlined
def correct(state: State, gain: State, fading: float, value: float) -> tuple[State, float]:
    """The state once a value is seen, and the surprise: that value less its forecast."""
    surprise = value - state[0] - fading * state[2]
    return add(state, surprise, gain), surprise


@inlined
def add(state: State, amount: float, other: State) -> State:
    return (
        state[0] + amount * other[0],
        state[1] + amount * other[1],
        state[2] + amount * other[2],
        state[3] + amount * other[3],
    )


@inlined
def dot(first: State, second: State) -> float:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2] + first[3] * second[3]
