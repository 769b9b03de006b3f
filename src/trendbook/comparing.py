"""Comparing the trends of two series."""

from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from trendbook.fitting import fit_trend
from trendbook.inputs.checks import as_column, as_numbers
from trendbook.inputs.clock import as_times, kind_of_time
from trendbook.results import TrendFit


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
        Two Series are matched by their indexes, and anything else by position.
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
    if a.index.intersection(b.index).empty:
        raise ValueError(
            f"a and b have no common times: a starts at {a.index[0]}, and b at {b.index[0]}. If "
            "they date the same months differently, call .to_period('M') on both."
        )
    return a.align(b, join="inner")
