"""Removing the seasonal cycle from a monthly series."""

import calendar
from numbers import Integral

import numpy as np
import pandas as pd


def anomalies(monthly: pd.Series, baseline: tuple[int, int] = (1901, 2000)) -> pd.Series:
    """Subtract from each value the baseline mean of its calendar month.

    Those means also hold the trend's rise from January to December. So a series that rises fast
    beside its noise, such as carbon dioxide, comes out as a staircase, with a false jump each
    January. For such a series, give the raw values to ``fit_trend``, which estimates the season
    together with the trend: ``y - fit_trend(y).season`` has no steps.

    Parameters
    ----------
    monthly : pandas.Series
        One value a month, on a DatetimeIndex or a PeriodIndex. Values may be missing.
    baseline : (int, int)
        The first and last year of the baseline, both included. The series must reach both, and
        each of its calendar months needs a value in at least half of the baseline's years.

    Returns
    -------
    pandas.Series
        Named ``"Anomaly"``, with the index and the units of `monthly`. Multiply by 5/9 to turn
        an anomaly in °F into one in °C.

    Examples
    --------
    >>> import trendbook as tb
    >>> celsius = tb.anomalies(tb.datasets.temperature("CA")) * 5 / 9
    >>> celsius.head(3).round(2).tolist()
    [-1.01, 0.37, -0.54]
    """
    values = _checked_values(monthly)
    years, months = monthly.index.year.to_numpy(), monthly.index.month.to_numpy()
    _check_monthly(years, months)
    observed = ~np.isnan(values)
    _check_baseline(baseline, years[observed], months[observed])

    in_baseline = (years >= baseline[0]) & (years <= baseline[1])
    normals = pd.Series(values[in_baseline]).groupby(months[in_baseline]).mean()
    departures = values - normals.reindex(months).to_numpy()
    return pd.Series(departures, index=monthly.index.copy(), name="Anomaly")


def _checked_values(monthly: pd.Series) -> np.ndarray:
    if not isinstance(monthly, pd.Series):
        raise TypeError(
            f"monthly must be a pandas Series indexed by date, not {type(monthly).__name__}."
        )
    if not isinstance(monthly.index, pd.DatetimeIndex | pd.PeriodIndex):
        raise TypeError(
            "monthly must have one value a month, on a DatetimeIndex or a PeriodIndex, but its "
            f"index holds {monthly.index.dtype}. If those are dates, use pd.to_datetime on them."
        )
    if monthly.index.hasnans:
        raise ValueError("monthly has a missing date (NaT) in its index. Drop that row.")
    try:
        values = monthly.astype("Float64").to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise TypeError(f"monthly must hold numbers: {error}") from None
    if np.isinf(values).any():
        raise ValueError("monthly holds an infinite value. Use NaN for a missing one.")
    if np.isnan(values).all():
        raise ValueError("monthly has no values: it is empty or all NaN.")
    return values


def _check_monthly(years: np.ndarray, months: np.ndarray) -> None:
    months_since_year_zero = np.sort(12 * years + months - 1)
    gaps = np.diff(months_since_year_zero)
    if (gaps == 0).any():
        year, month = divmod(months_since_year_zero[gaps.argmin()], 12)
        raise ValueError(
            f"The series is not monthly: it has several values in {year}-{month + 1:02d}. "
            "Average them first, with series.resample('MS').mean()."
        )
    if not (gaps == 1).any():
        step = gaps.min() if gaps.size else 12
        spacing = {3: "a quarter", 12: "a year"}.get(step, f"every {step} months")
        advice = " It has no seasonal cycle to remove: fit it as it is." if step % 12 == 0 else ""
        raise ValueError(f"The series is not monthly: it has one value {spacing}.{advice}")


def _check_baseline(baseline: tuple[int, int], years: np.ndarray, months: np.ndarray) -> None:
    """Refuse a baseline whose means would come from a different period than it names."""
    if np.shape(baseline) != (2,) or not all(isinstance(year, Integral) for year in baseline):
        raise TypeError(f"baseline must be two years, such as (1901, 2000), not {baseline!r}.")
    first, last = baseline
    if first > last:
        raise ValueError(f"baseline must give its earlier year first, not {baseline!r}.")
    if years.min() > first or years.max() < last:
        raise ValueError(
            f"The series runs from {years.min()} to {years.max()}, so it does not cover the "
            f"baseline {first}-{last}. Pass baseline=(first_year, last_year) within that range."
        )
    counts = np.bincount(months[(years >= first) & (years <= last)], minlength=13)
    for month in np.unique(months):
        if 2 * counts[month] < last - first + 1:
            raise ValueError(
                f"The series does not cover the baseline {first}-{last}: "
                f"{calendar.month_name[month]} has a value in only {counts[month]} of those "
                "years. Choose a baseline with fewer gaps."
            )
