"""Comparing the trends of two series."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from trendbook.fitting import fit_trend
from trendbook.inputs.checks import as_column, as_numbers
from trendbook.inputs.clock import as_times, kind_of_time, set_clock
from trendbook.results import TrendFit

DIFFERENT_STEPS = 1.5  # a ratio above that of any two months, and below that of any two units
SAME_TIME = 0.01  # of a step


def compare_trends(
    a: ArrayLike,
    b: ArrayLike,
    lam: float | None = None,
    *,
    df: float | None = None,
    season: Any = None,
) -> TrendFit:
    """The ReLU ridge trend of ``a - b`` on their common times.

    Noise that the two series share cancels in the difference, so the band, slope, change and
    draws of this fit allow for their correlation, which those of two separate fits do not.

    Parameters
    ----------
    a, b : array or pandas.Series
        Two Series are matched by their indexes, which must have the same step. Anything else is
        matched by position.
    lam, df, season
        As in ``fit_trend``.

    Returns
    -------
    TrendFit

    Examples
    --------
    >>> import trendbook as tb
    >>> pair = tb.datasets.smooth_pair()
    >>> band = tb.compare_trends(pair["y1"], pair["y2"]).band()
    >>> bool(band["lower"].iloc[700] > 0)
    True
    """
    first, second = as_column(a, "a"), as_column(b, "b")
    if isinstance(first, pd.Series) and isinstance(second, pd.Series):
        first, second = _on_common_times(first, second)
    elif len(first) != len(second):
        raise ValueError(
            f"a has length {len(first)} and b has length {len(second)}. Pass two Series to match "
            "them by time."
        )
    difference = as_numbers(first, "a") - as_numbers(second, "b")
    if pd.notna(difference).sum() < 2:
        raise ValueError("a and b need at least 2 common times at which both are observed.")
    for series in (first, second):
        if isinstance(series, pd.Series):
            return fit_trend(
                pd.Series(difference, series.index, name="Difference"), lam, df=df, season=season
            )
    return fit_trend(difference, lam, df=df, season=season)


def _on_common_times(a: pd.Series, b: pd.Series) -> tuple[pd.Series, pd.Series]:
    a, b = a.set_axis(as_times(a.index, "a's index")), b.set_axis(as_times(b.index, "b's index"))
    if a.index.equals(b.index) or a.empty or b.empty:
        return a[: len(b)], b[: len(a)]
    kinds = kind_of_time(a.index[0]), kind_of_time(b.index[0])
    if kinds[0] != kinds[1]:
        raise ValueError(f"a and b have no common times: a has {kinds[0]}, and b has {kinds[1]}.")
    if not (a.index.is_unique and b.index.is_unique):
        raise ValueError("a or b repeats a time, so their rows cannot be paired. Average first.")
    a, b = a.sort_index(), b.sort_index()
    steps = _step(a.index), _step(b.index)
    if all(steps) and max(steps) > DIFFERENT_STEPS * min(steps):
        finer, other = ("a", "b") if steps[0] < steps[1] else ("b", "a")
        raise ValueError(
            f"{finer} has about {max(steps) / min(steps):.3g} times for each of {other}'s, so "
            f"their values cover different spans. Average {finer} to the steps of {other} first."
        )
    if a.index.dtype.kind == "f" or b.index.dtype.kind == "f":
        b = b.set_axis(_snapped(b.index, a.index))
    if a.index.intersection(b.index).empty:
        raise ValueError(
            f"a and b have no common times: a starts at {a.index[0]}, and b at {b.index[0]}. If "
            "they date the same months differently, call .to_period('M') on both."
        )
    return a.align(b, join="inner")


def _step(times: pd.Index) -> Any:
    """The shortest gap, or None if the times keep to no grid."""
    if len(times) < 2 or not set_clock(times)[2]:
        return None
    return 1 if isinstance(times, pd.PeriodIndex) else (times[1:] - times[:-1]).min()


def _snapped(times: pd.Index, onto: pd.Index) -> pd.Index:
    """Decimal times that were worked out in two ways differ in their last digits."""
    gaps = np.concatenate([np.diff(times), np.diff(onto)])
    tolerance = SAME_TIME * gaps.min() if len(gaps) else 0
    nearest = onto.astype(float).get_indexer(times, method="nearest", tolerance=tolerance)
    return pd.Index(np.where(nearest >= 0, onto[nearest], times), name=times.name)
