"""Ways to split a series into points to fit and points to predict."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Integers
from trendbook.inputs.checks import as_count, check_choice
from trendbook.inputs.points import Points
from trendbook.inputs.series import Rows
from trendbook.model.memory import noise_memory

FEWEST_TEETH = 12
# A comb is weighted up to stand for the whole series, so that lam means the same for both. It is
# noisier than the whole, and wants more smoothing: less than full weight allows for that.
COMB_WEIGHT = 0.6


# The points to fit; the positions among them to predict; and those positions in the whole series.
Split = tuple[Points, Integers, Integers]


@dataclass(frozen=True)
class Folds:
    """Why these folds, and a recipe for each, so that only one is in memory at a time."""

    name: str
    reason: str
    recipes: list[Callable[[], Split]]
    most_df: float = np.inf  # these folds cannot vouch for a fit with more


def make_folds(rows: Rows, folds: Any, k: int, seed: int, penalty: str) -> Folds:
    """Turn the caller's choice into folds of observed points."""
    if not isinstance(folds, str):
        return _given_folds(rows, folds)
    check_choice(folds, "folds", ("auto", "contiguous", "random", "interleaved"))
    k, seed = as_count(k, "k", least=2), as_count(seed, "seed", least=0)
    if folds == "auto":
        return _combs(rows.points, k, smooth=penalty == "ridge")
    positions = rows.points.positions
    n = len(positions)
    if k > n:
        raise ValueError(f"k is {k}, but y has only {n} observed points to share among the folds.")
    cuts = n // k * np.arange(1, k)
    if folds == "interleaved":
        reason, tests = f"{k} folds that take turns", [positions[j::k] for j in range(k)]
    elif folds == "contiguous":
        reason, tests = f"{k} stretches of time", np.split(positions, cuts)
    else:
        shuffled = positions[np.random.default_rng(seed).permutation(n)]
        reason, tests = f"{k} folds drawn with seed {seed}", np.split(shuffled, cuts)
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
    weights *= COMB_WEIGHT * points.weights.sum() / weights.sum()
    return Points(points.y[used], weights, points.t[used]), tested, used[tested]


def _combs(points: Points, k: int, smooth: bool) -> Folds:
    """Combs whose teeth are far enough apart for the noise to be forgotten midway."""
    n = len(points.positions)
    if n < 3:
        raise ValueError(f"Choosing lam needs at least 3 observed points, and y has {n}. Give lam.")
    (rho, memory), widest = noise_memory(points.observed, smooth), max(2, n // FEWEST_TEETH)
    first = min(round(2 * memory), max(2, widest * 3 // 4))  # leaving room for two wider ones
    # One stride leaves its own luck in the errors. Three average much of it away.
    strides = range(first, widest + 1, max(1, first // 8))[:3]
    recipes: list[Callable[[], Split]] = [
        partial(_comb, points, stride, int(shift))
        for stride in strides
        for shift in np.arange(min(k, stride)) * stride // min(k, stride)
        if shift + stride < n
    ]
    apart = f"{strides[0]} to {strides[-1]}" if len(strides) > 1 else f"{strides[0]}"
    size = f"about {rho:.2f}" if rho else "zero or less"
    reason = (
        f"{len(recipes)} combs, which fit points {apart} apart and predict those midway, because "
        f"the noise's lag-1 correlation is {size} and its memory about "
        f"{min(memory, n):.0f} point{'s' * (round(memory) != 1)}"
    )
    # A comb is blind to wiggles much finer than its teeth. Only ridge's df measures fineness: the
    # LASSO's also counts the many small knots that follow a smooth curve.
    return Folds("auto", reason, recipes, most_df=2 * n / first if smooth and first > 3 else np.inf)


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
