"""The likelihood of many candidates at once, in O(n) each.

Candidates go through the filter side by side, in lanes, so that the processor can work on several
with each instruction. The compiler arranges that only if the lanes' numbers lie in a flat array,
at offsets that it knows: hence ``get`` and ``put``, which move four numbers at a time.
"""

import math
from typing import Any

import numpy as np

from trendbook.inputs.arrays import ROUNDING, Floats
from trendbook.inputs.compiling import compiled, inlined
from trendbook.model import kalman
from trendbook.model.kalman import FREE, Covariance, State, Track
from trendbook.model.noise import noise_move

LANES = 32
GROUP = 4 * LANES
LEVEL_ROW, SLOPE_ROW, NOISE_CORNER, MOVE, GAIN, SUNDRIES = range(6)  # the groups of the flat array
POINTS_PER_LOG = 16  # logarithms are slow, so multiply this many precisions before taking one


def log_likelihoods(track: Track, columns: Floats, candidates: Any) -> Floats:
    """The last column is the series, and any others are regressors (de Jong, 1991).

    The trend and the coefficients are integrated out. The noise's variance takes its best value,
    which is written into ``candidates``.
    """
    log_determinants, squares = np.empty((2, len(candidates)))
    for first in range(0, len(candidates), LANES):
        part = slice(first, first + LANES)
        filter_lanes(track, columns, candidates[part], log_determinants[part], squares[part])
    free = 1 + (candidates["tilt"] > 0) + np.count_nonzero(track.breaks) + columns.shape[1] - 1
    candidates["noise_df"] = np.maximum(np.count_nonzero(track.sizes) - free, 1)
    candidates["variance"] = np.maximum(squares / candidates["noise_df"], ROUNDING**2)
    deviances = log_determinants + candidates["noise_df"] * (1 + np.log(candidates["variance"]))
    return np.where(np.isnan(deviances), -np.inf, -deviances / 2)


@compiled
def filter_lanes(
    track: Track, columns: Floats, candidates: Any, log_determinants: Floats, squares: Floats
) -> None:
    """Fill in each candidate's log determinant and residual sum of squares."""
    order, spacing, lapses, lapse_of_point, sizes, loudness, breaks = track
    (n, count), lanes = columns.shape, range(min(len(candidates), LANES))
    flat, moves = np.zeros(6 * GROUP), np.zeros((len(lapses), GROUP))
    for lane in lanes:
        candidate = candidates[lane]
        put_covariance(flat, lane, kalman.first_covariance(FREE, candidate["tilt"], loudness[0]))
        fading = math.sqrt(1 - candidate["white"])
        put(flat, SUNDRIES, lane, (candidate["roughness"], candidate["white"], fading, 0.0))
        for k, lapse in enumerate(lapses):
            put(moves[k], 0, lane, noise_move(candidate, lapse))
    states, surprises = np.zeros(count * GROUP), np.zeros((count, LANES))
    products = np.zeros((count, count, LANES))
    precisions, logs = np.ones(LANES), np.zeros(LANES)

    for i in range(n):
        row = lapse_of_point[i]
        if i == 0 or row != lapse_of_point[i - 1]:
            for k in range(GROUP):
                flat[MOVE * GROUP + k] = moves[row, k]
        lapse, size, loud = spacing[i], sizes[i], loudness[i]
        level_room, slope_room = kalman.room_to_change(order, lapse, spacing[i + 1])
        jump, bend = kalman.break_variances(breaks[i])
        for lane in lanes:  # two short loops overlap better than one long one
            roughness = get(flat, SUNDRIES, lane)[0]
            steps = roughness * level_room + jump, roughness * slope_room + bend
            covariance, move = get_covariance(flat, lane), get(flat, MOVE, lane)
            covariance = kalman.carry_covariance(covariance, lapse, move, steps, loud)
            put_covariance(flat, lane, covariance)
        for lane in lanes:
            roughness, white, fading, _ = get(flat, SUNDRIES, lane)
            covariance, gain, precision = get_covariance(flat, lane), (0.0, 0.0, 0.0, 0.0), 1.0
            if size > 0:
                covariance, gain, precision = kalman.learn(covariance, size, fading, loud * white)
            put_covariance(flat, lane, covariance)
            put(flat, GAIN, lane, gain)
            put(flat, SUNDRIES, lane, (roughness, white, fading, precision))
            precisions[lane] *= precision
        for j in range(count):
            value = columns[i, j]
            for lane in lanes:
                _, _, fading, precision = get(flat, SUNDRIES, lane)
                state = kalman.carry(get(states, j, lane), lapse, get(flat, MOVE, lane))
                state, surprise = kalman.correct(state, get(flat, GAIN, lane), size * fading, value)
                put(states, j, lane, state)
                surprises[j, lane] = surprise
            for k in range(j + 1 if size > 0 else 0):
                for lane in lanes:
                    weighted = get(flat, SUNDRIES, lane)[3] * surprises[j, lane]
                    products[j, k, lane] += weighted * surprises[k, lane]
        if (i + 1) % POINTS_PER_LOG == 0 or i == n - 1:
            for lane in lanes:
                logs[lane], precisions[lane] = logs[lane] - math.log(precisions[lane]), 1.0

    for lane in lanes:
        log_determinant, squares[lane] = eliminate_regressors(products[:, :, lane])
        log_determinants[lane] = logs[lane] + log_determinant


@compiled
def eliminate_regressors(products: Floats) -> tuple[float, float]:
    """Their log determinant, and the last column's remaining squares."""
    log_determinant = 0.0
    for pivot in range(len(products) - 1):
        log_determinant += np.log(products[pivot, pivot])
        for j in range(pivot + 1, len(products)):
            for k in range(pivot + 1, j + 1):
                products[j, k] -= products[j, pivot] * products[k, pivot] / products[pivot, pivot]
    return log_determinant, products[-1, -1]


@inlined
def get(flat: Floats, group: int, lane: int) -> State:
    at, apart = np.uint64(GROUP * group + lane), np.uint64(LANES)
    return flat[at], flat[at + apart], flat[at + apart + apart], flat[at + apart + apart + apart]


@inlined
def put(flat: Floats, group: int, lane: int, four: State) -> None:
    for k in range(4):
        flat[np.uint64(GROUP * group + k * LANES + lane)] = four[k]


@inlined
def get_covariance(flat: Floats, lane: int) -> Covariance:
    return get(flat, LEVEL_ROW, lane), get(flat, SLOPE_ROW, lane), get(flat, NOISE_CORNER, lane)


@inlined
def put_covariance(flat: Floats, lane: int, covariance: Covariance) -> None:
    put(flat, LEVEL_ROW, lane, covariance[0])
    put(flat, SLOPE_ROW, lane, covariance[1])
    put(flat, NOISE_CORNER, lane, covariance[2])
