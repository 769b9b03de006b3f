"""Slopes, changes and draws; df; and years as times."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import trendbook as tb
from benchmarks.trends import Cell, measure
from trendbook.model import rules

Y = tb.datasets.smooth_pair(200)["y1"]
CALIFORNIA = tb.fit_trend(tb.datasets.temperature("CA"))
YEAR = pd.Timedelta(days=365.2425)


@pytest.mark.parametrize("truth", [("smooth", "chirp"), ("slowly rising", "logistic")])
def test_coverage_of_slopes_changes_and_effects(truth):
    scores = measure(Cell(*truth, 150, "AR 0.3"), 80)
    for name in ("slope", "change", "step band", "swinging effect", "law's effect"):
        assert scores[name] >= 0.87, name  # two standard errors below 95%, for 40 fits


@pytest.mark.parametrize("freq", ["h", "D", "B", "W", "MS", "QE", "YS"])
@pytest.mark.parametrize("periods", [False, True])
def test_a_slope_is_per_year_whatever_the_dates(freq, periods):
    dates = pd.date_range("2001-01-01", periods=60, freq=freq)
    y = pd.Series(3 * (dates - dates[0]) / YEAR, dates)
    if periods and freq != "B":
        y = y.to_period({"MS": "M", "QE": "Q", "YS": "Y"}.get(freq, freq))
    fit = tb.fit_trend(y, df=2)
    assert_allclose(fit.slope()["estimate"], 3, rtol=2e-3)
    assert_allclose(fit.slope("decade"), 120 * fit.slope("month"))


def test_a_slope_on_plain_numbers_is_per_unit():
    x = 5.0 * np.arange(200)
    fit = tb.fit_trend(Y.to_numpy(), x=x)
    assert_allclose(fit.slope()["estimate"], np.gradient(fit.trend, x))
    assert_allclose(fit.slope(per=10), 10 * fit.slope())
    with pytest.raises(ValueError, match="per='decade' needs dates"):
        fit.slope("decade")
    people = tb.fit_trend(tb.datasets.population())
    assert_allclose(people.slope("decade"), people.slope(10))


def test_intervals_agree_with_the_draws(monkeypatch):
    draws, change = CALIFORNIA.draws(2000), CALIFORNIA.change(1970, 2020)
    rises = draws.loc["2020-01-01"] - draws.loc["1970-01-01"]
    assert_allclose(rises.quantile([0.025, 0.975]), change[["lower", "upper"]], atol=0.08)
    slopes, slope = 12 * np.gradient(draws, axis=0).T, CALIFORNIA.slope()
    held = (slope["lower"].to_numpy() <= slopes) & (slopes <= slope["upper"].to_numpy())
    assert held.mean() == pytest.approx(0.95, abs=0.015)

    def inside(fit, **options):
        band = fit.band(**options)
        return draws.ge(band["lower"], axis=0) & draws.le(band["upper"], axis=0)

    # The band is wider than the draws, by its further lean and by nothing else.
    assert inside(CALIFORNIA).mean(axis=None) > 0.95
    monkeypatch.setattr(rules, "WARY_LEAN", rules.LEAN)
    unwary = tb.fit_trend(CALIFORNIA.trend + CALIFORNIA.season + CALIFORNIA.residuals)
    draws = unwary.draws(2000)
    assert inside(unwary).mean(axis=None) == pytest.approx(0.95, abs=0.015)
    assert inside(unwary, simultaneous=True).all().mean() == pytest.approx(0.95, abs=0.04)


@given(start=st.floats(-50, 250), end=st.floats(-50, 250))
def test_a_change_is_a_difference_of_the_trend(start, end):
    fit = tb.fit_trend(Y, df=8)
    there, back = fit.change(start, end), fit.change(end, start)
    assert there["estimate"] == pytest.approx(fit.predict(end) - fit.predict(start))
    assert there["lower"] <= there["estimate"] <= there["upper"]
    assert_allclose(back[["estimate", "upper", "lower"]], -there, atol=1e-9)


def test_a_change_is_less_sure_past_the_data():
    widths = [np.ptp(CALIFORNIA.change(year, year + 10)) for year in (1990, 2016, 2050)]
    assert widths[0] < widths[1] < widths[2]


@pytest.mark.parametrize("year", [2030, "2030", np.int64(2030), "2030-01", pd.Timestamp("2030")])
def test_a_year_is_a_time(year):
    assert CALIFORNIA.predict(year) == CALIFORNIA.predict("2030-01-01")
    assert CALIFORNIA.change(1990, year).equals(CALIFORNIA.change("1990-01-01", "2030-01-01"))


def test_a_year_means_its_own_row_of_a_yearly_series():
    y = pd.Series(Y[:30].to_numpy(), pd.date_range("1990", periods=30, freq="YE"))
    fit = tb.fit_trend(y)
    assert fit.predict(2000) == pytest.approx(fit.trend["2000-12-31"])


def test_draws_are_seeded_and_follow_the_callers_rows():
    fit = tb.fit_trend(Y)
    draws = fit.draws(40, seed=3)
    assert draws.shape == (200, 40)
    assert_array_equal(fit.draws(20, seed=3), draws.iloc[:, :20])
    assert not np.allclose(fit.draws(40, seed=4), draws)
    assert_allclose(tb.fit_trend(Y[::-1]).draws(40, seed=3), draws[::-1])
    assert isinstance(tb.fit_trend(Y.to_numpy()).draws(2), np.ndarray)


def test_draws_are_the_same_without_this_processors_special_instructions(tmp_path):
    script = (
        "import trendbook as tb;"
        "print(*tb.fit_trend(tb.datasets.temperature('AL')).draws(16).iloc[::400].values.flat)"
    )
    plain = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CACHE_DIR": str(tmp_path),
        "OPENBLAS_CORETYPE": "Nehalem",
    }
    here, elsewhere = (
        np.array(subprocess.check_output([sys.executable, "-c", script], env=env).split(), float)
        for env in (os.environ, os.environ | plain)
    )
    assert_allclose(here, elsewhere, atol=1e-5)


def test_a_comparison_answers_the_same_questions():
    other = Y + np.linspace(0, 2, 200) + np.random.default_rng(0).normal(0, 0.1, 200)
    fit = tb.compare_trends(other, Y)
    assert_allclose(fit.change(0, 199), 2, atol=0.15)
    assert_allclose(fit.slope(per=199), 2, atol=1)
    assert_allclose(fit.draws(20).iloc[-1], 2, atol=0.15)
    assert tb.compare_trends(other, Y, df=5).df == pytest.approx(5)


@pytest.mark.parametrize("df", [2, 3, 17, 120, 200])
def test_df_in_place_of_lam(model, df):
    fit = tb.fit_trend(Y, df=df, **model)
    assert fit.df == pytest.approx(df, abs=1e-3 if model["penalty"] == "ridge" else 1)
    assert_allclose(tb.fit_trend(Y, fit.lam, **model).trend, fit.trend)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: tb.fit_trend(Y, 1, df=5), "lam or df, not both"),
        (lambda: tb.fit_trend(Y, df=1), "df must be a number from 2"),
        (lambda: tb.fit_trend(Y, df=np.nan), "df must be"),
        (lambda: tb.fit_trend(Y, 1, penalty="lasso").change(1, 9), "penalty='ridge'"),
        (lambda: tb.fit_trend(Y, 1, basis="step").slope(), "has no slope"),
        (lambda: CALIFORNIA.slope("fortnight"), "'decade'"),
        (lambda: CALIFORNIA.slope(10), "per must be a name"),
        (lambda: CALIFORNIA.change([1990, 1991], 2000), "single time"),
        (lambda: CALIFORNIA.change(1990, 2000, 95), "level must be"),
        (lambda: CALIFORNIA.draws(0), "count must be at least 1"),
        (lambda: CALIFORNIA.draws(10**6), "GB of memory. Ask for at most 63,291"),
    ],
)
def test_bad_questions_name_their_cause(ask, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ask()
