import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import trendbook as tb

Y = tb.datasets.smooth_pair(120)["y1"].to_numpy()
TIMES = [
    pd.RangeIndex(120),
    pd.period_range("1990-01", periods=120, freq="M"),
    pd.date_range("2020-03-01", periods=120, freq="h", tz="Asia/Tokyo"),
    pd.timedelta_range(0, periods=120, freq="D"),
]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize("times", TIMES, ids=lambda times: type(times).__name__)
def test_a_plot_shows_data_and_trend_in_time_order(model, times):
    name = r"US$ per \frac{ CA$"
    fit = tb.fit_trend(pd.Series(Y, times, name=name)[::-1], 30, **model)
    ax = fit.plot(band=model["penalty"] == "ridge")
    ax.figure.canvas.draw()  # would raise if the name were read as a formula
    assert ax.get_ylabel().replace(r"\$", "$") == name
    assert_allclose(ax.lines[0].get_ydata(), Y)
    assert_allclose(ax.lines[1].get_ydata(), fit.trend[::-1])


def test_a_seasonal_fit_is_drawn_through_the_data_less_the_season():
    y = tb.datasets.temperature("CA")[-120:]
    fit = tb.fit_trend(y)
    drawn = {line.get_label(): line.get_ydata() for line in fit.plot(band=True).lines}
    assert_allclose(drawn["Less the season"], y - fit.season)


def test_the_slope_is_drawn_with_its_band_and_its_unit():
    fit = tb.fit_trend(pd.Series(Y, TIMES[1], name="$a$"))
    ax, slope = fit.plot_slope(per="decade"), fit.slope("decade")
    assert any(np.array_equal(line.get_ydata(), slope["estimate"]) for line in ax.lines)
    heights = ax.collections[0].get_paths()[0].vertices[:, 1]
    assert_allclose([heights.min(), heights.max()], [slope["lower"].min(), slope["upper"].max()])
    assert "decade" in ax.get_ylabel()
    assert r"\$a\$" in ax.get_ylabel()


@pytest.mark.parametrize("times", TIMES, ids=lambda times: type(times).__name__)
def test_a_change_point_is_drawn_with_its_intervals(times):
    noise = np.random.default_rng(0).normal(size=120)
    ax = tb.find_changepoints(pd.Series(noise + 3 * (np.arange(120) >= 60), times)).plot()
    ax.figure.canvas.draw()
    assert {"95% for the date", "95% for the size"} <= set(ax.get_legend_handles_labels()[1])


def test_a_long_series_is_thinned_without_losing_its_extremes():
    y = np.random.default_rng(0).standard_cauchy(300_001)
    drawn = tb.plot_series(y).lines[0].get_ydata()
    assert len(drawn) < 21_000
    assert (drawn.min(), drawn.max()) == (y.min(), y.max())


def test_the_error_curve_is_drawn_on_the_given_axes():
    cv, (_, ax) = tb.cross_validate(Y, [0, 1e3, 1e9]), plt.subplots()
    assert cv.plot(ax) is ax
    assert_allclose(ax.lines[0].get_ydata(), cv.errors["error"])


@pytest.mark.parametrize("times", TIMES, ids=lambda times: type(times).__name__)
def test_a_slider_holds_each_fit(model, times):
    page = tb.lam_slider(pd.Series(Y, times), [100, 1], **model).html
    drawing = r'data-readout="([^"]*)" display="\w+"><path d="m([^"]*)"/><path [^>]* d="([^"]*)"'
    fits = [tb.fit_trend(Y, lam, **model) for lam in (1, 100)]
    drawn = np.concatenate([Y, *(fit.trend for fit in fits)])
    for fit, (readout, path, dots) in zip(fits, re.findall(drawing, page), strict=True):
        corners = np.array(path.split(), int).reshape(-1, 2).cumsum(axis=0)
        values = drawn.max() + np.ptp(drawn) * (0.05 - 1.1 * corners[:, 1] / 2000)
        assert_allclose(values, fit.trend, atol=np.ptp(drawn) / 3000)
        assert f"λ = {fit.lam:g} · degrees of freedom: {fit.df:.1f}" in readout
        assert (
            re.findall(r"(?<=[M ])\d+", dots)
            == corners[fit.knots["at"].to_numpy()].ravel().astype(str).tolist()
        )
    assert page.count("<text") >= 5


def test_a_slider_is_small_and_keeps_names_as_text(model):
    y = pd.Series(np.random.default_rng(0).uniform(size=50_000), name="<script>alert(1)</script>")
    page = tb.lam_slider(y, np.logspace(-4, 0, 60), **model).html
    assert len(page.encode()) < 300_000
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert "nan" not in tb.lam_slider([2, 2, np.nan, 2], **model).html.replace("dominant", "")


def test_a_slider_starts_where_it_is_told_and_holds_a_line_that_leaves_the_data():
    page = tb.lam_slider(np.arange(50.0) ** 6, [1, 1e3, 1e9], start=1e9).html
    assert re.findall(r'display="(\w+)"', page) == ["none", "none", "inline"]
    assert 'value="2"' in page and "<output>λ = 1e+09" in page
    for path in re.findall(r' d="m([^"]*)"', page):
        down = np.array(path.split(), int)[1::2].cumsum()
        assert down.min() >= 0 and down.max() <= 2000


@pytest.mark.parametrize("name", ["pH", "µs", "ms"])
def test_a_name_keeps_its_case(name):
    ax = tb.plot_series(pd.Series(Y, name=name).rename_axis(name))
    assert ax.get_xlabel() == ax.get_ylabel() == name
