"""Checks on what the caller passes. Each error names the argument and what to do."""

import math
import numbers
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from trendbook.inputs.arrays import Floats
from trendbook.inputs.compiling import compiled

PANDAS_COLUMNS = (pd.Series, pd.Index, pd.api.extensions.ExtensionArray)
MOST_POINTS = 10_000_000
MOST_LAMS = 10_000
LARGEST_VALUE = 1e100  # squares and their sums stay far from overflow


def as_column(values: Any, name: str) -> Any:
    """One dimension of values, as a pandas object or a NumPy array."""
    if type(values) is not np.ndarray or values.ndim != 1:  # the usual case needs no more tests
        values = _flattened(values, name)
    if len(values) > MOST_POINTS:
        raise ValueError(
            f"{name} has {len(values):,} values, and the limit is {MOST_POINTS:,}. "
            "Average neighbouring values first."
        )
    return values


def _flattened(values: Any, name: str) -> Any:
    if isinstance(values, pd.DataFrame):
        if values.shape[1] != 1:
            raise ValueError(f"{name} has the columns {list(values.columns)}. Pass one of them.")
        values = values.iloc[:, 0]
    if isinstance(values, PANDAS_COLUMNS):
        return values
    try:
        values = np.asanyarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must be one flat sequence of values.") from error
    if values.ndim == 0 or values.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be one sequence of values, not shape {values.shape}.")
    return np.ravel(values)


def as_numbers(values: Any, name: str) -> Floats:
    """A fresh array of floats within the limit, with NaN for whatever is missing."""
    result = as_floats(as_column(values, name), name)
    refuse_too_large(result, name)
    return result


def as_floats(values: Any, name: str) -> Floats:
    """Copy a column into floats."""
    if isinstance(values, pd.Series):
        values = values.values  # the array inside, which answers questions much faster
    if values.dtype.kind not in "fiub":
        entries = np.asarray(values, dtype=object if values.dtype.kind not in "mM" else str)
        missing = pd.isna(entries)
        for position, entry in enumerate(entries):
            real = isinstance(entry, numbers.Number | np.bool_) and not isinstance(entry, complex)
            if not (real or missing[position]):
                raise ValueError(
                    f"{name} must hold real numbers, not text or dates, but position {position} "
                    f"is {str(entry)!r}. Convert it first, for example with pd.to_numeric."
                )
        result = np.where(missing, np.nan, entries).astype(float)
    elif isinstance(values, np.ndarray):
        result = np.array(values, float)
    else:
        result = values.to_numpy(dtype=float, na_value=np.nan, copy=True)
    if isinstance(values, np.ma.MaskedArray):
        result[np.ma.getmaskarray(values)] = np.nan
    return result


def refuse_too_large(values: Floats, name: str) -> None:
    if not all_ordinary(values) and (too_large := np.abs(values) > LARGEST_VALUE).any():
        position = int(too_large.argmax())
        raise ValueError(
            f"{name} is infinite or too large at position {position}: {values[position]}. "
            f"Values must be finite and within {LARGEST_VALUE:g}; use NaN for a missing one."
        )


@compiled
def all_ordinary(values: Floats) -> bool:
    """Whether none is missing or too large."""
    ordinary = True
    for i in range(len(values)):
        ordinary &= abs(values[i]) <= LARGEST_VALUE
    return ordinary


def as_lam(lam: Any, name: str = "lam") -> float:
    """A finite number that is zero or more."""
    if not isinstance(lam, float):
        lam = lam.item() if isinstance(lam, np.ndarray) and lam.ndim == 0 else lam
        if isinstance(lam, bool) or not isinstance(lam, (int, numbers.Real)):
            raise TypeError(f"{name} must be a single number, not {lam!r:.60}.")
    if not 0 <= (value := float(lam)) < math.inf:
        raise ValueError(f"{name} must be finite and not negative, but it is {lam}.")
    return value


def as_count(count: Any, name: str, least: int) -> int:
    """A whole number that is at least ``least``."""
    if isinstance(count, bool) or not isinstance(count, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {count!r:.60}.")
    if int(count) < least:
        raise ValueError(f"{name} must be at least {least}, not {count}.")
    return int(count)


def check_choice(value: Any, name: str, choices: Collection[str]) -> None:
    """Refuse a misspelt option, and list the right spellings."""
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(repr(choice) for choice in choices)
        raise ValueError(f"{name} must be one of {listed}, not {value!r:.60}.")


def as_grid(lams: Any) -> Floats:
    """Distinct, checked values of lam in ascending order."""
    grid = np.unique(as_numbers(lams, "lams"))
    if not 0 < len(grid) <= MOST_LAMS:
        raise ValueError(f"lams must have from 1 to {MOST_LAMS:,} values, not {len(grid):,}.")
    for lam in (grid[0], grid[-1]):  # NaN comes last
        as_lam(lam, "Each of lams")
    return grid
