"""From a column of text to numbers."""

import re
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd

from trendbook.reading.kinds import MISSING, NUMBER, require

_TO_PYTHON = {
    decimal: str.maketrans(f"{decimal}−–", ".--", f"{thousands} \u00a0\u2009\u202f'’")
    for decimal, thousands in (".,", ",.")
}
# A positive number before a word is a count, as in "missing 99 rows".
_DECLARED_CODE = re.compile(
    r"missing(?: values?| data)?(?: code| is| are)?[ :=]+"
    r"(-\d+(?:[.,]\d+)?|(?>99+(?:[.,]\d+)?)(?! *[\w%]))|missing[^\d\n]{0,200}: *(-999+)\s",
    re.IGNORECASE,
)
_USUAL_CODES = [-0.99, -9.9, -9.99, -99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9]
_USUAL_CODES += [-99999, 999.9, 999.99, 9999, 9999.9, 99999]


def parse_values(text: pd.Series, separator: str, notes: str) -> np.ndarray:
    """Parse a column to floats, with NaN for whatever marks a missing value."""
    present = ~text.isin(MISSING).to_numpy()
    values = np.full(len(text), np.nan)
    if present.any():
        values[present] = _parse_numbers(text[present], separator)
    require(~present | np.isfinite(values), text, "is not a finite number. If missing, write NA.")

    for declared in map("".join, _DECLARED_CODE.findall(notes.replace("−", "-") + "\n")):
        values[values == float(declared.replace(",", "."))] = np.nan
    for code in _undeclared_codes(values):
        is_code = values == code
        warnings.warn(
            f"{code:g} lies far from the other values and is a usual code for a missing one, so it "
            f"was read as NaN ({is_code.sum()} in all, from line {text.index[is_code.argmax()]}).",
            stacklevel=2,
        )
        values[is_code] = np.nan
    if np.isnan(values).all():
        raise ValueError("there are no values: every cell of the series is empty or missing.")
    return values


def _parse_numbers(text: pd.Series, separator: str) -> np.ndarray:
    cells = text.to_numpy(dtype=object)
    with suppress(ValueError):
        values = cells.astype(float)  # the usual case: nothing but Python's own spelling
        if separator in (",", " ") or _count_readable(cells, ",") < len(cells):
            return values
    readable = {decimal: _count_readable(cells, decimal) for decimal in ".,"}
    complaint = "is not a number like the others. Write a plain number, or NA if it is missing."
    require(np.arange(len(cells)) < max(readable.values()), text, complaint)
    marks = [decimal for decimal, count in readable.items() if count == len(cells)]
    decimal = marks[0] if len(marks) == 1 else _settle_decimal_mark(text, separator)
    plain = "\0".join(cells).translate(_TO_PYTHON[decimal]).split("\0")
    return np.array(plain, dtype=object).astype(float)


def _count_readable(cells: np.ndarray, decimal: str) -> int:
    """Count the cells before the first that is not a number with this decimal mark."""
    is_number = NUMBER[decimal].fullmatch
    return next((count for count, cell in enumerate(cells) if not is_number(cell)), len(cells))


def _settle_decimal_mark(text: pd.Series, separator: str) -> str:
    """Decide what 1.234 or 1,234 means when no cell of the column rules out either meaning."""
    marked = next(((line, cell) for line, cell in text.items() if "." in cell or "," in cell), None)
    if marked is None or ("." in marked[1] and separator == ","):
        return "."
    line, cell = marked
    doubt = f"line {line}: the mark in {cell!r} could be decimal or could separate thousands"
    if "." in cell or separator not in (",", ";"):
        raise ValueError(
            f"{doubt}. Save the column without thousands separators, or with a fourth decimal."
        )
    # Spreadsheets separate fields by semicolons just where the comma is the decimal mark.
    decimal = "," if separator == ";" else "."
    warnings.warn(f"{doubt}. It was read as {cell.translate(_TO_PYTHON[decimal])}.", stacklevel=2)
    return decimal


def _undeclared_codes(values: np.ndarray) -> list[float]:
    """Find the usual missing-value codes that are too far from the rest to be measurements."""
    is_usual = np.isin(values, _USUAL_CODES)
    rest = values[~is_usual & ~np.isnan(values)]
    if rest.size == 0:
        return []
    low, high = rest.min(), rest.max()
    codes = []
    for code, count in zip(*np.unique(values[is_usual], return_counts=True), strict=True):
        is_far = max(low - code, code - high) > (high - low) / 2
        only_negative = code < 0 <= low
        # A single -0.99 or 999.9 is too easily a measurement.
        if (is_far or only_negative) and (count > 1 or code <= -99 or code >= 9999):
            codes.append(float(code))
    return codes
