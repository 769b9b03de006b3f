"""Telling what a cell or a column holds by the look of its text, before anything is parsed."""

import re
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH_NAME = f"(?:{'|'.join(MONTHS)})(?:|t|uary|ruary|ch|il|e|y|ust|tember|ober|ember)"
CLOCK = r"\d\d?:\d\d[:.\d]*( ?[ap]m)?"
UNSAVED = "#UNSAVED!"  # stands for a workbook's formula that has no saved result
_MISSING_WORDS = ("na", "n/a", "n.a.", "#n/a", "nan", "NaN", "null", "none", "missing")
MISSING = frozenset(
    ["", ".", "..", "...", "-", "--", "–", "—", "***", "****", "*****"]
    + [spell(word) for word in _MISSING_WORDS for spell in (str, str.upper, str.title)]
)
# The keys are decimal marks. Groups of thousands are split by the other mark, a space or a quote.
NUMBER = {
    decimal: re.compile(
        rf"[-+−–]?(?=[{decimal}]?\d)(\d*|[1-9]\d{{0,2}}([{thousands}\s'’])\d{{3}}(\2\d{{3}})*)"
        rf"([{decimal}]\d*)?([eE][-+]?\d+)?"
    )
    for decimal, thousands in (".,", ",.")
}
_DATE_PART = re.compile(rf"[\d/.,:+TZQMW-]|[AP]M|{MONTH_NAME}", re.IGNORECASE)


def looks_like_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in NUMBER.values())


def looks_like_date(cell: str) -> bool:
    """Whether a cell is made of what dates are made of, and is not just a number."""
    return bool(
        len(cell) <= 40
        and re.search(r"\d\d", cell)
        and not re.fullmatch(r"[TZQMW]\d+M?", cell, re.IGNORECASE)  # names such as M12
        and not looks_like_number(cell)
        and all(_DATE_PART.fullmatch(part) for part in re.findall(r"[^\W\d]+|\S", cell))
    )


def is_datum(cell: str) -> bool:
    return looks_like_number(cell) or looks_like_date(cell)


def is_word(cell: str) -> bool:
    return cell not in MISSING and not is_datum(cell)


def plain_name(name: str | int) -> str:
    """Reduce a column's name to lower-case words: "Observation_Date" to "observation date"."""
    return re.sub(r"[\W_]+", " ", str(name)).strip().lower()


def holds(text: Iterable[str], pattern: str) -> bool:
    """Whether most of a column matches. A faulty cell is reported later, when it is parsed."""
    cells = _first_cells(text)
    return 2 * sum(bool(re.fullmatch(pattern, cell, re.IGNORECASE)) for cell in cells) > len(cells)


def holds_dates(text: Iterable[str]) -> bool:
    cells = _first_cells(text)
    dates = sum(map(looks_like_date, cells))
    years = sum(bool(re.fullmatch(r"\d{4}", cell)) for cell in cells)  # perhaps among months
    return dates > 0 and 2 * (dates + years) > len(cells) and not holds(cells, CLOCK)


def holds_numbers(text: Iterable[str]) -> bool:
    # "$5" and "#DIV/0!" count, so that such a column is reported and not passed over for another.
    return any(re.match(r"\W*\d|#.*!", cell) for cell in _first_cells(text)) and not holds_dates(
        text
    )


def holds_years(text: Iterable[str]) -> bool:
    """Whether a column runs steadily through years, or through dates such as 189501."""
    cells = [cell.replace(",", ".") for cell in _first_cells(text)]
    if len(cells) < 2 or not all(
        re.fullmatch(r"(1[5-9]|20)\d\d(\d\d|\d{4}|\.\d+)?", c) for c in cells
    ):
        return False
    years = pd.Index(cells).astype(float).unique()
    steps = np.diff(years)
    # Four digits could be a measurement, so years must be evenly spaced, gaps and rounding aside.
    is_even = len(steps) == 0 or np.mean(abs(steps - np.median(steps)) < 0.011) > 0.5
    return is_in_order(years) and bool(is_even or years[0] > 9999)


def is_in_order(times: pd.Index) -> bool:
    return (times.is_monotonic_increasing or times.is_monotonic_decreasing) and times.is_unique


def require(is_good: pd.Series | np.ndarray, text: pd.Series, complaint: str) -> None:
    """Raise an error that names the first cell of a column that is not good, and its line."""
    if not is_good.all():
        first = int(is_good.argmin())
        problem = {
            "": "the date is empty.",
            UNSAVED: "a formula has no saved value. Open the file in a spreadsheet and save it.",
        }.get(text.iloc[first], f"{text.iloc[first][:60]!r} {complaint}")
        raise ValueError(f"line {text.index[first]}: {problem}")


def _first_cells(text: Iterable[str]) -> list[str]:
    return list(islice((cell for cell in text if cell not in MISSING), 50))
