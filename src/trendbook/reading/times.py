"""Finding the columns that tell the time, and joining them into one column of text."""

import re

import numpy as np
import pandas as pd

from trendbook.reading import kinds
from trendbook.reading.kinds import holds, holds_dates, holds_numbers, holds_years, plain_name
from trendbook.reading.table import Name

# A run of three months, such as DJF, is dated by the middle one.
_SEASONS = {"DJFMAMJJASONDJ"[start : start + 3]: str(start + 1) for start in range(12)}
# A column's unit of time is known by what it holds, or else by its name.
_CONTENTS = {
    "month": "|".join([kinds.MONTH_NAME, r"m\d\d", *_SEASONS]),
    "quarter": "q[1-4]",
    "clock": kinds.CLOCK,
}
_NAMES = {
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
_CALENDAR = "|".join(_NAMES[unit] for unit in ("date", "year", "quarter", "month", "day"))
_VAGUE = r"time|(time )?period|seas(on)?|year ?(month|quarter|week)|yyyymm(dd)?|week|decimal.*"
# What comes before each unit in the joined text, and the units that can follow a year.
_MARKS = {"quarter": "-Q", "week": "-W", "day of year": "-D", "month": "-", "day": "-"}
_WITHIN_YEAR = (["month", "day"], ["day of year"], ["month"], ["week"], ["quarter"])


def find_time(rows: pd.DataFrame) -> list[Name]:
    """Return the columns that tell the time, if any do."""
    names = _named(rows, _CALENDAR)
    units = {_unit_of(rows[name]) for name in names}
    if "date" not in units and not ("year" in units and len(units) > 1):
        names = _guess_time(rows, names)

    # Any other column could be a measurement, so it joins only if the times repeat without it.
    repeats = bool(names) and _repeats(rows[names]) > 0
    for name in rows.columns.drop(names) if names else []:
        is_vague = isinstance(name, int) or re.fullmatch(_VAGUE, plain_name(name))
        if _unit_of(rows[name]) not in (None, "date") and (repeats or is_vague):
            names.append(name)
    return _with_unnamed_parts(rows) if repeats and names == [rows.columns[0]] else names


def join_time(columns: pd.DataFrame) -> pd.Series:
    """Return each row's time as one text, such as "2020-Q1" or "2020-1-31 12:00"."""
    parts: dict[str, pd.Series] = {}
    for name, text in columns.items():
        is_last = name == columns.columns[-1]
        parts.setdefault(_unit_of(text) or _next_unit(parts, text, is_last), text)
    if len(parts) == 1 or not {"date", "year"} & set(parts):
        return _mark_unit(columns.iloc[:, 0])

    time = parts["date"] if "date" in parts else _whole(parts["year"])
    if "date" not in parts:
        kinds.require(time.str.fullmatch(r"\d{4}"), time, "is not a four-digit year.")
        if "day" in parts and not {"month", "day of year"} & set(parts):
            if not _largest(parts["day"]) > 31:
                raise ValueError("there are days but no months. Name a day of the year DOY.")
            parts["day of year"] = parts["day"]
        for unit in next((units for units in _WITHIN_YEAR if set(units) <= set(parts)), []):
            time = time + _MARKS[unit] + _whole(parts[unit])
    clock = [_whole(parts[unit]) for unit in ("hour", "minute", "second") if unit in parts]
    if holds(time, ".*:.*") or not {"clock", "hour"} & set(parts):
        return _mark_unit(time) if "date" in parts else time
    if "clock" in parts:
        return time + " " + parts["clock"]
    return time + " " + (clock[0].str.cat(clock[1:], ":") if clock[1:] else clock[0] + ":00")


def stack_times_across(rows: pd.DataFrame, time_names: list[Name]) -> pd.DataFrame | None:
    """If there is a column for each month, year or date, return a row for each of their cells."""
    across = _named(rows, kinds.MONTH_NAME)
    if len(across) == 12 and time_names:
        years = _whole(join_time(rows[time_names])).to_numpy(dtype=object)
        dates = np.add.outer(years, [f"-{plain_name(name)[:3]}" for name in across]).ravel()
    else:
        across = _times_across(rows)
        if time_names or not across:
            return None
        dates = np.tile(across, len(rows))
    labels = rows.drop(columns=across + time_names)
    labels = labels.iloc[np.arange(len(rows)).repeat(len(across))]
    return labels.assign(date=dates, Value=rows[across].to_numpy().ravel())


def is_finest(times: pd.Series) -> np.ndarray:
    """Which rows to keep, where one column gives the same years by year, quarter and month."""
    if holds(times, rf"\d{{4}}[-/: ]?([qm]?\d\d?|{kinds.MONTH_NAME})?"):
        years, rest = times.str[:4], times.str[4:]
        fineness = np.select([rest == "", rest.str.contains("[Qq]")], [0, 1], default=2)
        finest = fineness == fineness.max()
        # A bare year amid its own months is a slip, and years before the months are data.
        is_slip = (rest == "") & (years.shift(1) == years.shift(-1))
        if finest.mean() > 0.5 and years[~finest].isin(years[finest]).any() and not is_slip.any():
            return finest
    return np.ones(len(times), dtype=bool)


def is_row_number(text: pd.Series) -> bool:
    """Whether this is a first column, with no name, that counts rows as pandas and R do."""
    numbers = pd.to_numeric(text.head(50), errors="coerce")
    return text.name == 0 and bool((numbers.diff().iloc[1:] == 1).all()) and numbers.iloc[0] < 2


def _named(rows: pd.DataFrame, pattern: str) -> list[Name]:
    return [name for name in rows if re.fullmatch(pattern, plain_name(name))]


def _with_unnamed_parts(rows: pd.DataFrame) -> list[Name]:
    """Without a header, a year in the first column is followed by its parts, until rows differ."""
    year, *others = rows.columns
    names = [year]
    for name in others:
        is_part = isinstance(name, int) and holds(rows[name], r"\d{1,3}")
        if not is_part or _repeats(rows[names]) < 0.2:
            break
        names.append(name)
    # Numbers that start again before 12, other than quarters, could as well stand for places.
    is_doubtful = len(names) == 2 and rows[year].nunique() > 1 and _largest(rows[names[1]]) < 12
    return [year] if is_doubtful and not _are_quarters(rows[year], rows[names[1]]) else names


def _repeats(columns: pd.DataFrame) -> float:
    return float(columns.head(500).duplicated().mean())


def _times_across(rows: pd.DataFrame) -> list[Name]:
    names = [name for name in rows if isinstance(name, str) and kinds.is_datum(name)]
    return list(names) if holds_years(names) or holds_dates(names) else []


def _guess_time(rows: pd.DataFrame, named: list[Name]) -> list[Name]:
    dated = [name for name in rows if holds_dates(rows[name])]
    if len(dated) > 1:
        raise ValueError(f"columns {dated[:12]} all hold dates. Choose, as in time={dated[0]!r}.")
    if dated or named or rows.shape[1] == 1 or _times_across(rows):
        return dated + named
    numeric = [name for name in rows if holds_numbers(rows[name]) and not is_row_number(rows[name])]
    if vague := [name for name in _named(rows, _VAGUE) if name in numeric]:
        return vague[:1]
    if numeric and holds_years(rows[numeric[0]]):
        return numeric[:1]
    # Without a header, "1,5" could be one number.
    return [0] if isinstance(rows.columns[1], str) and is_row_number(rows.iloc[:, 0]) else []


def _unit_of(text: pd.Series) -> str | None:
    if holds_dates(text):
        return "date"
    by_content = [unit for unit, pattern in _CONTENTS.items() if holds(text, pattern)]
    by_name = [unit for unit, names in _NAMES.items() if re.fullmatch(names, plain_name(text.name))]
    if by_name == ["date"] and holds(text, r"\d\d?"):
        return "day"
    return next(iter(by_content + by_name), None)


def _next_unit(parts: dict[str, pd.Series], text: pd.Series, is_last: bool) -> str:
    """The unit of a column that shows none, from the columns before it and how high it goes."""
    if not parts:
        return "year" if holds(text, r"\d{4}(\.0)?") else "date"
    if list(parts) == ["year"]:
        if is_last and _are_quarters(parts["year"], text):
            return "quarter"
        return "day of year" if _largest(text) > 53 else "month"
    return {"month": "day", "hour": "minute", "minute": "second"}.get(list(parts)[-1], "hour")


def _are_quarters(years: pd.Series, numbers: pd.Series) -> bool:
    return _largest(numbers) == 4 and years.nunique() > 1


def _mark_unit(text: pd.Series) -> pd.Series:
    """Write 2020-1 as 2020-Q1 or 2020-W1, where it is not a month."""
    name = plain_name(text.name)
    if not holds(text, r"\d{4}[-/: ]?\d\d?"):
        return text
    years, numbers = text.str[:4], text.str[4:].str.lstrip("-/: ")
    if re.search("week|wk", name):
        return years + "-W" + numbers
    is_named_quarter = re.search("quarter|qtr", name) and _largest(numbers) <= 4
    runs_to_four = holds(text, r"\d{4}\W\d") and _are_quarters(years, numbers)
    return years + "-Q" + numbers if is_named_quarter or runs_to_four else text


def _largest(numbers: pd.Series) -> float:
    return float(pd.to_numeric(numbers, errors="coerce").max())


def _whole(part: pd.Series) -> pd.Series:
    """Spell one part of a time plainly: "3.0", "Q3" and "FMA" as "3"."""
    plain = {cell: cell.upper().removesuffix(".0").lstrip("QW") for cell in part.unique()}
    return part.map({cell: _SEASONS.get(word, word) for cell, word in plain.items()})
