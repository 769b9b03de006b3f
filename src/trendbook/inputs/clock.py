"""Counting the caller's times in steps, so that lam does not depend on their units."""

import datetime
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from trendbook.inputs.arrays import ROUNDING, Floats, Integers
from trendbook.inputs.checks import MOST_POINTS, as_column, as_numbers

# Filling in absent rows may make the series this many times longer, or this long, and no more.
MOST_GRID_GROWTH = 20
ALWAYS_SHORT_GRID = 1000
# The first or last working day of a month can be this far from the first or last day.
CALENDAR_SLACK_DAYS = 3
FIRST_YEAR, LAST_YEAR = 1000, 9999  # a smaller number is more likely a position than a year
CALENDAR_STEPS = (
    *(pd.offsets.MonthBegin, pd.offsets.QuarterBegin, pd.offsets.YearBegin),
    *(pd.offsets.MonthEnd, pd.offsets.QuarterEnd, pd.offsets.YearEnd),
)


def as_times(times: Any, name: str) -> pd.Index:
    """An index of numbers, dates, periods or durations, with none missing."""
    if isinstance(times, (pd.RangeIndex, pd.DatetimeIndex)) and not times.hasnans:
        return as_column(times, name)  # the usual cases, with nothing to convert
    if isinstance(times, pd.MultiIndex):
        raise ValueError(f"{name} has several levels. Pass one number or date for each row as x.")
    times = as_column(times, name)
    if isinstance(times, np.ma.MaskedArray) or times.dtype == np.float16:
        times = as_numbers(times, name)
    index = times if isinstance(times, pd.Index) else pd.Index(times, copy=True)
    if index.dtype == object:
        index = index.infer_objects()
    if isinstance(index, pd.CategoricalIndex):
        index = index.astype(index.categories.dtype)
    if len(index) and index.dtype == object and isinstance(index[0], datetime.date):
        index = pd.to_datetime(index, utc=getattr(index[0], "tzinfo", None) is not None)
    if not isinstance(index, pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex):
        if index.dtype.kind not in "fiu":
            raise ValueError(
                f"{name} must hold numbers or dates, not {index.inferred_type} labels. Convert "
                "text with pd.to_datetime, or pass the times as x."
            )
        if index.dtype.kind == "f":
            as_numbers(index, name)
    if index.hasnans:
        raise ValueError(f"{name} has a missing time at position {index.isna().argmax()}.")
    return index


@dataclass(frozen=True)
class Clock:
    """Turns times of the caller's kind into steps since the first of them."""

    origin: Any = 0
    step: float = 1.0
    wall_time: bool = False  # count dates by the local clock, so that a 23-hour day is one day
    month_days: tuple[int, int] | None = None  # count months, whose dates fall in this range

    def steps(self, times: pd.Index) -> Floats:
        """Steps since the origin. A time between two steps is a fraction."""
        return self._ticks(times) / self.step

    def locate(self, x: Any) -> tuple[pd.Index, Floats]:
        """Check new times, where a date may also be given as text, and find their steps."""
        x = as_column([x] if np.ndim(x) == 0 else x, "x")
        if len(x) == 0:
            return pd.Index(x), np.empty(0)
        x = self._with_years_as_dates(x)
        if pd.api.types.infer_dtype(x) == "string" and not pd.api.types.is_number(self.origin):
            x = (
                pd.to_timedelta(x)
                if isinstance(self.origin, pd.Timedelta)
                else pd.to_datetime(x, format="mixed")
            )
        times = as_times(x, "x")
        if isinstance(times, pd.DatetimeIndex):
            if isinstance(self.origin, pd.Period):
                times = times.to_period(self.origin.freq)
            elif getattr(self.origin, "tz", None) is not None:
                convert = times.tz_localize if times.tz is None else times.tz_convert
                times = convert(self.origin.tz)
        if kind_of_time(times[0]) != kind_of_time(self.origin):
            raise ValueError(
                f"x holds {kind_of_time(times[0])}, but the fit has {kind_of_time(self.origin)}."
            )
        return times, self.steps(times)

    def _with_years_as_dates(self, x: Any) -> Any:
        """A year means its first day, or its own row if the series has one value a year."""
        kind = pd.api.types.infer_dtype(x)
        if kind == "string" and all(text.isdecimal() and len(text) <= 4 for text in x):
            x, kind = np.asarray(x, dtype=object).astype(int), "integer"
        if kind != "integer" or not isinstance(self.origin, pd.Timestamp | pd.Period):
            return x
        if not all(FIRST_YEAR <= year <= LAST_YEAR for year in x):
            raise ValueError(
                f"The fit has dates, so a number must be a year from {FIRST_YEAR} to {LAST_YEAR}."
            )
        if self.month_days and self.step % 12 == 0:
            return pd.Index(
                [self.origin + pd.DateOffset(years=int(y) - self.origin.year) for y in x]
            )
        return pd.DatetimeIndex([datetime.datetime(year, 1, 1) for year in x])

    def _ticks(self, times: pd.Index) -> Floats:
        if self.month_days is not None:
            first, last = self.month_days
            day = _day_of_month(times, from_end=last <= 0)
            months = 12 * (times.year - self.origin.year) + times.month - self.origin.month
            return np.asarray(months + (day - np.clip(day, first, last)) / times.days_in_month)
        if isinstance(times, pd.PeriodIndex):
            return (times.asi8 - self.origin.ordinal).astype(float)
        if self.wall_time:
            return _seconds_since(times.tz_localize(None), self.origin.tz_localize(None))
        if times.dtype.kind in "mM":
            return _seconds_since(times, self.origin)
        if times.dtype.kind in "iu" and isinstance(self.origin, int | np.integer):
            return (times.to_numpy(np.int64) - int(self.origin)).astype(float)  # exact past 2**53
        return times.to_numpy(float) - float(self.origin)


def _seconds_since(times: pd.Index, origin: Any) -> Floats:
    # Whole seconds and their fractions apart, since 64 bits hold only 292 years of nanoseconds.
    whole, start, second = times.as_unit("s"), origin.as_unit("s"), pd.Timedelta(seconds=1)
    fraction = (times - whole) - (origin - start)
    return np.asarray((whole - start) / second.as_unit("s") + fraction / second)


def distinct_times(times: pd.Index) -> tuple[Integers, pd.Index]:
    """Each time's rank, and the sorted times. Those that differ only by rounding are one time."""
    in_order = times.is_monotonic_increasing and times.is_unique  # spares a slow hash table
    rank, distinct = (np.arange(len(times)), times) if in_order else times.factorize(sort=True)
    if times.dtype.kind != "f":
        return rank, distinct
    values = distinct.to_numpy(float)
    new = np.diff(values, prepend=-np.inf) > ROUNDING * np.abs(values).max()
    return (np.cumsum(new) - 1)[rank], distinct[new]


def plainly_even(times: pd.Index) -> bool:
    """A quick test for the usual case, of one row for each step in order. It may miss some."""
    if isinstance(times, pd.DatetimeIndex) and isinstance(freq := times.freq, CALENDAR_STEPS):
        return bool(freq.n > 0)
    if isinstance(times, pd.RangeIndex) or len(times) < 2:
        return len(times) < 2 or times.step > 0
    values = times.asi8 if hasattr(times, "asi8") else times.to_numpy()
    gaps = values[1:] - values[:-1]
    if values[0] < values[-1] and gaps.min() == gaps.max():
        return True
    if times.dtype.kind != "M" or times.tz is not None:
        return False
    dates = times.values
    first, second = dates[:2].astype("datetime64[M]").astype(np.int64)
    months = (first + (second - first) * np.arange(len(dates))).astype("datetime64[M]")
    return bool(second > first and (dates == months.astype(dates.dtype)).all())


def set_clock(times: pd.Index) -> tuple[Clock, Floats, bool]:
    """Choose the step for sorted, distinct times. Also returns their steps, and if on a grid."""
    clock = Clock(times[0])
    if len(times) == 1:
        return clock, np.zeros(1), True
    if isinstance(times, pd.DatetimeIndex):
        clock = _date_clock(times)
    ticks = clock.steps(times)
    gaps = np.diff(ticks)
    # Decimal times such as 1990.1 are only as exact as their type can hold.
    precision = np.finfo(times[:1].to_numpy().dtype).eps if times.dtype.kind == "f" else 0.0
    blur = ROUNDING * ticks[-1]
    if precision:
        blur += 2 * float(precision * max(abs(times[0]), abs(times[-1])))
    longest = min(max(MOST_GRID_GROWTH * len(times), ALWAYS_SHORT_GRID), MOST_POINTS)
    for unit in [gaps.min(), *((12, 3, 1) if clock.month_days else ())]:
        counts = np.rint(gaps / unit)
        step = ticks[-1] / counts.sum() if counts.all() else np.inf
        if counts.sum() < longest and np.abs(gaps - counts * step).max() <= blur + 1e-9 * unit:
            return replace(clock, step=step), np.concatenate([[0], np.cumsum(counts)]), True
    step = float(np.median(gaps))
    return replace(clock, step=step), ticks / step, False


def _date_clock(dates: pd.DatetimeIndex) -> Clock:
    local = dates.tz_localize(None)
    time_of_day = local.values - local.values.astype("datetime64[D]")
    gaps = np.diff(local.as_unit("s").asi8)
    daily = bool((time_of_day == time_of_day[0]).all() and gaps.all())
    if daily and gaps.min() >= (28 - CALENDAR_SLACK_DAYS) * 24 * 3600:
        evenly_spaced = (gaps == gaps[0]).all()  # every 28 or 30 days is not every month
        days = (_day_of_month(dates, from_end) for from_end in (False, True))
        day = min(days, key=np.ptp)
        if np.ptp(day) <= (0 if evenly_spaced else CALENDAR_SLACK_DAYS):
            return Clock(dates[0], month_days=(int(day.min()), int(day.max())))
    return Clock(dates[0], wall_time=daily)


def _day_of_month(dates: pd.DatetimeIndex, from_end: bool) -> Floats:
    return np.asarray(dates.day - dates.days_in_month if from_end else dates.day, dtype=float)


def kind_of_time(time: Any) -> str:
    if isinstance(time, pd.Timestamp):
        return "dates" if time.tz is None else "dates with a time zone"
    if isinstance(time, pd.Period):
        return f"periods of {time.freqstr}"
    return "durations" if isinstance(time, pd.Timedelta) else "numbers"
