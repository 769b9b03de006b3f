"""Seasons and covariates, fitted with the trend."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import trendbook as tb

MONTHS = pd.date_range("2000", periods=120, freq="MS")
T = np.arange(120)
SEASON = 3 * np.cos(2 * np.pi * T / 12) + np.sin(2 * np.pi * T / 6)
NOISE, SWINGS = np.random.default_rng(0).normal(0, 0.3, (2, 120))
Y = pd.Series(T / 10 + SEASON + NOISE, MONTHS)


@pytest.mark.parametrize(
    ("freq", "n", "periods"),
    [
        ("h", 24 * 30, [24, 168]),
        ("D", 1100, [7, 365.2425]),
        ("W", 200, [365.2425 / 7]),
        ("MS", 48, [12]),
        ("QS", 24, [4]),
    ],
)
def test_the_calendars_cycles_are_found(freq, n, periods):
    t, rng = np.arange(n), np.random.default_rng(0)
    season = sum(2 * np.cos(2 * np.pi * t / period + 1) for period in periods)
    y = pd.Series(5 * t / n + season + rng.normal(0, 0.3, n), pd.date_range("2001", None, n, freq))
    y.iloc[rng.choice(n, n // 10)] = np.nan
    fit = tb.fit_trend(y)
    assert_allclose(fit.season, season, atol=0.4)
    assert_allclose(fit.trend, 5 * t / n, atol=0.4)


def test_weekdays_alone_have_a_week():
    days = pd.bdate_range("2020", periods=200)
    season = np.array([2.0, 0, -1, -2, 1])[days.day_of_week]
    fit = tb.fit_trend(pd.Series(season + np.random.default_rng(0).normal(0, 0.2, 200), days))
    assert_allclose(fit.season, season, atol=0.15)


def test_the_parts_add_up(model):
    y = (Y + 2 * SWINGS).sample(frac=1, random_state=0)
    swings = pd.Series(SWINGS, MONTHS, name="swings")[y.index]
    fit = tb.fit_trend(y, covariates=swings, **model)
    effect = fit.effects.loc["swings"]
    assert effect["lower"] < 2 < effect["upper"] < effect["lower"] + 0.6
    assert_allclose(fit.trend + fit.season + effect["estimate"] * swings + fit.residuals, y)
    assert_allclose(fit.season.sort_index(), SEASON, atol=0.25)


def test_a_season_is_fitted_only_by_default_or_when_asked_for():
    for plain in (tb.fit_trend(Y, 100), tb.fit_trend(Y, df=5), tb.fit_trend(Y, season=False)):
        assert_array_equal(plain.season, 0)
        assert plain.effects.shape == (0, 3)
    assert_array_equal(tb.fit_trend(Y - SEASON).season, 0)
    assert_allclose(tb.fit_trend(Y, 100, season=12).season, SEASON, atol=0.25)
    assert_allclose(tb.fit_trend(Y.to_numpy(), season=[12]).trend, tb.fit_trend(Y).trend)


def test_covariates_come_in_any_container_and_are_not_changed():
    table = pd.DataFrame({"swings": SWINGS, "law": T >= 70}, MONTHS)
    y, before = Y + 2 * SWINGS - 3 * table["law"], table.copy()
    effects = tb.fit_trend(y, covariates=table).effects
    assert effects.index.tolist() == ["swings", "law"]
    assert_allclose(effects["estimate"], [2, -3], atol=0.4)
    assert_allclose(tb.fit_trend(y, covariates=table.to_numpy(float)).effects, effects)
    assert_allclose(1e6 * tb.fit_trend(y, covariates=1e6 * table).effects, effects, rtol=1e-4)
    assert table.equals(before)


def test_change_points_allow_for_a_season_a_covariate_and_weights():
    law, weights = pd.Series(T >= 30, MONTHS, name="law"), np.where(T // 10 == 5, 1e-4, 1)
    y = Y + 4 * law + 2 * (T >= 80) + np.where(weights < 1, 20, 0)
    found = tb.find_changepoints(y, covariates=law, weights=weights)
    assert found.knots["at"].tolist() == [MONTHS[80]]
    assert found.background == "line"
    assert_allclose(found.effects["estimate"], 4, atol=0.5)
    assert_allclose(found.season, SEASON, atol=0.3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"covariates": {"year": T / 12}}, "'year' is already spanned by a constant, a straight"),
        ({"covariates": {"one": np.ones(120)}}, "'one' is already spanned"),
        ({"covariates": {"a": SWINGS, "b": 2 * SWINGS}}, "'b' is already spanned"),
        ({"covariates": {"sun": np.cos(np.pi * T / 6)}}, "'sun' is already spanned by the season"),
        ({"covariates": SWINGS[1:]}, "length 119"),
        ({"covariates": pd.Series(SWINGS, MONTHS[::-1])}, "different indexes"),
        ({"covariates": np.where(T == 5, np.nan, SWINGS)}, "missing at position 5"),
        ({"covariates": np.ones((120, 101))}, "at most 100 covariates"),
        ({"season": 1}, "period of 2 steps or more"),
        ({"season": "year"}, "cannot be 'year'"),
        ({"season": 100}, "seen twice"),
    ],
)
@pytest.mark.parametrize("call", [tb.fit_trend, tb.find_changepoints])
def test_bad_input_names_its_cause(call, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(Y, **options)
