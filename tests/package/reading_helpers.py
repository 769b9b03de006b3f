"""What the tests of read_series share."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from trendbook.reading import read_series


def read(text, *args, encoding="utf-8", **kwargs):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "series.csv")
        path.write_bytes(text.encode(encoding))
        return read_series(path, *args, **kwargs)


def assert_holds(series, dates, values):
    assert series.index.name == "date"
    assert series.index.tolist() == [pd.Timestamp(text) for text in dates.split()]
    assert series.dtype == float
    np.testing.assert_array_equal(series, values)


def dated(cells, separator=";"):
    """A file with these dates, and values that count from zero."""
    return "".join(
        f"{a}{separator}{b}\n" for a, b in [("date", "x"), *zip(cells, range(999), strict=False)]
    )


def yearly(cells, separator=";"):
    """A file with these values."""
    return "".join(f"{a}{separator}{b}\n" for a, b in [("year", "x"), *enumerate(cells, 1990)])
