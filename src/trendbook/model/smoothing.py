"""One candidate's filter, run forwards and then backwards (Durbin and Koopman, 2012, chapter 4).

Going backwards gives, at each point, the *pull* of the later data on the state, and the *stiffness*
with which they would resist a change in it. The smoothed trend, its variance and the gain from a
change-point all follow from those two.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.inputs.compiling import compiled, inlined
from trendbook.model import kalman
from trendbook.model.kalman import State, Track, add, dot
from trendbook.model.noise import Move, noise_moves

ZERO = (0.0, 0.0, 0.0, 0.0)


class Gains(NamedTuple):
    """What the filter works out without looking at the values."""

    track: Track
    fading: float
    moves: Floats
    gains: Floats
    precisions: Floats  # zero where there is no value
    rows: Floats  # the level's and the slope's rows of the covariance before each value, if kept


def find_gains(track: Track, candidate: Any, to_smooth: bool = False) -> Gains:
    """The trend's start is free. For the smoother it is zero, and the rows are kept."""
    n, moves = len(track.sizes), noise_moves(candidate, track.lapses)
    room = np.zeros((n, 4)), np.zeros(n), np.empty((2, n * to_smooth, 4))
    gains = Gains(track, math.sqrt(1 - candidate["white"]), moves, *room)
    start_variances = (0.0, 0.0) if to_smooth else (kalman.FREE, candidate["tilt"])
    _fill(gains, candidate["roughness"], candidate["white"], *start_variances)
    return gains


@compiled
def _fill(found: Gains, roughness: float, white: float, level: float, slope: float) -> None:
    track, fading, moves, gains, precisions, rows = found
    order, spacing, _, lapse_of_point, sizes, loudness, breaks = track
    covariance = kalman.first_covariance(level, slope, loudness[0])
    for i in range(len(sizes)):
        level_room, slope_room = kalman.room_to_change(order, spacing[i], spacing[i + 1])
        jump, bend = kalman.break_variances(breaks[i])
        steps = roughness * level_room + jump, roughness * slope_room + bend
        move = _row(moves, lapse_of_point[i])
        covariance = kalman.carry_covariance(covariance, spacing[i], move, steps, loudness[i])
        for k in range(4 if rows.size else 0):
            rows[0, i, k], rows[1, i, k] = covariance[0][k], covariance[1][k]
        if sizes[i] > 0:
            own = loudness[i] * white
            covariance, gain, precisions[i] = kalman.learn(covariance, sizes[i], fading, own)
            gains[i, 0], gains[i, 1], gains[i, 2], gains[i, 3] = gain


@compiled
def forecast(found: Gains, values: Floats) -> tuple[Floats, Floats]:
    """Each value's surprise, and the level that was expected before it."""
    (_, spacing, _, lapse_of_point, sizes, _, _), fading, moves, gains, _, _ = found
    surprises, levels, state = np.empty(len(values)), np.empty(len(values)), ZERO
    for i in range(len(values)):
        state = kalman.carry(state, spacing[i], _row(moves, lapse_of_point[i]))
        levels[i] = state[0]
        state, surprises[i] = kalman.correct(state, _row(gains, i), sizes[i] * fading, values[i])
    return surprises, levels


@compiled
def pulls(found: Gains, surprises: Floats, directions: Floats) -> Floats:
    """The pull along a direction of the state: one for each point, or the same for all."""
    (_, spacing, _, lapse_of_point, sizes, _, _), fading, moves, gains, precisions, _ = found
    result, pull = np.empty(len(sizes)), ZERO
    for i in range(len(sizes) - 1, -1, -1):
        unexplained = precisions[i] * surprises[i] - dot(_row(gains, i), pull)
        pull = add(pull, unexplained, (1.0, 0.0, sizes[i] * fading, 0.0))
        result[i] = dot(_row(directions, min(i, len(directions) - 1)), pull)
        pull = _carry_back(pull, spacing[i], _row(moves, lapse_of_point[i]))
    return result


@compiled
def stiffnesses(found: Gains, directions: Floats) -> Floats:
    """The stiffness along such directions, which is also the variance of the pull."""
    (_, spacing, _, lapse_of_point, sizes, _, _), fading, moves, gains, precisions, _ = found
    result, a, b, c, d = np.empty(len(sizes)), ZERO, ZERO, ZERO, ZERO  # a symmetric matrix's rows
    for i in range(len(sizes) - 1, -1, -1):
        gain, seen = _row(gains, i), (1.0, 0.0, sizes[i] * fading, 0.0)
        for _ in range(2):  # multiplying the rows and transposing, twice, acts on both sides
            a, b = add(a, -dot(a, gain), seen), add(b, -dot(b, gain), seen)
            c, d = add(c, -dot(c, gain), seen), add(d, -dot(d, gain), seen)
            a, b, c, d = _transpose(a, b, c, d)
        a, c = add(a, precisions[i], seen), add(c, precisions[i] * seen[2], seen)
        along = _row(directions, min(i, len(directions) - 1))
        result[i] = dot(along, (dot(a, along), dot(b, along), dot(c, along), dot(d, along)))
        lapse, move = spacing[i], _row(moves, lapse_of_point[i])
        for _ in range(2):
            a, b = _carry_back(a, lapse, move), _carry_back(b, lapse, move)
            c, d = _carry_back(c, lapse, move), _carry_back(d, lapse, move)
            a, b, c, d = _transpose(a, b, c, d)
    return result


def smooth(found: Gains, values: Floats) -> Floats:
    """The mean of the trend, given all these values."""
    surprises, levels = forecast(found, values)
    return levels + pulls(found, surprises, found.rows[0])


@compiled
def variance_of_sum(found: Gains, amounts: Floats) -> float:
    """The variance of ``amounts @ trend``, given all the values."""
    (_, spacing, _, lapse_of_point, sizes, _, _), fading, moves, gains, precisions, rows = found
    variance, link = 0.0, ZERO  # the covariance of the sum so far with the state's error
    for i in range(len(sizes)):
        link = kalman.carry(link, spacing[i], _row(moves, lapse_of_point[i]))
        variance += amounts[i] * (2 * link[0] + amounts[i] * rows[0, i, 0])
        link = add(link, amounts[i], (rows[0, i, 0], rows[0, i, 1], rows[0, i, 2], rows[0, i, 3]))
        link, with_value = kalman.correct(link, _row(gains, i), sizes[i] * fading, 0.0)
        variance -= precisions[i] * with_value**2
    return variance


@compiled
def simulate(found: Gains, roughness: float, shocks: Floats) -> tuple[Floats, Floats]:
    """A trend that starts from zero, and values around it, from four normal shocks a point."""
    (order, spacing, _, lapse_of_point, sizes, loudness, _), fading, moves, _, _, _ = found
    trend, values, state = np.empty(len(sizes)), np.empty(len(sizes)), ZERO
    white = math.sqrt(1 - fading**2)
    for i in range(len(sizes)):
        a, b, c, d = _row(moves, lapse_of_point[i]) if i else ZERO
        level_room, slope_room = kalman.room_to_change(order, spacing[i], spacing[i + 1])
        steps = math.sqrt(roughness * level_room), math.sqrt(roughness * slope_room), 0.0, 0.0
        state = add(kalman.carry(state, spacing[i], (a, b, c, d)), shocks[i, 0], steps)
        # Top the noise up to the covariance that it has lost, by that loss's Cholesky factor.
        own = math.sqrt(max(1 - c * c - d * d, 0.0))
        shared = -(a * c + b * d) / own if own > 0 else 0.0
        rest = math.sqrt(max(1 - a * a - b * b - shared**2, 0.0))
        sd = math.sqrt(loudness[i])
        state = add(state, sd * shocks[i, 1], (0.0, 0.0, shared, own))
        state = add(state, sd * shocks[i, 2], (0.0, 0.0, rest, 0.0))
        trend[i] = state[0]
        values[i] = state[0] + sizes[i] * (fading * state[2] + sd * white * shocks[i, 3])
    return trend, values


@inlined
def _carry_back(pull: State, spacing: float, move: Move) -> State:
    level, slope, noise, velocity = pull
    a, b, c, d = move
    return level, slope + spacing * level, a * noise + c * velocity, b * noise + d * velocity


@inlined
def _transpose(a: State, b: State, c: State, d: State) -> tuple[State, State, State, State]:
    return (
        (a[0], b[0], c[0], d[0]),
        (a[1], b[1], c[1], d[1]),
        (a[2], b[2], c[2], d[2]),
        (a[3], b[3], c[3], d[3]),
    )


@inlined
def _row(table: Floats, row: int) -> State:
    return table[row, 0], table[row, 1], table[row, 2], table[row, 3]
