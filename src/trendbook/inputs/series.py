"""The caller's series, checked once and turned into plain arrays."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from trendbook.inputs.arrays import Floats, Integers
from trendbook.inputs.checks import all_ordinary, as_column, as_floats, as_numbers, refuse_too_large
from trendbook.inputs.clock import Clock, as_times, distinct_times, plainly_even, set_clock
from trendbook.inputs.points import Points

WIDEST_WEIGHT_RATIO = 1e30
TALLEST_SPIKE = 1e12  # for a LASSO, which then keeps five digits at the points around it


@dataclass
class Rows:
    """The caller's rows in the caller's order, and the way between them and the points."""

    points: Points
    values: Floats
    weights: Floats  # zero where the value is missing
    given_times: pd.Index | None  # None stands for 0, 1, 2, ...
    point_of_row: Integers | slice  # a slice when each row is simply its own point
    index: pd.Index | None  # None unless the caller passed a pandas object
    name: Any

    @cached_property
    def times(self) -> pd.Index:
        return pd.RangeIndex(len(self.values)) if self.given_times is None else self.given_times

    @cached_property
    def clock(self) -> Clock:
        return set_clock(distinct_times(self.times)[1])[0]

    def like_input(self, per_row: Floats) -> Any:
        """A Series if the caller gave one, and otherwise an array."""
        if self.index is None:
            return per_row
        return pd.Series(per_row, index=self.index, name=self.name, copy=False)

    @cached_property
    def point_numbers(self) -> Integers:
        """The point that each row belongs to."""
        return np.arange(len(self.points.y))[self.point_of_row]

    @cached_property
    def scatter(self) -> Floats:
        """For each point, the weighted sum of squares of its rows about their mean."""
        departures = np.nan_to_num(self.values - self.points.y[self.point_of_row])
        squares = np.bincount(self.point_numbers, self.weights * departures**2, len(self.points.y))
        return np.asarray(squares, dtype=float)

    def less(self, part: Any) -> "Rows":
        """The same rows, less a value for each point, or a plain zero."""
        if not np.any(part):
            return self
        values = self.values - part[self.point_of_row]
        return replace(self, points=self.points.less(part), values=values)

    def at_points(self, per_row: Floats) -> Floats:
        """The weighted mean of the rows at each point, and zero where none is observed."""
        known = np.where(self.weights > 0, per_row, 0)
        if isinstance(self.point_of_row, slice):
            return known
        shares = self.weights / np.where(
            self.weights > 0, self.points.weights[self.point_of_row], 1
        )
        return np.asarray(np.bincount(self.point_of_row, shares * known, len(self.points.y)), float)

    def rows_of(self, points: Integers) -> Integers:
        """A row at each of these points."""
        row_of_point = np.empty(len(self.points.y), np.int64)
        row_of_point[self.point_of_row] = np.arange(len(self.values))
        return row_of_point[points]

    def times_of(self, points: Integers) -> pd.Index:
        return self.times[self.rows_of(points)]


def check_series(y: Any, x: Any, weights: Any, least: int, penalty: str | None = None) -> Rows:
    """Check a series that must be observed at ``least`` different times."""
    y = as_column(y, "y")
    values = as_floats(y, "y")
    index = y.index if isinstance(y, pd.Series) else None
    if x is not None:
        times = as_times(check_match(x, "x", len(y), index), "x")
    else:
        times = None if index is None else as_times(index, "y's index")

    points = Points.plain(values)
    if weights is not None or not all_ordinary(values):
        refuse_too_large(values, "y")
        row_weights = points.weights if weights is None else _as_weights(weights, len(y), index)
        row_weights[np.isnan(values)] = 0
        missing = row_weights == 0
        _require_observed(len(values) - int(np.count_nonzero(missing)), least)
        points = Points(np.where(missing, values[missing.argmin()], values), row_weights)
    _require_observed(len(values), least)

    row_weights = points.weights
    point_of_row: Integers | slice = slice(None)
    if times is not None and not plainly_even(times):
        points, point_of_row = _pool(times, points.y, row_weights)
        _require_observed(int(np.count_nonzero(points.weights)), least)
    if weights is not None and penalty == "lasso":
        _refuse_spikes(points.observed.weights)
    label = None if index is None else y.name
    return Rows(points, values, row_weights, times, point_of_row, index, label)


def _pool(times: pd.Index, y: Floats, weights: Floats) -> tuple[Points, Integers | slice]:
    """Sort the rows, average those at one time, and give absent times a weight of zero."""
    rank, distinct = distinct_times(times)
    _, steps, on_grid = set_clock(distinct)
    uneven_t, count = (None, int(steps[-1]) + 1) if on_grid else (steps, len(steps))
    if count == len(distinct) == len(times) and times.is_monotonic_increasing:
        return Points(y, weights, uneven_t), slice(None)
    point_of_row = (steps.astype(np.int64) if on_grid else np.arange(count))[rank]
    pooled_weights = np.bincount(point_of_row, weights, count)
    # Averaging departures from one of the values leaves a lone value exactly as it was.
    pooled = np.full(count, y[0])
    pooled[point_of_row[weights > 0]] = y[weights > 0]
    departures = np.bincount(point_of_row, weights * (y - pooled[point_of_row]), count)
    pooled += departures / np.where(pooled_weights > 0, pooled_weights, 1)
    return Points(pooled, pooled_weights.astype(float, copy=False), uneven_t), point_of_row


def check_match(other: Any, name: str, length: int, index: pd.Index | None) -> Any:
    """A column that has an entry for each row of y."""
    other = as_column(other, name)
    if len(other) != length:
        raise ValueError(f"{name} has length {len(other)}, but y has length {length}.")
    if isinstance(other, pd.Series) and index is not None and not other.index.equals(index):
        raise ValueError(
            f"{name} and y have different indexes. Align them with .reindex(y.index), or use "
            ".to_numpy() to match them by position."
        )
    return other


def _as_weights(weights: Any, length: int, index: pd.Index | None) -> Floats:
    result = as_numbers(check_match(weights, "weights", length, index), "weights")
    if not (result >= 0).all():
        position = int((result >= 0).argmin())
        raise ValueError(
            f"weights must not be negative or missing, but position {position} is "
            f"{result[position]}. Use 0 to leave a value out."
        )
    if result.max(initial=0) > WIDEST_WEIGHT_RATIO * result.min(initial=np.inf, where=result > 0):
        raise ValueError(
            f"The positive weights differ by a factor of more than {WIDEST_WEIGHT_RATIO:g}. "
            "Set the negligible ones to 0."
        )
    return result


def _refuse_spikes(weights: Floats) -> None:
    """The LASSO's running sums lose the points beside a huge weight. A gradual rise is harmless."""
    lighter, heavier = np.minimum(weights[:-1], weights[1:]), np.maximum(weights[:-1], weights[1:])
    if (heavier > TALLEST_SPIKE * np.maximum(lighter, np.median(weights))).any():
        raise ValueError(
            f"One of the weights is over {TALLEST_SPIKE:g} times its neighbour's and the median, "
            "which a LASSO cannot fit accurately. To pin the trend to a point, 1e9 times is enough."
        )


def _require_observed(count: int, least: int) -> None:
    if count < least:
        raise ValueError(
            f"y has too few observed points: {count} at different times, and this needs at "
            f"least {least}. Missing values and zero weights do not count."
        )
