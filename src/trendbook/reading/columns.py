"""Picking one series from a table: its rows, by a label such as a country, and its column."""

import re
import warnings

import pandas as pd

from trendbook.reading.kinds import holds_numbers, is_word, plain_name
from trendbook.reading.table import Name, Table
from trendbook.reading.times import is_row_number


def pick_rows(table: Table, column: list[Name]) -> tuple[pd.DataFrame, list[str]]:
    """Return the rows that bear the labels in `column`, and those labels."""
    rows, labels = table.rows, list[str]()
    for label in [name for name in column if isinstance(name, str) and table.find(name) is None]:
        words = rows[[name for name in rows if not holds_numbers(table.rows[name])]]
        has_label = words.map(str.lower).eq(label.strip().lower()).any(axis=1)
        if has_label.any():
            rows, labels = rows[has_label], [*labels, label]
    return rows, labels


def find_named(table: Table, wanted: list[Name], among: list[Name], kind: str) -> list[Name]:
    """Return the columns that the caller names, which must be among those given."""
    found = [name for name in map(table.find, wanted) if name is not None and name in among]
    if len(set(found)) < len(wanted):
        raise ValueError(f"cannot find {wanted} among the {kind}, {among[:12]}.")
    return found


def beside_time(rows: pd.DataFrame, time_names: list[Name]) -> list[Name]:
    """Return the other columns, less any that gives each row's year again, as 1974.38 does."""
    sample = rows.iloc[:: len(rows) // 50 + 1]
    times = [" ".join(row) for row in sample[time_names].to_numpy()]

    def restates_time(name: Name) -> bool:
        years = [re.fullmatch(r"(\d{4})([.,]\d+)?", cell) for cell in sample[name]]
        return all(year and year[1] in time for year, time in zip(years, times, strict=True))

    others = [name for name in rows if name not in time_names]
    return [name for name in others if not restates_time(name)] or others


def find_value(rows: pd.DataFrame, others: list[Name], labels: list[str]) -> Name:
    """Return the column named "value", or else the only one with numbers."""
    others = [name for name in others if plain_name(name) == "value"][:1] or others
    if len(others) > 1:
        others = [name for name in others if holds_numbers(rows[name])]
        others = [name for name in others if not is_row_number(rows[name])]
    if not others:
        raise ValueError(f"there is no column of values beside the time, among {list(rows)[:12]}.")
    several = f"there are several value columns, {others[:12]}"
    if len(others) > 1 and not labels:
        raise ValueError(f"{several}. Choose one, as in column={others[0]!r}.")
    if len(others) > 1:
        advice = f"Choose another as in column={[*labels, others[1]]}."
        warnings.warn(f"The first was read, but {several}. {advice}", stacklevel=2)
    return others[0]


def refuse_repeats(rows: pd.DataFrame, times: pd.Series, column: list[Name]) -> None:
    """If two rows have the same time, say so, and what might tell them apart."""
    if pd.Index(times).is_unique:
        return
    time = times[times.duplicated()].iloc[0]
    pair = rows[(times == time).to_numpy()].head(2)
    labels = [first for first, second in pair.T.to_numpy() if first != second and is_word(first)]
    advice = "If the time is in several columns, list them all in time=[...]."
    if labels:
        choice = [*column, labels[0]] if column else labels[0]
        advice = f"Choose one series, as in column={choice!r}."
    lines, date = pair.index, str(time).removesuffix(" 00:00:00")
    raise ValueError(f"lines {lines[0]} and {lines[1]} have the same date, {date}. {advice}")
