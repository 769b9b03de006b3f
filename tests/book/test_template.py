"""Run All in "Your own series", with nothing changed but the file's name."""

import re

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from tools.pages import read_page
from tools.project import page_names

pytestmark = pytest.mark.skipif("your-data" not in page_names(), reason="the chapter was dropped")

RATE = 3.0  # a year
FILES = {  # the frequency, the rows, how a date is written, and the season's height
    "yearly": ("YS", 40, "{0.year}", 0),
    "quarterly": ("QS", 60, "{0.year}-Q{0.quarter}", 10),
    "monthly": ("MS", 120, "{0:%Y-%m}", 10),
    "daily": ("D", 1461, "{0:%Y-%m-%d}", 10),
}
ABOUT_THE_EXAMPLE = re.compile("co2|co₂|carbon|ppm|mauna", re.IGNORECASE)


def student_code():
    cells = read_page("your-data").cells
    return [cell.source for cell in cells if cell.is_code and cell.is_for_students]


def contents(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


@pytest.fixture
def run_all(tmp_path, monkeypatch, capsys):
    """Run every cell on a file with this text. Return the variables, and all the words shown."""

    def run(text):
        (tmp_path / "sales.csv").write_text(text, encoding="utf-8")
        before, cells = contents(tmp_path), student_code()
        (naming,) = [number for number, cell in enumerate(cells) if cell.startswith("file = ")]
        assert "\n" not in cells[naming]
        cells[naming] = 'file = "sales.csv"'
        names, labels = {}, []

        def show():
            labels.extend(label.get_text() for label in plt.gcf().findobj(Text))
            plt.close("all")

        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(plt, "show", show)
        with matplotlib.rc_context():
            matplotlib.use("agg")
            for cell in cells:
                exec(cell, names)
        assert contents(tmp_path) == before
        return names, "\n".join([capsys.readouterr().out, *labels, names["answer"].to_string()])

    return run


def sales(kind, jump=0):
    """A file's text, and the years that it spans. Two values are missing, the last among them."""
    frequency, rows, date_format, height = FILES[kind]
    dates = pd.date_range("2005", periods=rows, freq=frequency)
    years = ((dates - dates[0]).days / 365.25).to_numpy()
    values = 100 + RATE * years + height / 2 * np.cos(2 * np.pi * years)
    values += np.random.default_rng(0).normal(0, 0.5, rows) + jump * (dates.year >= 2010)
    values[[7, -1]] = np.nan
    table = pd.DataFrame({"Date": dates.map(date_format.format), "Sales": values.round(2)})
    return table.to_csv(index=False, lineterminator="\n"), years[-2]


@pytest.mark.parametrize("kind", FILES)
def test_the_template_finds_a_known_rate_and_labels_it_from_the_file(run_all, kind):
    text, years = sales(kind)
    names, shown = run_all(text)

    truths = {
        "Change, first to last": RATE * years,
        "Average rate per year": RATE,
        "Latest rate per year": RATE,
    }
    for row, truth in truths.items():
        estimate, lower, upper = names["answer"].loc[row]
        assert estimate == pytest.approx(truth, rel=0.05)
        assert 0 < lower < truth < upper < 2 * truth
    assert np.ptp(names["fit"].season) == pytest.approx(FILES[kind][-1], rel=0.1)
    assert names["jumps"].knots.empty and names["bends"].knots.empty

    assert "Sales: change per year" in shown
    assert "Noise: the residuals" in shown
    assert ("Season: a year" in shown) == (kind != "yearly")
    assert ABOUT_THE_EXAMPLE.findall(shown) == []
    # The worked example keeps to its own data.
    assert names["checks"]["estimate"].between(0.5, 0.9).all()


def test_the_template_reports_a_jump(run_all):
    names, shown = run_all(sales("monthly", jump=8)[0])
    assert names["jumps"].knots["at"].tolist() == [pd.Timestamp("2010")]
    assert "1 jump in" in shown


def test_without_dates_the_rate_is_per_row(run_all):
    values = RATE * np.arange(50) + np.random.default_rng(0).normal(0, 0.5, 50)
    names, shown = run_all("\n".join(["Sales", *map("{:.2f}".format, values)]))
    assert names["answer"].loc["Average rate per row", "estimate"] == pytest.approx(RATE, rel=0.05)
    assert "year" not in shown


def test_no_cell_has_a_call_that_writes():
    """A student may point any cell at their file, an exercise's too."""
    code = "\n".join(cell.source for cell in read_page("your-data").cells if cell.is_code)
    assert re.findall(r"\b(?:write\w*|open|save\w*|to_csv|to_excel|unlink)\(", code) == []
