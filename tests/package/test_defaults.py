"""What fit_trend does with no options, on the series that people bring."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import trendbook as tb
from benchmarks.signals import REPORTED, draw_noise
from benchmarks.trends import MATCHED, holds, least_error

Y = tb.datasets.smooth_pair(203)["y1"].to_numpy()
CALIFORNIA = tb.datasets.temperature("CA")


def autoregression(rho, n, rng):
    return lfilter([np.sqrt(1 - rho**2)], [1, -rho], rng.normal(size=n + 100))[100:]


@pytest.mark.parametrize("scale", [1e-9, -3, 1e9])
def test_the_default_does_not_depend_on_units(model, scale):
    fit = tb.fit_trend(Y, **model)
    dates = pd.date_range("1990", periods=len(Y), freq="MS")
    rescaled = tb.fit_trend(pd.Series(scale * (Y + 50), dates), **model)
    assert_allclose(rescaled.trend / scale - 50, fit.trend, atol=1e-8)


def test_the_default_is_an_exact_fit_at_its_lam(model):
    fit = tb.fit_trend(CALIFORNIA[-200:], **model)
    again = tb.fit_trend(CALIFORNIA[-200:] - fit.season, fit.lam, **model)
    assert_allclose(again.trend, fit.trend)


@pytest.mark.parametrize("n", [3, 4, 5, 8, 13, 30])
def test_the_default_on_short_and_degenerate_series(model, n):
    assert np.isfinite(tb.fit_trend(Y[:n], **model).trend).all()
    assert_allclose(tb.fit_trend(np.full(n, 0.3), **model).trend, 0.3)


@pytest.mark.parametrize(
    "truth",
    [
        ("smooth", "lecture"),
        ("slowly rising", "warming"),
        ("kinked", "three kinks"),
        ("blocky", "lab"),
    ],
)
@pytest.mark.parametrize(("noise", "bound"), [("independent", 1.5), ("AR 0.7", 2.0)])
def test_regret_of_the_default(truth, noise, bound):
    rng, model = np.random.default_rng(0), MATCHED[truth[0]]
    signal = REPORTED[truth](np.linspace(0, 1, 1000))
    draws = [signal + draw_noise(noise, 1000, rng) for _ in range(60)]
    errors = [np.mean((tb.fit_trend(y, **model).trend - signal) ** 2) for y in draws]
    assert np.mean(errors) <= bound * np.mean([least_error(y, signal, model) for y in draws])


def test_the_default_does_not_draw_the_waves_that_its_band_allows_for():
    rng, roof = np.random.default_rng(0), np.abs(np.linspace(-3, 2, 1000))
    assert np.median([tb.fit_trend(y).df for y in rng.normal(size=(15, 400))]) < 2.5
    fits = [tb.fit_trend(roof + noise, penalty="lasso") for noise in rng.normal(size=(15, 1000))]
    assert np.mean([len(fit.knots) for fit in fits]) < 6


def test_the_default_does_not_interpolate_a_series_with_little_noise():
    assert tb.fit_trend(np.log(tb.datasets.population())).df < 126 / 3


def test_the_default_steps_follow_a_smooth_series():
    fit = tb.fit_trend(tb.datasets.population(), basis="step", penalty="lasso")
    assert fit.residuals.abs().max() < 0.05 * np.ptp(fit.trend)


@pytest.mark.parametrize("sd", [0, 0.01, 0.1, 0.5])
def test_a_clean_wave_that_repeats_a_few_times_is_trend(model, sd):
    curve = np.sin(2 * np.pi * np.arange(1000) / 200)
    fit = tb.fit_trend(curve + np.random.default_rng(0).normal(0, sd, 1000), **model)
    assert np.std(fit.trend - curve) < 0.01 + 1.1 * sd


@pytest.mark.parametrize("amplitude", [2, 3, 10, 30, 300])
def test_a_wave_that_repeats_often_is_noise_however_large(amplitude):
    t = np.arange(1200)
    y = (
        t / 600
        + amplitude * np.cos(2 * np.pi * t / 24)
        + np.random.default_rng(0).normal(size=1200)
    )
    fit = tb.fit_trend(y)
    assert fit.df < 5
    assert np.abs(fit.trend - t / 600).max() < 0.3 + amplitude / 100
    assert "period of about 24 steps" in fit.reason
    assert tb.fit_trend(y, tb.cross_validate(y).best_lam).df < 8


@pytest.mark.parametrize("months", [36, 37, 47, 60, 84, 300, 1580])
def test_any_window_of_a_seasonal_series(months):
    y = CALIFORNIA[-months:]
    fit = tb.fit_trend(y)
    assert fit.df < 8
    assert abs(fit.trend.iloc[-1] - y[-36:].mean()) < 2.5
    assert np.ptp(fit.band(), axis=1).min() > 0.3
    assert 25 < np.ptp(fit.season) < 36
    assert tb.fit_trend(y, tb.cross_validate(y).best_lam).df < 12


def test_monthly_values_and_their_yearly_means_have_the_same_trend():
    monthly = tb.anomalies(CALIFORNIA)[:"2025"]
    years = monthly.index.year
    trend = tb.fit_trend(monthly).trend.groupby(years).mean()
    assert_allclose(trend, tb.fit_trend(monthly.groupby(years).mean()).trend, atol=0.2)


def test_yearly_sunspots_swing_around_their_trend():
    fit = tb.fit_trend(sm.datasets.sunspots.load_pandas().data["SUNACTIVITY"])
    assert fit.df < 20
    assert "swing" in fit.reason


def test_quick_weather_does_not_turn_slow_weather_into_trend():
    rng, n = np.random.default_rng(0), 10_000
    y = np.linspace(0, 1, n) + autoregression(0.7, n, rng) + 0.6 * autoregression(0.99, n, rng)
    assert tb.fit_trend(y).df < 12


def test_a_short_series_with_a_memory_is_covered():
    rng = np.random.default_rng(0)
    bands = [tb.fit_trend(autoregression(0.5, 30, rng)).band() for _ in range(150)]
    assert np.mean([holds(band, 0) for band in bands]) >= 0.9


def test_a_loud_stretch_is_covered():
    rng, sds = np.random.default_rng(0), np.repeat([1, 3], [180, 20])
    fits = [tb.fit_trend(rng.normal(0, sds)) for _ in range(60)]
    assert np.mean([holds(fit.band(), 0)[180:] for fit in fits]) >= 0.88
    assert np.mean(["times as loud" in fit.reason for fit in fits]) > 0.8


def test_readings_a_moment_apart_share_their_error():
    rng, visits = np.random.default_rng(0), np.repeat(np.arange(100.0), 10)
    y = np.repeat(rng.normal(size=100), 10) + rng.normal(0, 0.1, 1000)
    equal = tb.fit_trend(y, x=visits)
    apart = tb.fit_trend(y, x=visits + np.tile(np.arange(10) / 1000, 100))
    assert apart.df == pytest.approx(equal.df, rel=0.01)
    assert_allclose(apart.band(), equal.band(), atol=0.01)


def test_rounded_noise_is_flat():
    rng = np.random.default_rng(0)
    for _ in range(5):
        assert np.ptp(tb.fit_trend(np.round(0.3 * autoregression(0.8, 1000, rng))).trend) < 0.25


def test_blocks_of_a_long_series_keep_its_trend_and_season():
    n = 300_000
    truth, season = np.sin(np.linspace(0, 6, n)), np.cos(np.arange(n) * 2 * np.pi / 3)
    fit = tb.fit_trend(truth + season + np.random.default_rng(0).normal(size=n), season=3)
    assert np.abs(fit.trend - truth).max() < 0.06
    assert_allclose(fit.season, season, atol=0.02)
    assert holds(fit.band(), truth).mean() > 0.85


def test_the_printout_gives_measured_figures():
    fit = tb.fit_trend(CALIFORNIA)
    text = " ".join(repr(fit).split())
    assert (
        f"SD {fit.residuals.std():.3g} and lag-1 correlation {fit.residuals.autocorr():.2f}" in text
    )
    assert f"{np.ptp(fit.season):.3g} from low to high" in text
    assert "season=False" in text
    assert "correlation 1.00" not in " ".join(repr(tb.fit_trend(np.arange(3000.0) ** 3)).split())
