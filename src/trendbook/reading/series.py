"""`read_series`: the steps from a file to a Series, in order."""

import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from trendbook.reading.cells import read_cells
from trendbook.reading.columns import beside_time, find_named, find_value, pick_rows, refuse_repeats
from trendbook.reading.dates import parse_dates
from trendbook.reading.kinds import require
from trendbook.reading.table import Name, find_table
from trendbook.reading.times import find_time, is_finest, stack_times_across
from trendbook.reading.units import join_time
from trendbook.reading.values import parse_values

Columns = Name | Sequence[Name] | None


def read_series(
    path: str | os.PathLike[str],
    column: Columns = None,
    *,
    time: Columns = None,
    dayfirst: bool | None = None,
) -> pd.Series:
    """Read one time series from a text file or an .xlsx workbook, as it was downloaded or saved.

    Parameters
    ----------
    path : str or path-like
        The file, of at most 100 MB. Commas, semicolons, tabs or spaces may separate its columns.
    column : str, int or list, optional
        The column of values, by name or 0-based position, if there are several. Or a label that
        picks rows, such as ``"India"``. Or both, as in ``["India", "GDP"]``.
    time : str, int or list, optional
        The column or columns that hold the time, the year first, if they cannot be told.
    dayfirst : bool, optional
        Whether 01/02/2024 is 1 February. It is needed only if the column does not settle it.

    Returns
    -------
    pandas.Series
        Floats, with NaN for missing values, on a sorted DatetimeIndex named ``"date"``. A period is
        dated by its first day. A file without dates is indexed by its row or step numbers.

    Raises
    ------
    ValueError
        If the layout is unknown, a cell is faulty, a date repeats, or the file is ambiguous.

    Warns
    -----
    UserWarning
        If it had to assume something, such as a century, or that -99.99 marks a missing value.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import trendbook as tb
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "rain.csv")
    ...     _ = path.write_text("Missing: -99\\nDate,Value\\n189501,4.5\\n189502,-99\\n")
    ...     rain = tb.read_series(path)
    >>> rain.tolist(), str(rain.index[1].date())
    ([4.5, nan], '1895-02-01')
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be the name of a file, not {type(path).__name__}.")
    if dayfirst not in (None, True, False):
        raise TypeError(f"dayfirst must be True, False or None, not {dayfirst!r}.")
    path = Path(path).expanduser()
    try:
        return _read(path, _as_list(column, "column"), _as_list(time, "time"), dayfirst)
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None


def _as_list(columns: Any, argument: str) -> list[Name]:
    names = list(columns) if isinstance(columns, list | tuple) else [columns]
    if columns is not None and not all(isinstance(name, str | int | np.integer) for name in names):
        raise TypeError(f"{argument} must be a name, a position or a list, not {columns!r}.")
    return [name for name in names if name is not None]


def _read(path: Path, column: list[Name], time: list[Name], dayfirst: bool | None) -> pd.Series:
    cells, separator = read_cells(path)
    table = find_table(cells, separator)
    rows, labels = pick_rows(table, column)
    time_names = find_named(table, time, list(rows), "columns") or find_time(rows)
    others = beside_time(rows, time_names)
    wanted = [name for name in column if name not in labels]
    chosen = find_named(table, wanted, others, "rows' labels or the value columns")
    if len(chosen) > 1:
        raise ValueError(f"column= names {chosen}, but only one column is read at a time.")
    stacked = None if chosen else stack_times_across(rows, time_names)
    if stacked is not None:
        rows, time_names, chosen = stacked, ["date"], ["Value"]

    if time_names:
        times = join_time(rows[time_names])
        finest = is_finest(times)
        dates = _first_table(_parse_times(times[finest], dayfirst, bool(time)), table.rows.index)
        rows = rows[finest].head(len(dates))
        refuse_repeats(rows, dates, column)
        index = pd.Index(dates)
    elif rows.shape[1] == 1:
        _check_positions_are_certain(rows.iloc[:, 0], cells)
        index = pd.RangeIndex(len(rows))
    else:
        raise ValueError(f"no dates or years in {list(rows)[:12]}. Choose the time with time=.")

    name = find_value(rows, chosen or others, labels)
    title = ", ".join(labels) or (name if isinstance(name, str) else None)
    values = parse_values(rows[name], separator, table.notes)
    series = pd.Series(values, index, name=title).sort_index()
    # The times still to come only fill out a row: they are not gaps in the record.
    return series if stacked is None else series.loc[: series.last_valid_index()]


def _parse_times(text: pd.Series, dayfirst: bool | None, is_chosen: bool) -> pd.Series:
    """Return dates, or else step numbers. Unless the caller chose them, they start at 0 or 1."""
    first_step = r"-?\d{1,3}(\.\d{1,3})?" if is_chosen else r"[01](\.0)?"
    if any(re.fullmatch(first_step, cell) for cell in text.iloc[[0, -1]]):
        steps = pd.to_numeric(text, errors="coerce")
        if np.isfinite(steps).all():
            return steps.rename(text.name if isinstance(text.name, str) else None)
    return parse_dates(text, dayfirst).dt.as_unit("us").rename("date")


def _first_table(times: pd.Series, data_lines: pd.Index) -> pd.Series:
    """Cut the times short if they start again after lines that are not data."""
    starts = np.flatnonzero(times == times.iloc[0])
    is_double_spaced = times.index[0] + 1 not in data_lines
    if len(starts) < 2 or times.index[starts[1]] - 1 in data_lines or is_double_spaced:
        return times
    warnings.warn(
        f"A second table starts at line {times.index[starts[1]]}, and only the first was read. "
        "To read another, copy it with its header to a file of its own.",
        stacklevel=2,
    )
    return times.head(starts[1])


def _check_positions_are_certain(text: pd.Series, cells: pd.DataFrame) -> None:
    """Without dates, position is time, so passing over a missing value would shift the rest."""
    first = text.head(1)
    require(first != "-", first, "could be a unit or a missing value. Write NA, or delete it.")
    is_empty = (cells.loc[: text.index[-1]] == "").all(axis=1)
    # Start at the header, or at the first value if nothing is above it.
    above = is_empty.loc[: text.index[0] - 1]
    is_empty = is_empty.loc[max(above.index[~above], default=text.index[0]) :]
    if is_empty.any():
        raise ValueError(
            f"line {is_empty.idxmax()} is empty, and without dates that could be a missing value "
            "or just a space. Write NA there, or delete the line."
        )
