"""Ways to split a series into points to fit and points to predict."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Integers
from trendbook.inputs.checks import as_count, check_choice
from trendbook.inputs.points import Points
from trendbook.inputs.series import Rows
from trendbook.model import rules
from trendbook.model.defaults import Judgement
from trendbook.model.record import usual_spacing

COMBS = 3  # one stride leaves its own luck in the errors, and a few average much of it away

# The points to fit; the positions among them to predict; and those positions in the whole series.
Split = tuple[Points, Integers, Integers]


@dataclass(frozen=True)
class Folds:
    """Why these folds, and a recipe for each, so that only one is in memory at a time."""

    name: str
    reason: str
    recipes: list[Callable[[], Split]]
    most_df: float = np.inf  # these folds cannot vouch for a fit with more


def make_folds(rows: Rows, folds: Any, k: int, seed: int, judgement: Judgement) -> Folds:
    """Turn the caller's choice into folds of observed points."""
    if not isinstance(folds, str):
        return _given_folds(rows, folds)
    check_choice(folds, "folds", ("auto", "contiguous", "random", "interleaved"))
    k, seed = as_count(k, "k", least=2), as_count(seed, "seed", least=0)
    if folds == "auto":
        return _combs(rows.points, k, judgement)
    positions = rows.points.positions
    n = len(positions)
    if k > n:
        raise ValueError(f"k is {k}, but y has only {n} observed points to share among the folds.")
    if folds == "interleaved":
        reason, tests = f"{k} folds that take turns", [positions[j::k] for j in range(k)]
    elif folds == "contiguous":
        reason, tests = f"{k} stretches of time", np.array_split(positions, k)
    else:
        shuffled = positions[np.random.default_rng(seed).permutation(n)]
        reason, tests = f"{k} folds drawn with seed {seed}", np.array_split(shuffled, k)
    return Folds(folds, reason, [partial(_hold_out, rows.points, np.sort(test)) for test in tests])


def _hold_out(points: Points, test: Integers) -> Split:
    """Fit everything but these positions."""
    weights = points.weights.copy()
    weights[test] = 0
    return Points(points.y, weights, points.uneven_t), test, test


def _comb(points: Points, stride: int, shift: int) -> Split:
    """Fit one observed point in each stride, and predict the one or two midway to the next."""
    teeth = np.arange(shift, len(points.positions), stride)
    pattern = np.unique([0, stride // 2, (stride + 1) // 2])
    used = points.positions[np.append(teeth[:-1, None] + pattern, teeth[-1])]
    weights, tested = points.weights[used], np.flatnonzero(np.arange(len(used)) % len(pattern))
    weights[tested] = 0
    # The teeth stand for the whole series, so that lam means the same for both.
    weights *= rules.COMB_WEIGHT * points.weights.sum() / weights.sum()
    return Points(points.y[used], weights, points.t[used]), tested, used[tested]


def _combs(points: Points, k: int, judgement: Judgement) -> Folds:
    """Combs whose teeth are far enough apart for the noise to be forgotten midway."""
    n, memory = len(points.positions), judgement.model.memory
    points_to_forget = math.ceil(round(memory / usual_spacing(points.observed), 6))
    first = max(2, min(2 * points_to_forget, n // rules.FEWEST_POINTS))
    limit = max(first + 1, min(2 * first, n // 2))
    strides = range(first, limit, math.ceil(first / 2 / COMBS))[:COMBS]
    recipes: list[Callable[[], Split]] = [
        partial(_comb, points, stride, int(shift))
        for stride in strides
        for shift in np.arange(min(k, stride)) * stride // min(k, stride)
        if shift + stride < n
    ]
    apart = f"{strides[0]} to {strides[-1]}" if len(strides) > 1 else f"{strides[0]}"
    reason = (
        f"{len(recipes)} combs, which fit points {apart} apart and predict those midway, because "
        f"the noise's correlation fades in about {points_to_forget} "
        f"point{'s' * (points_to_forget > 1)}"
    )
    # A comb cannot vouch for more wiggles than it has teeth and midpoints. Only ridge's df counts
    # wiggles: the LASSO's also counts the many small knots that follow a smooth curve.
    return Folds("auto", reason, recipes, 2 * n / first if judgement.penalty == "ridge" else np.inf)


def _given_folds(rows: Rows, folds: Any) -> Folds:
    if not np.iterable(folds):
        raise TypeError("folds must be a name or a list of test indices. For a count, use k.")
    tests, n = [], len(rows.values)
    for number, fold in enumerate(folds):
        try:
            indices = np.asarray(fold)
        except ValueError:
            indices = np.empty(0)
        if indices.ndim != 1 or indices.dtype.kind not in "iu" or len(indices) == 0:
            raise ValueError(
                f"folds[{number}] must be a non-empty list of whole-number positions to hold out. "
                "Give the test indices only."
            )
        if indices.min() < 0 or indices.max() >= n:
            raise ValueError(f"folds[{number}] has a position outside 0 to {n - 1}.")
        test = np.unique(rows.point_numbers[indices])
        if rows.points.weights[test].any():
            tests.append(test[rows.points.weights[test] > 0])
    if not tests:
        raise ValueError("folds holds out no observed value.")
    reason = f"{len(tests)} folds of your own"
    return Folds("given", reason, [partial(_hold_out, rows.points, test) for test in tests])
