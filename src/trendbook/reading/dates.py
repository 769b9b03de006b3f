"""From a column of text to dates."""

import re
import warnings

import numpy as np
import pandas as pd

from trendbook.reading.kinds import holds, is_in_order, require

_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_PERIOD_FORMATS = ["%Y %m", "%m %Y", "%YM%m", "%Y M%m", "%G W%V %u"]
_PERIOD_FORMATS += ["%Y %b", "%Y %B", "%b %Y", "%B %Y", "%b %y", "%B %y"]
_UTC_OFFSET = re.compile(r"(?<=.{13}) ?[-+]\d\d(:?\d\d)?$")


def parse_dates(text: pd.Series, dayfirst: bool | None) -> pd.Series:
    """Parse a whole column by one rule, so that no date is read differently from the rest."""
    if re.match(r"\d{4}-\d\d-\d\d", text.iloc[0]) and min(map(len, text.to_numpy())) >= 10:
        dates = _parse_iso(text)
        if dates.notna().all():
            return dates
    if re.fullmatch(r"(?!\d\d\.\d{4}$)\d+([.,]\d+)?", text.iloc[0]):  # 01.2020 is a month
        return _parse_years(text) if holds(text, r"\d{4}([.,]\d+)?") else _parse_digits(text)

    words = _as_words(text)
    orders = [False, True] if dayfirst is None else [dayfirst]
    readings = [_parse_words(words, order) for order in orders]
    complete = [reading for reading in readings if reading["date"].notna().all()]
    if not complete:
        furthest = max(readings, key=lambda reading: reading["date"].isna().argmax())
        hint = "" if dayfirst is None else f" with dayfirst={dayfirst}"
        require(furthest["date"].notna(), text, f"is not a date like the others{hint}.")
    reading = complete[0] if len(complete) == 1 else _settle_order(complete, text)

    dates = reading["date"]
    new_year = dates.dt.day_of_year < 7  # pandas lets days and weeks run over into the next year
    require(~words[new_year].str.contains("D366|W53"), text[new_year], "is past the year's end.")
    if len(dates) > 1 and (dates.dt.month == (dates.dt.year + 1) % 100).all():
        require(~words.str.fullmatch(r"\d{4} \d\d"), text, "may be a month or a span of two years.")
    return _add_centuries(reading, text) if reading["short_year"].any() else dates


def _parse_iso(text: pd.Series) -> pd.Series:
    def in_utc(cells: pd.Series) -> pd.Series:
        return pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True, cache=False)

    if not _UTC_OFFSET.search(text.iloc[0]):
        return in_utc(text).dt.tz_localize(None)
    # Keep the clock time as written: in UTC, local midnight can fall in the month before.
    clock = in_utc(text.str.replace(_UTC_OFFSET, "", regex=True)).dt.tz_localize(None)
    if is_in_order(pd.Index(clock)):
        return clock
    instants = in_utc(text)  # only these are in order when the clocks go back in autumn
    return clock if clock.rank().equals(instants.rank()) else instants


def _parse_digits(text: pd.Series) -> pd.Series:
    """Parse 189501 or 18950131."""
    digits = text.str.removesuffix(".0")
    length, spelling = (6, "%Y%m") if len(digits.iloc[0]) == 6 else (8, "%Y%m%d")
    dates = pd.to_datetime(digits, format=spelling, errors="coerce")
    is_date = (digits.str.len() == length) & dates.dt.year.between(1000, 2999)
    require(is_date, text, "is not a date or a year (a spreadsheet's serial numbers are not read).")
    return dates


def _parse_years(text: pd.Series) -> pd.Series:
    """Parse 1895 or 1895.083: to months if the rows are whole months apart, and else to days."""
    require(text.str.fullmatch(r"[12]\d{3}([.,]\d+)?"), text, "is not a year like the others.")
    years = text.str.replace(",", ".").astype(float).to_numpy() - 1970  # NumPy counts from 1970
    months_apart = 12 * np.diff(np.unique(years))
    # Decimals mark a period's start or its middle. Adding a quarter of one absorbs their rounding.
    if np.allclose(months_apart, months_apart.round().clip(min=1), rtol=0, atol=0.15):
        return pd.Series(np.floor(12 * years + 0.25).astype(int).astype("M8[M]"), text.index)
    if text.str.len().max() < len("1895.083"):
        require(years % 1 == 0, text, "may be a month or a week: decimal years need three places.")
    start, end = (np.floor(years + k).astype(int).astype("M8[Y]").astype("M8[D]") for k in (0, 1))
    days = np.floor(years % 1 * (end - start).astype(int) + 0.25).astype(int)
    return pd.Series(start + days, text.index)


def _as_words(text: pd.Series) -> pd.Series:
    """Put spaces for punctuation, a quarter's first month for it, and a week's Monday for it."""
    # Working on the column as one string is several times faster than working cell by cell.
    column = "\0".join(text.to_numpy()).upper().translate(str.maketrans("-/.,", "    "))
    column = " ".join(column.split()).replace("SEPT ", "SEP ").replace(" \0", "\0")
    if "Q" in column or "W" in column:
        column = re.sub(r"Q([1-4]) ?(\d{4})", r"\2Q\1", column)
        column = re.sub(r"(?<=\d{4})[ :]?Q0?([1-4])\b", lambda q: f" {3 * int(q[1]) - 2}", column)
        column = re.sub(r"(?<=\d{4}) ?W(\d+)", r" W\1 1", column)
    return pd.Series(column.split("\0"), index=text.index)


def _parse_words(words: pd.Series, dayfirst: bool) -> pd.DataFrame:
    """Parse up to the first cell that fits no format. It and any others left over are NaT."""
    orders = ["%d %m" if dayfirst else "%m %d", "%d %b", "%d %B", "%b %d", "%B %d"]
    days = ["%Y %m %d", "%Y %b %d", "%Y %B %d", "%A %B %d %Y", "%A %d %B %Y", "%Y D%j"]
    days += [f"{order} {year}" for year in ("%Y", "%y") for order in orders]
    day_formats = [day + clock for clock in _CLOCKS for day in days]
    day_formats += ["%Y%m%d" + clock for clock in _CLOCKS[1:]]
    formats = _PERIOD_FORMATS if _format_of(words.iloc[0], _PERIOD_FORMATS) else day_formats

    # One column can need two formats: a spreadsheet rewrites the dates from 1900 on, and no others.
    dates = np.full(len(words), np.datetime64("NaT", "us"))
    short_year = np.zeros(len(words), dtype=bool)
    while (pending := np.isnat(dates)).any():
        if not (spelling := _format_of(words.iloc[pending.argmax()], formats)):
            break
        dates[pending] = pd.to_datetime(words[pending], format=spelling, errors="coerce")
        short_year[pending] = "%y" in spelling
    return pd.DataFrame({"date": dates, "short_year": short_year}, index=words.index)


def _format_of(cell: str, formats: list[str]) -> str | None:
    fits = (f for f in formats if pd.notna(pd.to_datetime(cell, format=f, errors="coerce")))
    return next(fits, None)


def _settle_order(readings: list[pd.DataFrame], text: pd.Series) -> pd.DataFrame:
    """Choose between month-first and day-first when both give valid dates throughout."""
    for reading in readings:
        # Read the wrong way, a monthly series would be the first days of January, year after year.
        dates = reading["date"].dt
        if (dates.day == 1).all() and dates.month.nunique() > 1 and dates.year.nunique() > 1:
            return reading
    complaint = "could be day-first or month-first. Pass dayfirst=True or dayfirst=False."
    require(readings[0]["date"] == readings[1]["date"], text, complaint)
    return readings[0]


def _add_centuries(reading: pd.DataFrame, text: pd.Series) -> pd.Series:
    """Give two-digit years their centuries, counting on from row to row."""
    dates, is_short = reading["date"], reading["short_year"].to_numpy()
    parsed_years = dates.dt.year.to_numpy()
    years = np.unwrap(parsed_years, period=100)
    if is_short.all():
        years += (pd.Timestamp.today().year - years.max()) // 100 * 100
    else:
        years += (parsed_years - years)[~is_short][0]
    dates = dates.copy()
    for shift in np.unique((years - parsed_years)[is_short]):
        dates[is_short & (years - parsed_years == shift)] += pd.DateOffset(years=int(shift))

    if not (dates.is_monotonic_increasing or dates.is_monotonic_decreasing):
        require(~is_short, text, "has a two-digit year, in rows that are not in order.")
    if is_short.all():
        warnings.warn(
            f"Dates such as {text.iloc[0]!r} have two-digit years, which were read as "
            f"{years.min()} to {years.max()}. If that is wrong, save them with four digits.",
            stacklevel=2,
        )
    return dates
