"""Joining the parts of a time, each in its own unit, into one column of text."""

import re

import pandas as pd

from trendbook.reading.kinds import CLOCK, MONTH_NAME, holds, holds_dates, plain_name, require

# A run of three months, such as DJF, is dated by the middle one.
_SEASONS = {"DJFMAMJJASONDJ"[start : start + 3]: str(start + 1) for start in range(12)}
# A column's unit of time is known by what it holds, or else by its name.
_CONTENTS = {
    "month": "|".join([MONTH_NAME, r"m\d\d", *_SEASONS]),
    "quarter": "q[1-4]",
    "clock": CLOCK,
}
NAMES = {
    "date": "(observation )?date|date ?time|timestamp",
    "year": "year|yr",
    "quarter": "quarter|qtr",
    "month": "month|mo|mon",
    "week": "week|wk",
    "day": "day|dy",
    "day of year": "doy|yday|day of year",
    "hour": "hour|hr",
    "minute": "minute",
    "second": "second",
}
# What comes before each unit in the joined text, and the units that can follow a year.
_MARKS = {"quarter": "-Q", "week": "-W", "day of year": "-D", "month": "-", "day": "-"}
_WITHIN_YEAR = (["month", "day"], ["day of year"], ["month"], ["week"], ["quarter"])


def join_time(columns: pd.DataFrame) -> pd.Series:
    """Return each row's time as one text, such as "2020-Q1" or "2020-1-31 12:00"."""
    parts: dict[str, pd.Series] = {}
    for name, text in columns.items():
        is_last = name == columns.columns[-1]
        parts.setdefault(unit_of(text) or _next_unit(parts, text, is_last), text)
    if len(parts) == 1 or not {"date", "year"} & set(parts):
        return _mark_unit(columns.iloc[:, 0])

    date = _mark_unit(parts["date"]) if "date" in parts else _join_date(parts)
    if holds(date, ".*:.*") or not {"clock", "hour"} & set(parts):
        return date
    if "clock" in parts:
        return date + " " + parts["clock"]
    hour, *finer = [_plain(parts[unit]) for unit in ("hour", "minute", "second") if unit in parts]
    return date + " " + (hour.str.cat(finer, ":") if finer else hour + ":00")


def unit_of(text: pd.Series) -> str | None:
    if holds_dates(text):
        return "date"
    by_content = [unit for unit, pattern in _CONTENTS.items() if holds(text, pattern)]
    by_name = [unit for unit, names in NAMES.items() if re.fullmatch(names, plain_name(text.name))]
    if by_name == ["date"] and holds(text, r"\d\d?"):
        return "day"
    return next(iter(by_content + by_name), None)


def are_quarters(years: pd.Series, numbers: pd.Series) -> bool:
    return largest(numbers) == 4 and years.nunique() > 1


def largest(numbers: pd.Series) -> float:
    return float(pd.to_numeric(numbers, errors="coerce").max())


def _next_unit(parts: dict[str, pd.Series], text: pd.Series, is_last: bool) -> str:
    """The unit of a column that shows none, from the columns before it and how high it goes."""
    if not parts:
        return "year" if holds(text, r"\d{4}(\.0)?") else "date"
    if list(parts) == ["year"]:
        if is_last and are_quarters(parts["year"], text):
            return "quarter"
        return "day of year" if largest(text) > 53 else "month"
    return {"month": "day", "hour": "minute", "minute": "second"}.get(list(parts)[-1], "hour")


def _mark_unit(text: pd.Series) -> pd.Series:
    """Write 2020-1 as 2020-Q1 or 2020-W1, where it is not a month."""
    name = plain_name(text.name)
    if not holds(text, r"\d{4}[-/: ]?\d\d?"):
        return text
    years, numbers = text.str[:4], text.str[4:].str.lstrip("-/: ")
    if re.search("week|wk", name):
        return years + "-W" + numbers
    is_named_quarter = re.search("quarter|qtr", name) and largest(numbers) <= 4
    runs_to_four = holds(text, r"\d{4}\W\d") and are_quarters(years, numbers)
    return years + "-Q" + numbers if is_named_quarter or runs_to_four else text


def _plain(part: pd.Series) -> pd.Series:
    """Spell one part of a time plainly: "3.0", "Q3" and "FMA" as "3"."""
    plain = {cell: cell.upper().removesuffix(".0").lstrip("QW") for cell in part.unique()}
    return part.map({cell: _SEASONS.get(word, word) for cell, word in plain.items()})


def _join_date(parts: dict[str, pd.Series]) -> pd.Series:
    date = _plain(parts["year"])
    require(date.str.fullmatch(r"\d{4}"), date, "is not a four-digit year.")
    if "day" in parts and not {"month", "day of year"} & set(parts):
        if largest(parts["day"]) <= 31:
            raise ValueError("there are days but no months. Name a day of the year DOY.")
        parts = {"day of year": parts["day"]}
    for unit in next((units for units in _WITHIN_YEAR if set(units) <= set(parts)), []):
        date = date + _MARKS[unit] + _plain(parts[unit])
    return date
