"""Finding where a table keeps its time: in which columns, or across its header."""

import re

import numpy as np
import pandas as pd

from trendbook.reading import kinds
from trendbook.reading.kinds import holds, holds_dates, holds_numbers, holds_years, plain_name
from trendbook.reading.table import Name
from trendbook.reading.units import NAMES, are_quarters, join_time, largest, unit_of

_CALENDAR = "|".join(NAMES[unit] for unit in ("date", "year", "quarter", "month", "day"))
_VAGUE = r"time|(time )?period|seas(on)?|year ?(month|quarter|week)|yyyymm(dd)?|week|decimal.*"


def find_time(rows: pd.DataFrame) -> list[Name]:
    """Return the columns that tell the time, if any do."""
    names = _named(rows, _CALENDAR)
    units = {unit_of(rows[name]) for name in names}
    if "date" not in units and not ("year" in units and len(units) > 1):
        names = _guess_time(rows, names)

    # Any other column could be a measurement, so it joins only if the times repeat without it.
    repeats = bool(names) and _repeats(rows[names]) > 0
    for name in rows.columns.drop(names) if names else []:
        is_vague = isinstance(name, int) or re.fullmatch(_VAGUE, plain_name(name))
        if unit_of(rows[name]) not in (None, "date") and (repeats or is_vague):
            names.append(name)
    return _with_unnamed_parts(rows) if repeats and names == [rows.columns[0]] else names


def stack_times_across(rows: pd.DataFrame, time_names: list[Name]) -> pd.DataFrame | None:
    """If there is a column for each month, year or date, return a row for each of their cells."""
    across = _named(rows, kinds.MONTH_NAME)
    if len(across) == 12 and time_names:
        years = join_time(rows[time_names]).str.removesuffix(".0").to_numpy(dtype=object)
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
    is_doubtful = len(names) == 2 and rows[year].nunique() > 1 and largest(rows[names[1]]) < 12
    return [year] if is_doubtful and not are_quarters(rows[year], rows[names[1]]) else names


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
