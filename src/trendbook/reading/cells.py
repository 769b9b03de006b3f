"""From a text file or a workbook to a grid of text."""

import csv
import io
import re
import zipfile
from contextlib import closing
from itertools import repeat, takewhile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_path

from trendbook.reading.kinds import UNSAVED, is_in_order, is_word, looks_like_number

MAX_BYTES = 100_000_000
MAX_CELLS = 20_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_NOTES_SHEET = re.compile(r"read ?me|notes?|about|cover|info|metadata", re.IGNORECASE)


def read_cells(path: Path) -> tuple[pd.DataFrame, str]:
    """Return the file's cells as stripped text, and its separator ("" for a workbook)."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        grid, separator = _read_workbook(path), ""
    else:
        lines = read_text(path).rstrip().split("\n")
        separator = _find_separator(lines)
        grid = _split_fields(lines, separator)
    stripped = np.frompyfunc(str.strip, 1, 1)(grid.to_numpy())
    return pd.DataFrame(stripped, index=grid.index, dtype=object), separator


def read_text(path: Path) -> str:
    """Return a file's text, with a plain newline at the end of each line."""
    _check_size(path.stat().st_size, MAX_BYTES, "bytes")
    # A table is too unlike prose to be judged by a sample, so the first encoding that fits wins.
    text = str(from_path(path, steps=1, chunk_size=0, cp_isolation=_ENCODINGS).best())
    if "\0" in text:
        raise ValueError("the file is not text. From a spreadsheet, save 'CSV UTF-8' or .xlsx.")
    if not text.strip():
        raise ValueError("the file is empty.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _find_separator(lines: list[str]) -> str:
    # The last lines are mostly data, however long the notes above the header are.
    sample = [line[:10_000].strip(" ") for line in lines[-200:] if re.match(r"(?![#%]).*\d", line)]
    above = takewhile(lambda line: not re.match(r"\s*[-+.]?\d", line), lines[:500])
    header = ["", *filter(str.strip, above)][-1]
    if _is_one_column(sample, header):
        return ";" if any("," in line for line in sample) else ","  # it tells the decimal mark
    if "," not in header:  # then the comma in "1990 1,5" is a decimal mark
        sample = [re.sub(r"(?<=\d)( +-?\d+),(?=\d)", r"\1.", line) for line in sample]
    lines_split = {
        separator: sum(len(next(csv.reader([line], delimiter=separator))) > 1 for line in sample)
        for separator in "\t;|,"
    }
    # Titles have spaces too, so these count only between data.
    lines_split[" "] = sum(sum(not is_word(cell) for cell in line.split()) > 1 for line in sample)
    # Commas and spaces come last, because other kinds of file may have them inside their cells.
    most = max(lines_split.values())
    return next((mark for mark, count in lines_split.items() if 2 * count > most), ",")


def _is_one_column(sample: list[str], header: str) -> bool:
    """Whether lines such as "12,5" and "1 234" are single numbers, not a time and a value."""
    numbers = [line for line in sample if looks_like_number(line)]
    if 2 * len(numbers) <= len(sample) or any(re.search(r"\d[\t;|]", line) for line in sample):
        return False
    spaced = sum(" " in line for line in numbers)
    if 2 * spaced <= len(numbers):
        return "," not in header and not _starts_with_times(numbers, ",")
    has_unspaced = spaced < len(numbers) and not _starts_with_times(numbers, " ")
    return len(header.split()) == 1 or has_unspaced


def _starts_with_times(lines: list[str], mark: str) -> bool:
    starts = [re.match(rf"(-?\d+(\.\d+)?){mark}", line) for line in lines]
    times = pd.Index([float(start[1]) for start in starts if start])
    return len(times) > 0 and (is_in_order(times) or times.min() >= 1000)


def _split_fields(lines: list[str], separator: str) -> pd.DataFrame:
    if separator == " ":  # a comment's mark is not a cell, and a run of spaces is one separator
        lines = [" ".join(line.split()) for line in lines]
        lines = [line.replace(" ", "", 1) if line[:2] in ("# ", "% ") else line for line in lines]
    width = 1 + max(map(str.count, lines, repeat(separator)))
    _check_size(width * len(lines), MAX_CELLS, "cells")
    if width == 1 and '""' in lines:  # how pandas writes a missing value that is alone on its line
        lines = ["NA" if line == '""' else line for line in lines]
    # pandas takes the number of columns from the first line, which may be a title. So a line as
    # wide as any goes first, as line 0.
    text = io.StringIO("\n".join([separator.join("x" * width), *lines]))
    try:
        grid = pd.read_csv(
            text,
            sep=separator,
            header=None,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        ).iloc[1:]
    except pd.errors.ParserError as error:
        raise ValueError(f"a quotation mark is unmatched ({str(error).strip()}).") from None
    if len(grid) < len(lines):  # some quoted cell runs over several lines
        extra_lines = grid.map(lambda cell: cell.count("\n")).sum(axis=1).cumsum()
        grid.index += extra_lines.shift(fill_value=0).to_numpy()
    return grid


def _read_workbook(path: Path) -> pd.DataFrame:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        _check_size(unpacked, MAX_BYTES, "bytes unpacked")
        sheets = _read_sheets(path, formula_results=False)
    except (zipfile.BadZipFile, KeyError, SyntaxError):  # XML parsers raise SyntaxError
        raise ValueError("not a readable .xlsx workbook. If it is text, name it .csv.") from None

    filled = [name for name, sheet in sheets.items() if sheet.notna().any(axis=None)]
    with_data = [name for name in filled if not _NOTES_SHEET.fullmatch(name)] or filled
    if not with_data:
        raise ValueError("the workbook is empty.")
    if len(with_data) > 1:
        raise ValueError(
            f"the workbook has several sheets, {with_data}. Save the one you want as CSV, or "
            f"start from pd.read_excel({str(path)!r}, sheet_name={with_data[0]!r})."
        )
    sheet = sheets[with_data[0]]
    if (sheet == UNSAVED).any(axis=None):  # a formula stays so marked unless it has a result
        results = _read_sheets(path, formula_results=True)[with_data[0]]
        sheet = results.where(results.notna(), sheet)
    return sheet.where(sheet.notna(), "").set_axis(sheet.index + 1)


def _read_sheets(path: Path, formula_results: bool) -> dict[str, pd.DataFrame]:
    import openpyxl  # slow to import, and seldom needed

    sheets = {}
    with closing(openpyxl.load_workbook(path, read_only=True, data_only=formula_results)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # the size that a file states may be wrong
            rows = [[_as_text(cell) for cell in row] for row in sheet.rows]
            width = max(map(len, rows), default=0)
            _check_size(len(rows) * width, MAX_CELLS, "cells")
            padded = [row + [None] * (width - len(row)) for row in rows]
            sheets[sheet.title] = pd.DataFrame(padded, dtype=object)
    return sheets


def _as_text(cell: Any) -> str | None:
    if cell.data_type in ("f", "e"):  # a formula, or its error: neither is a missing measurement
        return UNSAVED if cell.data_type == "f" else "#ERROR!"
    if cell.value is None:
        return "" if cell.data_type == "str" else None  # a formula's result can be empty text
    text = str(cell.value).removesuffix(" 00:00:00")
    # A number cell is never in doubt, so it must not look like 1.234, where thousands may be meant.
    return text + "0" if cell.data_type == "n" and re.search(r"\.\d{3}$", text) else text


def _check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(f"the file is too large: {size:,} {unit}, where the limit is {limit:,}.")
