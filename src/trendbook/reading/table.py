"""Finding the table in a grid of text: what is title, header, data and footer."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from trendbook.reading.kinds import MISSING, holds_dates, holds_years, is_datum, is_word, plain_name

Name = str | int  # a column that has no name goes by its position

_ROWS_SEARCHED = 500  # for the header at the top, and for the footer at the bottom
_TIME_WORD = re.compile(r"\b(date|datetime|time|timestamp|period|year|yr|quarter|month|day)\b")
_SHEET_ERROR = r"#[A-Z/0]+[!?]|#N/A"
_FAULTY = re.compile(rf"((about|approx|ca?)\b)?\W*\d[\W\d]*\S{{0,3}}|-?(?i:inf)|{_SHEET_ERROR}")
_SUMMARY = re.compile(r"(grand )?(total|sum|mean|average|count|source|note)s?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    """The data rows of a file, as text under their column names."""

    rows: pd.DataFrame
    names: dict[int, Name]  # by position in the file, where empty columns count too
    notes: str  # the text above and below the rows, which may declare a missing-value code

    def find(self, wanted: Name) -> Name | None:
        """The column with this position or name, or failing that, with this name in any case."""
        exact = [name for position, name in self.names.items() if wanted in (position, name)]
        alike = [name for name in self.rows if str(name).lower() == str(wanted).strip().lower()]
        return exact[0] if exact else alike[0] if len(alike) == 1 else None


def find_table(cells: pd.DataFrame, separator: str) -> Table:
    """Separate the data rows from what surrounds them, and name their columns."""
    filled = cells.to_numpy() != ""
    cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
    top = cells.head(_ROWS_SEARCHED)
    has_datum = top.map(is_datum)
    has_datum.loc[_is_comment(top)] = False
    if not has_datum.any(axis=None):
        raise ValueError("no row has a date or a number in a cell of its own.")

    # The rows with the most dates and numbers show which columns hold data, as against labels.
    counts = has_datum.sum(axis=1)
    data_columns = cells.columns[has_datum[counts == counts.max()].any()]
    headings = _find_headings(top, data_columns, counts)
    rows = cells.loc[headings.index[-1] + 1 :] if len(headings) else cells
    rows = _drop_footer(rows[~_is_comment(rows)], data_columns)
    if len(rows) and len(data_columns) > 1 and rows.iloc[0].isin(MISSING).all():
        rows = rows.iloc[1:]  # a row of units, such as "-", for columns that have none
    if rows.empty:
        raise ValueError("there are no data rows.")

    around = pd.concat([cells.loc[: rows.index[0] - 1], cells.loc[rows.index[-1] + 1 :]])
    notes = "\n".join(" ".join(row) for row in around.to_numpy())
    names = _name_columns(rows, headings, separator)
    columns = pd.Index(names.values(), dtype=object)
    return Table(rows[list(names)].set_axis(columns, axis=1), names, notes)


def _find_headings(top: pd.DataFrame, data_columns: pd.Index, counts: pd.Series) -> pd.DataFrame:
    """Return the last row or two of words above the data. One of them may be the header."""
    has_words = top[data_columns].map(is_word).any(axis=1)
    is_clean = ~has_words & (counts >= min(2, counts.max()))
    first_clean = (is_clean if is_clean.any() else counts == counts.max()).idxmax()

    # A row above that with data in it is a faulty data row, to be reported, and never a header.
    above = top.loc[:first_clean, data_columns]
    is_faulty = (counts[above.index] > 0) | above.apply(_is_faulty_data, axis=1)
    is_heading = has_words[above.index] & (above.map(_names_time).any(axis=1) | ~is_faulty)
    is_heading[first_clean] = False
    headings = above.index[is_heading]
    # If no heading reaches the last column, the header may be a row of years or dates.
    if (above.loc[headings[-1:]].iloc[:, -1] == "").all():
        for line, row in top.loc[:first_clean].iterrows():
            if 2 * counts[line] > counts.max() and _has_times_across(row):
                return top.loc[[line]]
    if headings.empty:
        return top.head(1 if _is_header_of_pandas(top) else 0)
    return top.loc[above.loc[: headings[-1]].index[-2:].intersection(headings)]


def _is_header_of_pandas(top: pd.DataFrame) -> bool:
    """Whether the first row is what pandas writes for a Series that has no name: a 0."""
    *index_names, name = top.iloc[0]
    if name != "0" or index_names:
        return name == "0" and not any(map(is_datum, index_names))
    # A column of floats would have 0.0. Among whole numbers, a 0 is more likely a value.
    is_whole = top.iloc[1:, 0].str.fullmatch(r"-?\d+")
    if is_whole.all() or not is_whole.any():
        warnings.warn(
            f"The 0 on line {top.index[0]} could be a value or pandas' header, and was read as "
            f"{'a value' if is_whole.any() else 'the header'}. Name the column to settle it.",
            stacklevel=2,
        )
    return not is_whole.any()


def _has_times_across(row: pd.Series) -> bool:
    times = [cell for cell in row if is_datum(cell)]
    # Any two numbers are evenly spaced, so two must be a year and the next, after a label.
    is_pair = len(times) == 2 and holds_years(times) and not is_datum(row.iloc[0])
    is_enough = len(set(times)) > 2 or (is_pair and int(times[1][:4]) - int(times[0][:4]) == 1)
    return is_enough and (holds_years(times) or holds_dates(times[-2:]))


def _is_faulty_data(row: Iterable[str]) -> bool:
    """Whether every cell is meant as data, though none is: "2022 (p)", "about 5", "#DIV/0!"."""
    return all(len(cell) <= 40 and _FAULTY.fullmatch(cell) for cell in row)


def _names_time(cell: str) -> bool:
    # A time word inside a long text belongs to a title, not to a column's name.
    return len(cell.split()) <= 3 and bool(_TIME_WORD.search(plain_name(cell)))


def _is_comment(rows: pd.DataFrame) -> np.ndarray:
    first_cells = rows.iloc[:, :1].to_numpy().ravel()
    is_comment = np.isin(first_cells.astype("U1"), ["#", "%"])
    is_comment[is_comment] = [not re.fullmatch(_SHEET_ERROR, c) for c in first_cells[is_comment]]
    return is_comment


def _drop_footer(rows: pd.DataFrame, data_columns: pd.Index) -> pd.DataFrame:
    end = len(rows)
    for row in rows.tail(_ROWS_SEARCHED)[data_columns].to_numpy()[::-1]:
        is_summary = any(_SUMMARY.match(cell) for cell in row)
        is_text = any(map(is_word, row)) and not any(map(is_datum, row))
        if not (is_summary or is_text) or _is_faulty_data(row):
            break
        end -= 1
    return rows.iloc[:end]


def _name_columns(rows: pd.DataFrame, headings: pd.DataFrame, separator: str) -> dict[int, Name]:
    filled = pd.DataFrame(rows.to_numpy() != "", rows.index, rows.columns)
    in_use = filled.any()
    if separator == " ":
        is_full = filled.sum(axis=1) == in_use.sum()
        if not is_full.all():
            raise ValueError(
                f"line {is_full.idxmin()} has fewer cells than line {is_full.idxmax()}, and spaces "
                "do not show which is left out. Write NA for a missing value."
            )
    # Prose splits into cells too. So a comment, or words between spaces, must fit the table.
    may_be_prose = _is_comment(headings) | (separator == " ")
    headings = headings[~may_be_prose | (headings != "").eq(in_use).all(axis=1)]
    # The header may have group names above it or units below it: take the likelier row.
    header = max(
        headings.to_numpy()[::-1].tolist(),
        key=lambda row: (len(row) - row.count("") > 1, sum(map(_names_time, row)), -row.count("")),
        default=[""] * rows.shape[1],
    )
    if not any(header[1:]) and in_use.iloc[1:].any():  # a title, over a table that has no header
        header = [""] * len(header)

    if any(header):
        width = max(position for position, name in enumerate(header) if name) + 1
        overflow = rows.iloc[:, width:].loc[:, in_use].stack()
        for (line, _), cell in overflow[overflow != ""].items():
            if is_datum(cell):
                raise ValueError(
                    f"line {line} has more cells than the header has names: {cell!r} is left "
                    "over. Name its column or, if a comma has split a number, quote the number."
                )

    if separator == " ":  # a header in a comment, such as "% Year, Month"
        header = [header[0].lstrip("%"), *header[1:]]
    names = pd.Series([name.lstrip("# ").rstrip(",") for name in header], rows.columns)
    names = names[in_use | (names != "")]
    # Repeated names are numbered, so that `column` can tell them apart.
    repeated = names.duplicated(keep=False)
    return {
        position: (f"{name} ({number})" if repeated[position] else name) if name else position
        for number, (position, name) in enumerate(names.items(), start=1)
    }
